"""What the agent has seen of the faults' triggers during a run of the user's command."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import msgspec

from envcheck.base.faults import Fault
from envcheck.base.files import shown
from envcheck.base.values import replace
from envcheck.check.observation import Sighting, Watch
from envcheck.results.recording.agent import Agent


def watch_job(faults: Sequence[Fault]) -> dict[str, object]:
    """Return the agent's job for watching the triggers of some faults."""
    return {"triggers": [{"fault": item.id, "folder": item.folder, "watch": item.watched} for item in faults]}


def watch_of(agent: Agent, faults: Sequence[Fault], root: Path) -> Watch | None:
    """Return what the triggers have said, or None if no Python of the target was seen."""
    events, sightings = [], []
    for event, row in agent.rows():
        if event.event == "call":
            sighting = msgspec.json.decode(row, type=Sighting)
            sightings.append(_placed(sighting, root))
        elif event.event in ("started", "ended", "unwatched"):
            events.append(event)
    kinds = Counter(event.event for event in events)
    if not kinds["started"]:
        return None
    files = frozenset(shown(root / name) for event in events for name in event.files)
    watched = frozenset(item.id for item in faults) - {event.fault for event in events}
    return Watch(watched, tuple(sightings), files if kinds["ended"] >= kinds["started"] else None)


def imports_of(agent: Agent) -> frozenset[str] | None:
    """Return the top-level modules that the command has imported, or None if a process has ended without telling."""
    events = [event for event, _ in agent.rows() if event.event in ("started", "ended")]
    started = {event.pid for event in events if event.event == "started"}
    if not started or started - {event.pid for event in events if event.event == "ended"}:
        return None
    return frozenset(name for event in events for name in event.modules)


def traceback_of(agent: Agent) -> str:
    """Return the last traceback with which one of the command's Pythons has ended."""
    traces = [event.trace for event, _ in agent.rows() if event.trace]
    return next(reversed(traces), "")


def _placed(sighting: Sighting, root: Path) -> Sighting:
    if sighting.file is None:
        return sighting
    own, file = f"{sighting.file}:{sighting.line}", shown(root / sighting.file)
    chain = tuple(item.replace(own, f"{file}:{sighting.line}") for item in sighting.chain)
    return replace(sighting, file=file, chain=chain)
