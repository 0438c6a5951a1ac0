"""Run probes on a target: decide which apply, group them into processes, and use the cache."""

import os
import re
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from envcheck.host import machine
from envcheck.host.cache import Cache, digest
from envcheck.host.files import stamps
from envcheck.model.faults import Fault
from envcheck.model.inventory import Inventory
from envcheck.model.names import module_name
from envcheck.model.progress import SILENT, Progress
from envcheck.model.report import ProbeResult
from envcheck.target.layout import activated

if TYPE_CHECKING:
    from envcheck.probing.batch import Batch

# Every other variable is part of the cache's key: nobody can list all that numeric libraries read.
_IRRELEVANT = re.compile(
    r"_|_CE_.*|PWD|OLDPWD|SHLVL|PS\d|PROMPT.*|COLUMNS|LINES|LS_COLORS|(NO|FORCE)_COLOR|COLORTERM|EDITOR|PAGER|WINDOWID"
    r"|(TERM|TMUX|SSH|GIT|GPG|GITHUB|RUNNER|ACTIONS|CI|PRE_COMMIT|PREK|VSCODE|ITERM|KITTY|WT|DBUS|XDG_SESSION|PYTEST)(_.*)?"
    r"|GNOME_TERMINAL_.*|STY|WINDOW|MAKEFLAGS|MAKELEVEL|MFLAGS|VIRTUAL_ENV(_PROMPT)?|ENVCHECK_.*"
    # What names one job, notebook or container. Their limits on cores show in the count of usable cores.
    r"|(SLURM|SLURMD|SRUN|SBATCH|SALLOC|PBS|LSB|LSF|LS|SGE|JOB|COBALT|FLUX|_CONDOR|PMIX?|JPY|JUPYTER|JUPYTERHUB|PYDEVD"
    r"|KUBERNETES|BUILDKITE|CIRCLE|TRAVIS|JENKINS|BUILD|GITLAB|WEZTERM|ZELLIJ|KONSOLE|STARSHIP|ATUIN|PYCHARM)_.*"
    r"|HOSTNAME|TMPDIR|INVOCATION_ID|JOURNAL_STREAM|SYSTEMD_EXEC_PID|SECURITYSESSIONID|UV_RUN_RECURSION_DEPTH"
)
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
class Probed:
    """The results of a run."""

    results: tuple[ProbeResult, ...]
    broken: dict[str, str]  # Package to why it cannot be imported.
    libraries: tuple[str, ...]


@dataclass(frozen=True)
class Session:
    """A target, and how to run probes on it."""

    inventory: Inventory
    cache: Cache
    progress: Progress = SILENT
    environ: dict[str, str] = field(default_factory=lambda: dict(os.environ))
    disposable: bool = False  # envcheck's own environment, which may be given bytecode.

    def missing(self, probe: Fault) -> str | None:
        """The first package that the probe needs and the target lacks."""
        return next((name for name in (probe.package, *probe.needs) if name not in self.inventory.stack.versions), None)

    def variables(self, device: str) -> dict[str, str]:
        """The environment variables of a child."""
        environ = activated(Path(self.inventory.target.prefix), self.environ)
        if not self.disposable:
            environ["PYTHONDONTWRITEBYTECODE"] = "1"
            # These caches would otherwise be written beside the package's source.
            environ.setdefault("NUMBA_CACHE_DIR", "numba-cache")
        return environ | (_CPU_ONLY if device == "cpu" else _GPU_FRUGAL)

    @cached_property
    def key(self) -> str:
        """All that can change a verdict, apart from the probe and the files that it loads."""
        variables = sorted(item for item in self.variables("gpu").items() if not _IRRELEVANT.fullmatch(item[0]))
        model, flags = machine.cpu()
        settings = stamps(os.path.join(self.environ.get("HOME", ""), name) for name in _SETTINGS_FILES)
        hardware = (model, sorted(flags or ()), machine.usable_cores(), machine.driver_fingerprint())
        return digest(self.inventory.fingerprint, variables, hardware, settings)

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
            for batch in self._run_batches(pending, imports):
                results |= batch.results
                broken |= batch.broken
                files |= {path for path in batch.files if os.path.isabs(path) and os.path.exists(path)}
            known |= {
                _identity(probe): results[probe.id]
                for probe in pending
                if probe.cache and results[probe.id].status != "error"
            }
            watched = stamps(files | {os.path.dirname(path) for path in files})
            if all(stamp is None or not started < stamp[0] <= time.time_ns() for stamp in watched.values()):
                self.cache.put(*key, value=(known, files), watch=watched)
        libraries = sorted(
            {os.path.basename(path) for path in files if ".so" in path and _NUMERIC_LIBRARY.search(path)}
        )
        return Probed(tuple(results[probe.id] for probe in probes), broken, tuple(libraries))

    def _run_batches(self, probes: Sequence[Fault], imports: Iterable[str]) -> list["Batch"]:
        import threading
        from concurrent.futures import ThreadPoolExecutor, as_completed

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

    def _batches(self, probes: Sequence[Fault], imports: Iterable[str]) -> list["Batch"]:
        from envcheck.probing.batch import Batch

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
