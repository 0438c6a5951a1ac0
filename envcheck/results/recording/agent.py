"""Put envcheck's agent inside each Python that a command starts, and read what it tells."""

import contextlib
import json
import os
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path

import msgspec
from msgspec import Struct

from envcheck.base.files import agent_script, listing, scratch
from envcheck.project.target.installed import Inventory

_COPIED = ("watching", "recording", "auditing")
START_FILE = "envcheck-session.pth"


class Event(msgspec.Struct):
    """A line from `agent/watching/envcheck_session.py`. Some kinds have more keys."""

    event: str
    fault: str = ""
    files: tuple[str, ...] = ()
    modules: tuple[str, ...] = ()
    text: str = ""
    trace: str = ""
    file: str | None = None
    line: int = 0
    mode: str = ""
    pid: int = 0
    ids: tuple[int, ...] = ()  # Of threads.
    size: int = 0
    asker: str = ""  # The project's lines that have led to it.
    by_library: bool = False
    pairs: dict[str, str] = {}


class Agent(Struct, frozen=True):
    """One run of a command. Its processes all append to one file of events."""

    folder: Path
    variables: dict[str, str]

    @property
    def is_intact(self) -> bool:
        """Whether every event could be written."""
        return (self.folder / "intact").exists()

    @property
    def start_line(self) -> str:
        """The content of a `.pth` file that starts the agent, also where a command sets PYTHONPATH or passes -I."""
        load = f"import sys; sys.path.append({str(self.folder)!a}); import envcheck_session; sys.path.pop()"
        return f"{load}; envcheck_session.start()\n"

    def write_job(self, job: Mapping[str, object]) -> None:
        """Add to what the agent is to do."""
        path = self.folder / "job.json"
        earlier = json.loads(path.read_text()) if path.exists() else {}
        path.write_text(json.dumps(earlier | dict(job)))

    def rows(self) -> Iterator[tuple[Event, bytes]]:
        """Yield each event, with the line that it was read from."""
        with open(self.folder / "events", "rb") as stream:
            for row in stream:
                with contextlib.suppress(msgspec.DecodeError):  # A process was killed while it wrote.
                    yield msgspec.json.decode(row, type=Event), row


@contextlib.contextmanager
def open_agent(
    inventory: Inventory,
    root: Path,
    variables: Mapping[str, str],
    job: Mapping[str, object],
    *,
    is_scratch: bool = False,
) -> Iterator[Agent]:
    """Yield a session for the project at `root`. `job` says what the agent is to do, besides noting each start.

    The agent is started through PYTHONPATH. A scratch environment also gets a `.pth` file.
    """
    with scratch() as parent, contextlib.ExitStack() as stack:
        folder = Path(os.path.realpath(parent), "site")
        _copy_agent(folder)
        path = os.pathsep.join(filter(None, [str(folder), variables.get("PYTHONPATH")]))
        agent = Agent(folder, {**variables, "PYTHONPATH": path})
        agent.write_job({"prefix": inventory.target.prefix, "root": os.path.realpath(root), "triggers": [], "trace": 0})
        agent.write_job(job)
        (folder / "events").touch()
        (folder / "intact").touch()
        if is_scratch:
            start_file = Path(inventory.site_packages, START_FILE)
            start_file.write_text(agent.start_line)
            stack.callback(start_file.unlink, missing_ok=True)
        yield agent


def _copy_agent(folder: Path) -> None:
    folder.mkdir()
    names = [f"{part}/{name}" for part in _COPIED for name in listing(agent_script(part)) if name.endswith(".py")]
    for name in (*names, "probing/envcheck_probe.py"):
        shutil.copy(agent_script(name), folder)
    (folder / "envcheck_site.py").rename(folder / "sitecustomize.py")
