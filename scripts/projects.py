"""Install public projects from their source distributions, and run `verify` in each.

Usage: python projects.py [--no-probes] [NAME]... The projects and their environments stay in envcheck's cache.
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tarfile
import urllib.request
from pathlib import Path

from uv import find_uv_bin

from envcheck.base.cache import cache_dir
from envcheck.base.machine import this_platform
from envcheck.solve.pypi.uv_solver import list_files
from envcheck.solve.recipes import StackBuilder

PYTHON = "3.12"
ENV = {name: value for name, value in os.environ.items() if name != "VIRTUAL_ENV"} | {"UV_SYSTEM_CERTS": "1"}


def unpack(pin: str, folder: Path) -> None:
    (files,) = list_files([pin], PYTHON, this_platform(), (), None, local=False).values()
    address = next(file.url for file in files if file.file_name.endswith(".tar.gz"))
    with urllib.request.urlopen(address) as answer, tarfile.open(fileobj=answer, mode="r|gz") as archive:
        archive.extractall(folder / "unpacked", filter="data")
    next((folder / "unpacked").iterdir()).rename(folder / "source")


def install(source: Path) -> None:
    """Install the project as its own files say: from uv's lock if it ships one, else with its dependencies."""
    python = str(StackBuilder().build(f"python={PYTHON}"))
    uv = [find_uv_bin(), "--quiet"]
    if (source / "uv.lock").exists():
        commands = [[*uv, "sync", "--no-default-groups", "--python", python]]
    else:
        commands = [[*uv, "venv", "--python", python], [*uv, "pip", "install", "--no-sources", "."]]
    for command in commands:
        subprocess.run(command, cwd=source, env=ENV, check=True)


def check(pin: str, flags: list[str]) -> dict:
    folder = cache_dir() / "projects" / pin
    if not (folder / "ready").exists():
        shutil.rmtree(folder, ignore_errors=True)
        unpack(pin, folder)
        install(folder / "source")
        (folder / "ready").touch()
    command = [sys.executable, "-m", "envcheck", "verify", "--format=json", *flags]
    return json.loads(subprocess.run(command, cwd=folder / "source", env=ENV, capture_output=True).stdout)


def main() -> int:
    flags = [word for word in sys.argv[1:] if word.startswith("-")]
    names = set(sys.argv[1:]) - set(flags)
    rows = Path(__file__).with_name("projects.txt").read_text().splitlines()
    pins = [row for row in rows if row[:1].isalnum() and (not names or row.partition("==")[0] in names)]
    errors, unread, located = 0, [], []
    for pin in pins:
        try:
            report = check(pin, flags)
        except (subprocess.CalledProcessError, StopIteration):
            print(f"{pin}: could not be installed")
            continue
        shown = [item for item in report["findings"] if item["severity"] == "error" or item["file"]]
        shown = [item for item in shown if item["severity"] != "note"]
        errors += sum(item["severity"] == "error" for item in shown)
        located.append(sum(item["severity"] == "warning" for item in shown))
        met = sum(item["status"] == "ok" for item in report["requirements"] if item["name"] != "python")
        if not met:
            unread.append(pin)
        print(f"{pin}: {met} met in {', '.join(report['files'])}", flush=True)
        for item in shown:
            print("    {severity}[{code}] {file}:{line} {message}".format(**item))
    print(f"{len(located)} projects; {errors} errors")
    print(f"located warnings: median {statistics.median(located)}, most {max(located)}")
    print(f"no requirement read in: {', '.join(unread) or 'none'}")
    return int(len(located) < len(pins))


if __name__ == "__main__":
    sys.exit(main())
