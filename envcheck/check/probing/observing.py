"""The one way to observe an environment, wherever it runs."""

from collections.abc import Sequence
from typing import Any, Protocol

from msgspec import Struct

from envcheck.base.faults import Fault
from envcheck.base.report import ProbeResult
from envcheck.check.observation import Hardware, Lack, Observation, Request
from envcheck.check.verdict import gpu
from envcheck.project.target.files import ChangedFile
from envcheck.project.target.installed import Inventory
from envcheck.project.target.repair import Repair


class Probed(Struct, frozen=True):
    """The results of running some probes."""

    results: tuple[ProbeResult, ...]
    broken: dict[str, str]  # Package to why it cannot be imported.
    libraries: tuple[str, ...]


class Runner(Protocol):
    """A way to look at one environment and to run code in it."""

    @property
    def inventory(self) -> Inventory: ...

    def tools(self) -> Repair: ...

    def hardware(self) -> Hardware: ...

    def gpu_facts(self, subject: str) -> dict[str, Any]: ...

    def driver_cuda(self) -> str | None: ...

    def changed_files(self) -> tuple[ChangedFile, ...]: ...

    def run(self, probes: Sequence[Fault]) -> Probed: ...

    def look_up(self, names: Sequence[str]) -> dict[str, Lack]: ...


def observe(runner: Runner, request: Request) -> Observation:
    """Return what the request asks about. A probe runs if its packages are there and its device can be reached."""
    inventory, tools, hardware = runner.inventory, runner.tools(), runner.hardware()
    facts: dict[str, dict[str, Any]] = {}

    def ask(subject: str) -> dict[str, Any]:
        if subject not in facts:
            facts[subject] = runner.gpu_facts(subject)
        return facts[subject]

    stopped = gpu.examine(request.probes, request.device, inventory, hardware, ask, tools).problems
    probes = [
        item
        for item in request.probes
        if not inventory.lacks(item) and (item.device == "cpu" or item.package not in stopped)
    ]
    probed = runner.run(probes) if probes else Probed((), {}, ())
    return Observation(
        inventory,
        tools,
        hardware,
        probed.results,
        probed.broken,
        runner.look_up(request.names) if request.names else {},
        probed.libraries,
        facts,
        runner.driver_cuda() if request.driver else None,
        runner.changed_files() if request.check_files else (),
    )
