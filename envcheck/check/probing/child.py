"""Run one child of the target, and follow its events."""

import contextlib
import json
import os
import re
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct

from envcheck.base import processes
from envcheck.base.faults import Fault
from envcheck.base.files import agent_script, scratch
from envcheck.project.target.guard import guarded, unguarded

IMPORT_LIMIT = 180.0
EXIT_LIMIT = 30.0
_CANNOT_WRITE = 74  # See `agent/probing/envcheck_runner.py`.
_OUTSIDE_SIGNALS = ("SIGKILL", "SIGTERM", "SIGINT", "SIGHUP", "SIGXCPU", "SIGXFSZ")

Event = dict[str, Any]


class CalledOff(Exception):
    """The run was called off."""


class ChildEvents(Struct, frozen=True):
    """What a child told, and how it ended. `status` is None if it was killed for taking `limit` seconds."""

    events: list[Event]
    status: int | None
    limit: float

    @property
    def is_stopped_from_outside(self) -> bool:
        """Whether a limit or a signal of the system's ended it, as when memory, disk or CPU time runs out."""
        return (
            self.status in (_CANNOT_WRITE, *(-getattr(signal, name, 0) or None for name in _OUTSIDE_SIGNALS))
            and self.status is not None
        )

    @property
    def ending(self) -> str:
        if self.status == _CANNOT_WRITE:
            return "it could not write its result; check the free space and `ulimit -f`"
        if self.status is None:
            return f"no answer within {self.limit:g} s"
        return processes.describe_exit(self.status)

    @property
    def last(self) -> Event:
        if self.events:
            return self.events[-1]
        return {"event": "none", "id": "python"}


Child = Callable[[Sequence[str], Sequence[Fault], threading.Event], ChildEvents]  # Takes the imports and the probes.

Enclosure = Callable[[Sequence[str], Path, Sequence[Path]], list[str]]  # See `View.enclosed`.


def step_limits(probes: Sequence[Fault]) -> dict[str, float]:
    """Return how long the step after each event may take. The empty key is for all others."""
    return {"": IMPORT_LIMIT, "done ": EXIT_LIMIT} | {f"start {probe.id}": probe.timeout for probe in probes}


def job_for(imports: Sequence[str], probes: Sequence[Fault]) -> str:
    """Return the job of `agent/probing/envcheck_runner.py`."""
    listed = [{"id": probe.id, "script": probe.script, "arguments": probe.arguments} for probe in probes]
    return json.dumps({"imports": list(imports), "probes": listed})


def run_child(
    python: str,
    environ: Mapping[str, str],
    imports: Sequence[str],
    probes: Sequence[Fault],
    stop: threading.Event,
    *,
    enclosed: Enclosure | None = None,
) -> ChildEvents:
    """Run probes that share their variables. Each step has its own time limit."""
    with job_folder(imports, probes) as folder:
        work = folder / "work"
        env = dict(environ, TMPDIR=str(work)) | _expanded(probes[0].env if probes else {}, environ, work)
        env = unguarded(env) if any(probe.own for probe in probes) else guarded(env)
        runner = agent_script("probing/envcheck_runner.py")
        argv = [python, runner, str(folder / "job.json"), str(folder / "events")]
        if enclosed:
            argv = enclosed(argv, work, [folder])
        with processes.started(argv, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=env, cwd=work) as child:
            return followed(folder, child.poll, step_limits(probes), stop)


@contextlib.contextmanager
def job_folder(imports: Sequence[str], probes: Sequence[Fault]) -> Iterator[Path]:
    """Yield a folder with a runner's job, its empty file of events, and a folder to work in."""
    with scratch() as folder:
        (folder / "work").mkdir()
        (folder / "job.json").write_text(job_for(imports, probes))
        (folder / "events").touch()
        yield folder


def followed(
    folder: Path, poll: Callable[[], int | None], limits: Mapping[str, float], stop: threading.Event
) -> ChildEvents:
    """Read a runner's events until it has ended, or a step has taken too long."""
    with open(folder / "events", "rb") as stream:
        events: list[Event] = []
        pending, limit, since = b"", limits[""], time.monotonic()
        while True:
            status = poll()
            *complete, pending = (pending + stream.read()).split(b"\n")
            if complete:
                events += map(json.loads, complete)
                limit = limits.get(f"{events[-1]['event']} {events[-1].get('id', '')}", limits[""])
                since = time.monotonic()
            if status is not None or time.monotonic() - since > limit:
                return ChildEvents(events, status, limit)
            if stop.wait(0.01):
                raise CalledOff


def _expanded(variables: Mapping[str, str], environ: Mapping[str, str], work: Path) -> dict[str, str]:
    values = dict(environ, SCRATCH=os.fspath(work))
    return {
        name: re.sub(r"\$\{(\w+)\}", lambda match: values.get(match[1], ""), text) for name, text in variables.items()
    }
