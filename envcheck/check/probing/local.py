"""Observe an environment of this machine: group the probes into processes, and use the cache."""

import os
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from envcheck.base import machine
from envcheck.base.cache import Cache, digest
from envcheck.base.faults import Fault
from envcheck.base.files import AGENT_FOLDER, stamps
from envcheck.base.progress import SILENT, Progress
from envcheck.base.report import ProbeResult
from envcheck.base.usage import prefixes
from envcheck.base.values import replace
from envcheck.check.observation import Hardware, Lack
from envcheck.check.probing.batch import Batch, numeric_libraries, probe_batches
from envcheck.check.probing.child import Child, Enclosure, run_child
from envcheck.check.probing.forking import sharing_imports
from envcheck.check.probing.gpu_facts import ask, driver_cuda
from envcheck.check.probing.lookups import lacks_in, lookup_probes
from envcheck.check.probing.observing import Probed
from envcheck.check.tracebacks.frames import frames_in
from envcheck.project.target.activation import with_activation_scripts
from envcheck.project.target.files import ChangedFile, changed_files
from envcheck.project.target.guard import GUARD
from envcheck.project.target.installed import Inventory
from envcheck.project.target.layout import activated
from envcheck.project.target.repair import Repair
from envcheck.project.target.tools import repair_tools

_SETTINGS_FILES = (
    ".theanorc",
    ".theanorc.txt",
    ".aesararc",
    ".pytensorrc",
    ".keras/keras.json",
    ".blocksrc",
    ".fuelrc",
)
_MOST_AT_ONCE = 8
_CPU_ONLY = {"CUDA_VISIBLE_DEVICES": "", "JAX_PLATFORMS": "cpu", "JAX_PLATFORM_NAME": "cpu"}
_GPU_FRUGAL = {
    "XLA_PYTHON_CLIENT_PREALLOCATE": "false",
    "TF_FORCE_GPU_ALLOW_GROWTH": "true",
    "CUDA_MODULE_LOADING": "LAZY",
}
DEVICE_VARIABLES = {"cpu": _CPU_ONLY, "gpu": _GPU_FRUGAL}


@dataclass(frozen=True)
class LocalRunner:
    """A target, and how to run probes on it."""

    inventory: Inventory
    cache: Cache
    progress: Progress = SILENT
    environ: dict[str, str] = field(default_factory=lambda: dict(os.environ))
    disposable: bool = False  # envcheck's own environment, which may be given bytecode.
    enclosed: Enclosure | None = None  # For a probe that runs the project's code as a trial.

    def tools(self) -> Repair:
        return repair_tools(self.inventory)

    def hardware(self) -> Hardware:
        model, flags = machine.cpu()
        return Hardware(
            model,
            tuple(sorted(flags or ())),
            machine.has_nvidia_card(),
            self.environ.get("CUDA_VISIBLE_DEVICES"),
            "SLURM_JOB_ID" in self.environ,
            os.path.exists("/dev/kfd"),
        )

    def driver_cuda(self) -> str | None:
        return driver_cuda(self.cache)

    def changed_files(self) -> tuple[ChangedFile, ...]:
        self.cache.can_replay = False
        return changed_files(self.inventory)

    def gpu_facts(self, subject: str) -> dict[str, Any]:
        key = ("gpu", subject, self.key)
        facts: dict[str, Any] | None = self.cache.get(*key)
        if facts is None:
            facts = ask(subject, self.child_on("gpu"), self.environ)
            # A failure may pass by itself, so only an absent driver and a working stack are remembered.
            absent = subject == "driver" and "driver" not in facts and "died" not in facts
            if absent or not (facts.get("status") or "error" in facts or "died" in facts):
                self.cache.put(*key, value=facts)
            else:
                self.cache.can_replay = False
        return facts

    @cached_property
    def _activated(self) -> dict[str, str]:
        prefix = Path(self.inventory.target.prefix)
        return activated(prefix, with_activation_scripts(prefix, self.environ))

    def at_once(self) -> int:
        """Return how many children may run side by side."""
        if self.enclosed:  # Two overlays that are mounted at once on one layer remove each other's work folder.
            return 1
        return min(machine.usable_cores(), _MOST_AT_ONCE)

    def child_on(self, device: str) -> Child:
        return partial(run_child, self.inventory.target.python, self.variables(device), enclosed=self.enclosed)

    def variables(self, device: str) -> dict[str, str]:
        """Return the environment variables of a child."""
        environ = dict(self._activated)
        if not self.disposable:
            environ["PYTHONDONTWRITEBYTECODE"] = "1"
            # These caches would otherwise be written beside the package's source.
            environ.setdefault("NUMBA_CACHE_DIR", "numba-cache")
        return environ | DEVICE_VARIABLES[device]

    @cached_property
    def key(self) -> str:
        """All that can change a verdict, apart from the probe and the files that it loads."""
        settings = self.cache.watch(os.path.join(self.environ.get("HOME", ""), name) for name in _SETTINGS_FILES)
        return digest(
            self.inventory.fingerprint,
            machine.surroundings(activated(Path(self.inventory.target.prefix), self.environ)),
            settings,
            self.environ.get(GUARD),
        )

    def _stored(self) -> tuple[dict[tuple[object, ...], ProbeResult], set[str]]:
        """Return the results that still hold, and the files that they depend on."""
        return self.cache.get("probes", self.key) or ({}, set())

    def may_reproduce(self, probes: Sequence[Fault]) -> list[Fault]:
        """Return the probes that have reproduced here, or have not run yet."""
        known, _ = self._stored()
        results = ((probe, known.get(_identity(probe))) for probe in probes)
        return [probe for probe, result in results if result is None or result.status == "reproduced"]

    def run(self, probes: Sequence[Fault]) -> Probed:
        """Run the probes, whose packages must be installed."""
        known, files = self._stored()
        results = {
            probe.id: replace(known[_identity(probe)], cached=True) for probe in probes if _identity(probe) in known
        }
        broken: dict[str, str] = {}
        if pending := [probe for probe in probes if probe.id not in results]:
            started = time.time_ns()
            batches = probe_batches(pending, self.inventory, self.child_on)
            with sharing_imports([] if self.enclosed else batches, self.inventory.target.python, self.variables("cpu")):
                self._run_batches(batches, "Running probes")
            for batch in batches:
                results |= batch.results
                broken |= batch.broken
            lasting = [probe for probe in pending if probe.cache and results[probe.id].status != "error"]
            known |= {_identity(probe): results[probe.id] for probe in lasting}
            self.cache.can_replay &= not broken and len(lasting) == len(pending)
            self._keep("probes", known, files, batches, started)
        return Probed(tuple(results[probe.id] for probe in probes), broken, numeric_libraries(files))

    def look_up(self, names: Sequence[str]) -> dict[str, Lack]:
        """Import the modules and look up the names. Each name's answer is kept, so a new one costs only its module."""
        stored: tuple[dict[str, dict[str, Lack]], set[str]] = self.cache.get("names", self.key) or ({}, set())
        known, files = stored
        lacks = {part: lack for name in names for part, lack in known.get(name, {}).items()}
        if probes := lookup_probes(name for name in names if name not in known):
            started, cores = time.time_ns(), self.at_once()
            found, batches = self._look_up([probes[start::cores] for start in range(cores)])
            # One module's failure may spoil the next one's import, so each is tried again by itself.
            suspects = [[probe] for probe in probes if any(lack.state != "absent" for lack in found[probe.id].values())]
            again, more = self._look_up(suspects if len(probes) > cores else [])
            for probe in probes:
                lacks |= (answer := again.get(probe.id, found[probe.id]))
                files.update(frame.file for lack in answer.values() for frame in frames_in(lack.trace))
                if all(lack.state == "absent" or lack.trace for lack in answer.values()):
                    known |= {
                        name: {part: answer[part] for part in prefixes(name) if part in answer}
                        for name in probe.arguments
                    }
                else:
                    self.cache.can_replay = False
            self._keep("names", known, files, [*batches, *more], started)
        return lacks

    def _look_up(self, groups: Sequence[Sequence[Fault]]) -> tuple[dict[str, dict[str, Lack]], list[Batch]]:
        batches = [Batch(self.child_on("cpu"), {}, group) for group in groups if group]
        self._run_batches(batches, "Importing what the project uses")
        return {name: lacks_in(result) for batch in batches for name, result in batch.results.items()}, batches

    def _keep(self, kind: str, known: object, files: set[str], batches: Sequence[Batch], started: int) -> None:
        """Store results with the files that they depend on, unless one of those was edited meanwhile."""
        files.update(path for batch in batches for path in batch.files if os.path.isabs(path) and os.path.exists(path))
        # The agent's folder changes whenever it is given bytecode, and its scripts are in every key already.
        folders = {os.path.dirname(path) for path in files if not path.startswith(AGENT_FOLDER)}
        watched = stamps(files | folders)
        is_still = all(stamp is None or not started < stamp[0] <= time.time_ns() for stamp in watched.values())
        if is_still and all(batch.is_whole for batch in batches):
            self.cache.put(kind, self.key, value=(known, files), watch=watched)
        else:
            self.cache.can_replay = False

    def _run_batches(self, batches: list[Batch], description: str) -> list[Batch]:
        if not batches:
            return batches
        stop = threading.Event()
        with (
            self.progress.step(description, sum(len(batch.probes) for batch in batches) or None) as advance,
            ThreadPoolExecutor(self.at_once()) as pool,
            ThreadPoolExecutor(1) as gpu_pool,  # One context on the device at a time.
        ):
            try:
                futures = {(gpu_pool if batch.is_on_gpu else pool).submit(batch.run, stop): batch for batch in batches}
                for future in as_completed(futures):
                    future.result()
                    advance(len(futures[future].probes))
            finally:
                stop.set()
        return batches


def _identity(probe: Fault) -> tuple[object, ...]:
    return probe.id, probe.digest, probe.kind, probe.timeout, probe.isolated, probe.device, probe.confirmed, probe.cache
