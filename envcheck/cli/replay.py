"""The early check of the cache: print what the same `verify` or `probe` printed, if all that it read is unchanged."""

import os
import sys
from collections.abc import Mapping
from pathlib import Path

from envcheck.host import machine
from envcheck.host.cache import Cache
from envcheck.host.files import Stamp
from envcheck.report.terminal import Terminal
from envcheck.usage.files import source_files

# These change the words or the choice of target, though no numeric result.
_VARIABLES = ("VIRTUAL_ENV", "PRE_COMMIT", "ENVCHECK_GPU_TIMEOUT")


def replay() -> int | None:
    """Print the stored report and return its exit code, or return None."""
    if sys.argv[1:2] not in (["verify"], ["probe"]):
        return None
    try:
        stored = Cache().get(*_key())
        if stored is None or source_files(Path(stored["root"]), stored["exclude"]) != stored["sources"]:
            return None
        Terminal(sys.stdout).write(stored["output"])
    except OSError:  # The full run knows how to report it.
        return None
    return int(stored["code"])


def remember(output: str, code: int, stamps: Mapping[str, Stamp], root: str, exclude: tuple[str, ...]) -> None:
    """Store a report, unless a source file appeared while it was being made."""
    sources = source_files(Path(root), exclude)
    if output and all(os.path.join(root, name) in stamps for name in sources):
        value = {"output": output, "code": code, "root": root, "exclude": exclude, "sources": sources}
        Cache().put(*_key(), value=value, watch=stamps)


def _key() -> tuple[object, ...]:
    terminal = Terminal(sys.stdout)
    variables = [os.environ.get(name) for name in _VARIABLES]
    return (
        "replay",
        sys.argv[1:],
        os.getcwd(),
        terminal.colour,
        terminal.width,
        variables,
        machine.surroundings(os.environ),
    )
