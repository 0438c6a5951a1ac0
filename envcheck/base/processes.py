"""Run child processes: never past their time, and never leaving a descendant behind."""

import contextlib
import math
import os
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextvars import ContextVar
from pathlib import Path
from typing import IO

from msgspec import Struct

from envcheck.base.errors import EnvcheckError, OutOfTime
from envcheck.base.janitor import Janitor, end_tree

_KEPT_OUTPUT = 8_000_000
_PASSED_ON = ("SIGINT", "SIGQUIT", "SIGTERM", "SIGHUP", "SIGUSR1", "SIGUSR2")


_last_moment = ContextVar("last_moment", default=math.inf)


@contextlib.contextmanager
def time_limit(seconds: float | None) -> Iterator[None]:
    """End any child of this thread that still runs after so many seconds, and raise `OutOfTime`."""
    token = _last_moment.set(time.monotonic() + (math.inf if seconds is None else seconds))
    try:
        yield
    finally:
        _last_moment.reset(token)


class Finished(Struct, frozen=True):
    """A child that has ended. `status` is None if it ran out of time."""

    status: int | None
    stdout: str
    stderr: str

    def tail(self, lines: int = 15) -> str:
        """Return the end of what it printed, for an error's detail."""
        return "\n".join((self.stdout + "\n" + self.stderr).strip().splitlines()[-lines:])


@contextlib.contextmanager
def started(
    argv: Sequence[str],
    *,
    stdout: IO[bytes] | int,
    stderr: IO[bytes] | int,
    env: Mapping[str, str] | None = None,
    cwd: Path | str | None = None,
) -> Iterator["subprocess.Popen[bytes]"]:
    """Start a child in a process group of its own, and end the whole group on the way out."""
    try:
        child = subprocess.Popen(
            argv,
            stdin=subprocess.DEVNULL,
            stdout=stdout,
            stderr=stderr,
            env=env,
            cwd=cwd,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise EnvcheckError(
            f"cannot run {argv[0]}: {reason}", hint="check that it is installed and executable"
        ) from error
    try:
        yield child
    finally:
        end_tree(child.pid, windows=sys.platform == "win32")
        child.wait()


def run(
    argv: Sequence[str],
    *,
    env: Mapping[str, str] | None = None,
    cwd: Path | str | None = None,
    timeout: float | None = None,
    janitor: Janitor | None = None,
) -> Finished:
    """Run a child to its end. Output goes to files, so a descendant that holds them open cannot block us."""
    with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
        status = run_into(argv, stdout, stderr, env=env, cwd=cwd, timeout=timeout, janitor=janitor)
        return Finished(status, _end_of(stdout), _end_of(stderr))


def run_into(
    argv: Sequence[str],
    stdout: IO[bytes] | int,
    stderr: IO[bytes] | int,
    *,
    env: Mapping[str, str] | None = None,
    cwd: Path | str | None = None,
    timeout: float | None = None,
    janitor: Janitor | None = None,
    has_seen_enough: Callable[[], bool] | None = None,
) -> int | None:
    """Run a child with its output in two files. Returns its status, or None if it ran out of time or was stopped."""
    with started(argv, stdout=stdout, stderr=stderr, env=env, cwd=cwd) as child, contextlib.ExitStack() as stack:
        if janitor:
            stack.enter_context(janitor.minding(child.pid))
        # `child.wait(timeout)` polls, and so notices the end of a short run up to twice as late.
        waiting = threading.Thread(target=child.wait, daemon=True)
        waiting.start()
        deadline = min(_last_moment.get(), time.monotonic() + (math.inf if timeout is None else timeout))
        while has_seen_enough and waiting.is_alive() and time.monotonic() < deadline:
            waiting.join(0.1)
            if has_seen_enough():
                return child.returncode
        waiting.join(None if deadline == math.inf else max(0, deadline - time.monotonic()))
        if waiting.is_alive() and deadline == _last_moment.get():
            raise OutOfTime
        return child.returncode


def run_attached(argv: Sequence[str], env: Mapping[str, str], cwd: Path, streams: tuple[int, int]) -> int:
    """Run a child as the shell would have: with this process's input, and with the signals that this process gets."""
    try:
        child = subprocess.Popen(argv, env=env, cwd=cwd, stdout=streams[0], stderr=streams[1], close_fds=False)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise EnvcheckError(f"cannot run {argv[0]}: {reason}", hint="check that it is executable") from error

    def pass_on(number: int, _frame: object) -> None:
        if signal.Signals(number).name not in ("SIGINT", "SIGQUIT") or not _has_keyboard():
            child.send_signal(number)

    names = _PASSED_ON if threading.current_thread() is threading.main_thread() else ()
    numbers = [getattr(signal, name) for name in names if hasattr(signal, name)]
    handlers = {number: signal.signal(number, pass_on) for number in numbers}
    try:
        return child.wait()
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)


def _has_keyboard() -> bool:
    """Return whether a terminal sends Ctrl-C to this process and to its children alike."""
    if sys.platform == "win32":
        return True
    try:
        with open("/dev/tty", "rb", buffering=0) as terminal:
            return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    except OSError:
        return False


def _end_of(stream: IO[bytes]) -> str:
    stream.seek(max(0, stream.seek(0, os.SEEK_END) - _KEPT_OUTPUT))
    return stream.read().decode("utf-8", "replace")


def describe_exit(status: int) -> str:
    """Return how a process ended, in words."""
    if status < 0:
        with contextlib.suppress(ValueError):
            return f"killed by {signal.Signals(-status).name}"
        return f"killed by signal {-status}"
    if status >= 0xC0000000:
        return f"crashed with status {status:#x}"
    return f"exit status {status}"


def shell_command(line: str) -> list[str]:
    """Return the words that run a line in a shell. Any command in it that fails makes the whole line fail."""
    if os.name == "nt":
        return [os.environ.get("COMSPEC", "cmd"), "/d", "/c", *split_command(line, "the command", "python main.py")]
    if bash := shutil.which("bash"):
        return [bash, "-e", "-o", "pipefail", "-c", line]
    return ["/bin/sh", "-e", "-c", line]


def split_command(command: str, flag: str, example: str) -> list[str]:
    """Return the words of a flag's command, as a shell would split them."""
    try:
        words = shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
    except ValueError as error:
        raise EnvcheckError(f"cannot read the command `{command}`: {error}", hint="close its quotes") from error
    if not words:
        raise EnvcheckError(f"{flag} needs a command", hint=f'as in {flag} "{example}"')
    return words
