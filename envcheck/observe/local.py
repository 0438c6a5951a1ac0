"""Observe an environment of this machine: group the probes into processes, and use the cache."""

import os
import re
import threading
import time
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from envcheck.host import machine
from envcheck.host.cache import Cache, digest
from envcheck.host.files import stamps
from envcheck.model.faults import Fault
from envcheck.model.inventory import Inventory
from envcheck.model.names import module_name
from envcheck.model.observation import ChangedFile, Hardware
from envcheck.model.progress import SILENT, Progress
from envcheck.model.repair import Repair
from envcheck.model.report import ProbeResult
from envcheck.observe.batch import Batch
from envcheck.observe.gpu_facts import ask, driver_cuda
from envcheck.observe.observing import Probed
from envcheck.target.activation import with_activation_scripts
from envcheck.target.files import changed_files
from envcheck.target.layout import activated
from envcheck.target.tools import repair_tools

_SETTINGS_FILES = (
    ".theanorc",
    ".theanorc.txt",
    ".aesararc",
    ".pytensorrc",
    ".keras/keras.json",
    ".blocksrc",
    ".fuelrc",
)
_NUMERIC_LIBRARY = re.compile(r"lib(\w*openblas|mkl_rt|blis|blas\b|flexiblas|[st]?atlas|[gi]?omp5?\b)[^/]*$")
_CPU_ONLY = {"CUDA_VISIBLE_DEVICES": "", "JAX_PLATFORMS": "cpu", "JAX_PLATFORM_NAME": "cpu"}
_GPU_FRUGAL = {
    "XLA_PYTHON_CLIENT_PREALLOCATE": "false",
    "TF_FORCE_GPU_ALLOW_GROWTH": "true",
    "CUDA_MODULE_LOADING": "LAZY",
}


@dataclass(frozen=True)
class LocalRunner:
    """A target, and how to run probes on it."""

    inventory: Inventory
    cache: Cache
    progress: Progress = SILENT
    environ: dict[str, str] = field(default_factory=lambda: dict(os.environ))
    disposable: bool = False  # envcheck's own environment, which may be given bytecode.

    def tools(self) -> Repair:
        return repair_tools(self.inventory)

    def hardware(self) -> Hardware:
        model, flags = machine.cpu()
        return Hardware(
            model, tuple(sorted(flags or ())), machine.has_nvidia_card(), self.environ.get("CUDA_VISIBLE_DEVICES")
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
            facts = ask(subject, self.inventory.target.python, self.variables("gpu"))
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

    def variables(self, device: str) -> dict[str, str]:
        """The environment variables of a child."""
        environ = dict(self._activated)
        if not self.disposable:
            environ["PYTHONDONTWRITEBYTECODE"] = "1"
            # These caches would otherwise be written beside the package's source.
            environ.setdefault("NUMBA_CACHE_DIR", "numba-cache")
        return environ | (_CPU_ONLY if device == "cpu" else _GPU_FRUGAL)

    @cached_property
    def key(self) -> str:
        """All that can change a verdict, apart from the probe and the files that it loads."""
        settings = self.cache.watch(os.path.join(self.environ.get("HOME", ""), name) for name in _SETTINGS_FILES)
        return digest(
            self.inventory.fingerprint,
            machine.surroundings(activated(Path(self.inventory.target.prefix), self.environ)),
            settings,
        )

    def run(self, probes: Sequence[Fault], *, imports: Iterable[str] = ()) -> Probed:
        """Run the probes, whose packages must be installed, and also try to import the packages in `imports`."""
        key = ("probes", self.key)
        stored: tuple[dict[tuple[object, ...], ProbeResult], set[str]] = self.cache.get(*key) or ({}, set())
        known, files = stored
        results = {
            probe.id: replace(known[_identity(probe)], cached=True) for probe in probes if _identity(probe) in known
        }
        pending = [probe for probe in probes if probe.id not in results]
        broken: dict[str, str] = {}
        if pending or imports:
            started = time.time_ns()
            batches = self._run_batches(pending, imports)
            is_whole = all(batch.is_whole for batch in batches)
            for batch in batches:
                results |= batch.results
                broken |= batch.broken
                files |= {path for path in batch.files if os.path.isabs(path) and os.path.exists(path)}
            known |= {
                _identity(probe): results[probe.id]
                for probe in pending
                if probe.cache and results[probe.id].status != "error" and is_whole
            }
            watched = stamps(files | {os.path.dirname(path) for path in files})
            if all(stamp is None or not started < stamp[0] <= time.time_ns() for stamp in watched.values()):
                self.cache.put(*key, value=(known, files), watch=watched)
            else:
                self.cache.can_replay = False
            if broken or any(_identity(probe) not in known for probe in pending):
                self.cache.can_replay = False
        libraries = sorted(
            {os.path.basename(path) for path in files if ".so" in path and _NUMERIC_LIBRARY.search(path)}
        )
        return Probed(tuple(results[probe.id] for probe in probes), broken, tuple(libraries))

    def _run_batches(self, probes: Sequence[Fault], imports: Iterable[str]) -> list[Batch]:
        batches = self._batches(probes, imports)
        stop = threading.Event()
        with (
            self.progress.step("Running probes", len(probes) or None) as advance,
            ThreadPoolExecutor(min(machine.usable_cores(), 8)) as pool,
            ThreadPoolExecutor(1) as gpu_pool,  # One context on the device at a time.
        ):
            try:
                futures = {
                    (gpu_pool if any(probe.device == "gpu" for probe in batch.probes) else pool).submit(
                        batch.run, stop
                    ): batch
                    for batch in batches
                }
                for future in as_completed(futures):
                    future.result()
                    advance(len(futures[future].probes))
            finally:
                stop.set()
        return batches

    def _batches(self, probes: Sequence[Fault], imports: Iterable[str]) -> list[Batch]:
        groups: dict[object, list[Fault]] = {}
        for probe in probes:
            groups.setdefault(
                probe.id if _runs_alone(probe) else (probe.package, probe.device, repr(probe.env)), []
            ).append(probe)
        python = self.inventory.target.python
        batches = []
        for group in sorted(groups.values(), key=len, reverse=True):
            first = group[0]
            # An isolated probe may need to act before its package is imported.
            packages = [] if _runs_alone(first) else [first.package]
            batches.append(Batch(python, self.variables(first.device), self._modules(packages), group))
        covered = {package for batch in batches for package in batch.imports.values()}
        only_isolated = {probe.package for probe in probes if probe.device == "cpu"}
        for package in sorted((set(imports) | only_isolated) - covered):
            batches.append(Batch(python, self.variables("cpu"), self._modules([package]), []))
        return batches

    def _modules(self, packages: Iterable[str]) -> dict[str, str]:
        installed = self.inventory.by_family
        modules = {installed[name].main_module if name in installed else module_name(name): name for name in packages}
        return {module: name for module, name in modules.items() if module}


def _runs_alone(probe: Fault) -> bool:
    return probe.isolated or probe.kind == "process-state"


def _identity(probe: Fault) -> tuple[object, ...]:
    return probe.id, probe.digest, probe.kind, probe.timeout, probe.isolated, probe.device, probe.confirmed, probe.cache
