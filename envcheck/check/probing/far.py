"""Observe an environment at the other end of a link. Probes are grouped and judged as they are on this machine."""

import json
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path

import msgspec
from msgspec import Struct

from envcheck.base.cache import Cache
from envcheck.base.errors import Unreachable
from envcheck.base.faults import Fault
from envcheck.base.files import agent_script
from envcheck.base.reading import read_text
from envcheck.base.values import replace
from envcheck.check.cuda import cuda_version
from envcheck.check.observation import Hardware, Observation, Request
from envcheck.check.probing.child import Child, ChildEvents, job_for, step_limits
from envcheck.check.probing.link import Link
from envcheck.check.probing.local import DEVICE_VARIABLES, LocalRunner
from envcheck.check.probing.observing import observe
from envcheck.project.target.guard import GUARD, guard_value, unguarded
from envcheck.project.target.installed import Inventory
from envcheck.project.target.mirror import mirrored_inventory
from envcheck.project.target.query import Facts
from envcheck.project.target.repair import Repair

_MOST_AT_ONCE = 4  # A Dask worker has few threads to spare, and one must stay free for a sign of life.
_LEAVE_NOTHING = {"PYTHONDONTWRITEBYTECODE": "1"} | dict.fromkeys(
    ("NUMBA_CACHE_DIR", "CUPY_CACHE_DIR", "CUDA_CACHE_PATH", "MPLCONFIGDIR", "XDG_CACHE_HOME"), "${SCRATCH}"
)
_KERNEL_SCRIPTS = ("envcheck_kernels.py", "envcheck_backends.py")


class _Survey(Struct, frozen=True):
    facts: Facts
    files: dict[str, str]
    pythonpath: list[str]
    hardware: Hardware
    cores: int


class _Finished(Struct, frozen=True):
    status: int | None
    limit: float
    text: str


@dataclass(frozen=True, kw_only=True)
class FarRunner(LocalRunner):
    """One node. Nothing of it is cached, since nothing here can tell when it has changed."""

    link: Link
    node: str
    survey: _Survey = field(repr=False)

    def tools(self) -> Repair:
        target = self.inventory.target
        conda = "conda" if target.kind == "conda" else None
        if "pip" in self.inventory.python:
            return Repair(target.prefix, (target.python, "-m", "pip"), conda=conda)
        return Repair(target.prefix, ("uv", "pip"), ("--python", target.python), conda)

    def hardware(self) -> Hardware:
        return self.survey.hardware

    def driver_cuda(self) -> str | None:
        facts = self.gpu_facts("driver_version")
        if facts.get("driver") and not facts.get("status"):
            return cuda_version(facts["driver"])
        return None

    def at_once(self) -> int:
        return max(1, min(self.survey.cores, _MOST_AT_ONCE))

    def child_on(self, device: str) -> Child:
        return partial(self._child, self.environ | _LEAVE_NOTHING | DEVICE_VARIABLES[device])

    def observed(self, request: Request) -> Observation:
        """Return the observation. It goes through its types, as its parts came from the far side."""
        try:
            return msgspec.json.decode(msgspec.json.encode(observe(self, request)), type=Observation)
        except (KeyError, TypeError, ValueError, AttributeError, IndexError, msgspec.DecodeError) as error:
            raise Unreachable(f"its answer makes no sense ({type(error).__name__}: {error})") from error

    def _child(
        self, env: Mapping[str, str], imports: Sequence[str], probes: Sequence[Fault], _stop: threading.Event
    ) -> ChildEvents:
        if any(probe.own for probe in probes):
            env = unguarded(env)
        names = [
            "envcheck_runner.py",
            "envcheck_guard.py",
            "envcheck_probe.py",
            *(_KERNEL_SCRIPTS if any(item.kind == "kernel" for item in probes) else ()),
        ]
        files = {name: _source(agent_script(f"probing/{name}")) for name in names}
        scripts = {script: f"script{number}.py" for number, script in enumerate({item.script or "" for item in probes})}
        files |= {name: _source(script) for script, name in scripts.items()}
        files["job.json"] = job_for(
            imports, [replace(item, script="${FOLDER}/" + scripts[item.script or ""]) for item in probes]
        )
        request = {
            "do": "script",
            "files": files,
            "words": ["envcheck_runner.py", "job.json"],
            "limits": step_limits(probes),
        }
        finished = self.link.ask(self.node, request | {"env": {**env, **(probes[0].env if probes else {})}}, _Finished)
        return ChildEvents(
            [json.loads(line) for line in finished.text.split("\n")[:-1]], finished.status, finished.limit
        )


@dataclass
class Surveyor:
    """Makes the runners of some nodes. Nodes with the same metadata share one inventory."""

    chosen_by: str
    root: Path  # A node may see the project in the same folder, and must not run it either.
    _inventories: dict[int, Inventory] = field(default_factory=dict)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def runner(self, link: Link, node: str) -> FarRunner:
        name = "envcheck_inventory.py"
        request = {
            "do": "survey",
            "files": {name: _source(agent_script(f"probing/{name}"))},
            "words": [name],
            "limits": {"": 30},
        }
        survey = link.ask(node, request | {"env": _LEAVE_NOTHING}, _Survey)
        key = hash(msgspec.json.encode([replace(survey.facts, started_with=[]), survey.files, survey.pythonpath]))
        with self._lock:
            if key not in self._inventories:
                self._inventories[key] = mirrored_inventory(
                    survey.facts, survey.files, survey.pythonpath, self.chosen_by
                )
        return FarRunner(
            self._inventories[key],
            Cache(enabled=False),
            environ={GUARD: guard_value(self.root)},
            link=link,
            node=node,
            survey=replace(survey, files={}),
        )


@cache
def _source(path: str) -> str:
    return read_text(Path(path))
