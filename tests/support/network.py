"""Servers for a test, in a network namespace of its own that has only loopback."""

import os
import shutil
import subprocess
import time

import pytest

from support.running import BIN


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.2)


def program(name):
    return shutil.which(name, path=os.environ["PATH"] + ":/usr/sbin") or pytest.skip(f"{name} is not installed")


class Network:
    """Its first process is the parent of a PID namespace too, so that ending it ends every server."""

    def __init__(self, user):
        self.user = user
        self.children = []
        script = f"{program('ip')} link set lo up && echo up && exec sleep infinity"
        argv = [program("unshare"), "--net", "--pid", "--mount-proc", "--kill-child", "sh", "-c", script]
        self.holder = subprocess.Popen(argv, stdout=subprocess.PIPE)
        if not self.holder.stdout.readline():
            pytest.skip("this user cannot make a network namespace")
        with open(f"/proc/{self.holder.pid}/task/{self.holder.pid}/children") as stream:
            self.enter = [
                "nsenter",
                "--target",
                stream.read().split()[0],
                "--net",
                "--pid",
                "--mount",
                f"--wd={user.folder}",
            ]

    def start(self, *argv, env=None):
        with open(self.user.folder.parent / f"server-{len(self.children)}.log", "w") as log:
            argv = [*self.enter, *map(str, argv)]
            self.children.append(
                subprocess.Popen(
                    argv, env=self.user.env | (env or {}), stdin=subprocess.DEVNULL, stdout=log, stderr=log
                )
            )

    def run(self, *argv, **options):
        return self.user.run(*self.enter, *argv, **options)

    def envcheck(self, command, *arguments, **options):
        result = self.run(BIN / "envcheck", command, "--format=json", *arguments, **options)
        assert "Traceback" not in result.err and "failed unexpectedly" not in result.err, result.err
        return result

    def close(self):
        for child in [self.holder, *self.children]:
            child.kill()
            child.wait()
        self.holder.stdout.close()
