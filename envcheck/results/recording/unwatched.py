"""Notice a Python of the target that a command starts without the agent, as with a PYTHONPATH of its own or with -I.

Such a process cannot tell of itself. On Linux, /proc shows how each process was started.
"""

import contextlib
import os
import threading
import time
from collections.abc import Iterator
from pathlib import Path

from envcheck.base.report import Target
from envcheck.results.recording.agent import Agent
from envcheck.solve.containment.states import is_inside

_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.02, 0.5  # In between, the pause is a hundredth of the command's age.


@contextlib.contextmanager
def noticing_unwatched(target: Target, agent: Agent) -> Iterator[threading.Event]:
    """Look at this process's descendants during the block. The event is set once one of them is not watched."""
    noticed, ended = threading.Event(), threading.Event()
    began = time.monotonic()

    def look() -> None:
        while not noticed.is_set():
            pause = min(max(_SHORTEST_PAUSE, (time.monotonic() - began) / 100), _LONGEST_PAUSE)
            if ended.wait(pause):
                return
            if any(_is_unwatched(process, target, agent) for process in _descendants(Path("/proc/self"))):
                noticed.set()

    thread = threading.Thread(target=look, daemon=True)
    thread.start()
    try:
        yield noticed
    finally:
        ended.set()
        thread.join()


def _descendants(process: Path) -> Iterator[Path]:
    with contextlib.suppress(OSError):  # It has just ended, or the system has no /proc.
        for task in (process / "task").iterdir():
            for number in (task / "children").read_text().split():
                child = Path("/proc", number)
                yield child
                yield from _descendants(child)


def _is_unwatched(process: Path, target: Target, agent: Agent) -> bool:
    try:
        if not (process / "exe").samefile(target.python):
            return False
        if not (process / "environ").read_bytes():  # For a moment, a process that starts has no variables.
            time.sleep(_SHORTEST_PAUSE)
        variables = (process / "environ").read_bytes().split(b"\0")
        line = (process / "cmdline").read_bytes()
        folder = os.readlink(process / "cwd")
        is_a_fork_of_envcheck = line == Path("/proc/self/cmdline").read_bytes()
    except OSError:
        return False
    if is_a_fork_of_envcheck or not line:  # One that has just ended has no command line.
        return False
    program, *arguments = os.fsdecode(line).rstrip("\0").split("\0")
    is_of_another_environment = os.sep in program and not is_inside(
        os.path.realpath(os.path.dirname(os.path.join(folder, program))), os.path.realpath(target.prefix)
    )
    flags, script = _flags_and_script(arguments)
    is_isolated = not set(flags).isdisjoint("EIS")
    is_a_librarys_helper = ("c" in flags and is_isolated) or not script or "-packages" in script
    if is_of_another_environment or is_a_librarys_helper:
        return False
    has_agent = any(item.startswith(b"PYTHONPATH=") and os.fsencode(agent.folder) in item for item in variables)
    return is_isolated or not has_agent


def _flags_and_script(arguments: list[str]) -> tuple[str, str]:
    """Return the letters of Python's own options, and the script or the module that follows them."""
    flags = ""
    words = iter(arguments)
    for word in words:
        if not word.startswith("-"):
            return flags, word
        if word in ("-W", "-X"):
            next(words, "")
        elif not word.startswith(("-W", "-X", "--")):
            flags += word[1:]
    return flags, ""
