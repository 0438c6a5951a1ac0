"""Bisect the releases of one package, from PyPI or from conda, while the others stay as they are."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from packaging.version import InvalidVersion, Version

from envcheck.bisecting.bench import Bench, Boundary, Trial, check_ends
from envcheck.bisecting.search import Verdict, find_boundary
from envcheck.drift.dependencies import Unmet
from envcheck.drift.versions import is_newer
from envcheck.engines import old_pip, uv_solver
from envcheck.engines.conda_solver import CondaSolver
from envcheck.engines.index_files import find_files
from envcheck.engines.pip_request import PipRequest
from envcheck.engines.system import System
from envcheck.host.cache import Cache
from envcheck.host.machine import this_platform
from envcheck.model.errors import EnvcheckError, InstallFailed, NoSolution
from envcheck.model.locks import LockedPackage
from envcheck.model.names import needed_name
from envcheck.model.requirements import Requirement
from envcheck.observe.gpu_facts import driver_cuda

_LATEST_PYTHON = "3.40"  # To see releases that need a newer Python than the target's.


@dataclass
class Releases:
    """The releases of `name`, tried among the packages of `base`."""

    bench: Bench
    base: Sequence[LockedPackage]
    name: str
    manager: str
    python: str
    _tried: dict[str, Trial] = field(default_factory=dict)
    _wheels_only: bool = False
    _tolerated: set[tuple[object, ...]] = field(default_factory=set)  # What was amiss before anything changed.

    def bisect(self, good: str, bad: str) -> Boundary:
        """Return the boundary between two releases, whichever is the later."""
        for version in (good, bad):
            if not re.fullmatch(r"\d[\w.!+]*", version):
                raise EnvcheckError(
                    f"`{version}` is not a version", hint=f"git refs need a target that has {self.name} from git"
                )
        if good == bad:
            raise EnvcheckError("--good and --bad are the same release", hint="give one that works and one that fails")
        with self.bench.installer.progress.step("Building the scratch environment"):
            self.bench.install(self.base)
        self._tolerated = set(map(_cause, self.bench.unmet()))
        is_fix = is_newer(good, bad, self.manager)
        low, high = (bad, good) if is_fix else (good, bad)
        check_ends(self.trial(good, None), self.trial(bad, None))
        # Building a scientific package from source takes long and mostly fails, so it is tried only if an end needs it.
        self._wheels_only = self.manager == "pip" and all(map(self._has_wheel, (good, bad)))
        with self.bench.installer.progress.step(f"Listing the releases of {self.name}"):
            versions = [low, *self._between(low, high, self.python), high]

        def verdict(version: str, left: int) -> Verdict:
            return self.trial(version, left).verdict

        before, after, hidden = find_boundary(versions, "bad" if is_fix else "good", verdict)
        if self.manager == "pip":
            elsewhere = {
                *self._between(before, after, self.python, anywhere=True),
                *self._between(before, after, _LATEST_PYTHON),
            }
            hidden = sorted({*hidden, *elsewhere}, key=Version)
        sides = (self._tried[after], self._tried[before]) if is_fix else (self._tried[before], self._tried[after])
        return Boundary(self.name, *sides, self._tried[bad], is_fix, hidden)

    def trial(self, version: str, left: int | None) -> Trial:
        """Install one release, and run the command or the probe."""
        if version not in self._tried:
            with self.bench.installer.progress.step(
                f"Trying {self.name} {version}" + (f" (steps left: about {left})" if left else "")
            ):
                obstacle = self.install(version)
                self._tried[version] = self.bench.skip(version, obstacle) if obstacle else self.bench.run(version)
        return self._tried[version]

    def install(self, version: str) -> str | None:
        """Bring the scratch environment to one release. Returns what prevents that, if anything does."""
        try:
            if self.manager == "conda":
                self.bench.install(self._with_conda(version))
            else:
                self._install_pip(version)
        except (NoSolution, InstallFailed) as error:
            return "it cannot be installed: " + " ".join((error.detail or error.message).split())[:300]
        ruled_out = [item for item in self._conflicts() if item.found is not None]
        return f"{ruled_out[0].by[1]} {ruled_out[0].version} needs {ruled_out[0].spec}" if ruled_out else None

    def newest(self, after: str) -> str | None:
        """Return the latest release, if it is later than `after`."""
        if self.manager == "conda":
            return next(reversed(self._between(after, None, self.python)), None)
        try:
            return uv_solver.newest(self.name, f">{after}", self.python, self.bench.installer.options)
        except NoSolution:
            return None

    def _conflicts(self) -> list[Unmet]:
        return [
            item
            for item in self.bench.unmet()
            if item.by[0] == "pip" and self.name in (item.by[1], item.needs[1]) and _cause(item) not in self._tolerated
        ]

    def _has_wheel(self, version: str) -> bool:
        (found,) = find_files(
            [LockedPackage(self.name, version, "pip")], self.python, this_platform(), self.bench.installer.options
        )
        return found.files[0].file_name.endswith(".whl")

    def _install_pip(self, version: str) -> None:
        options = list(self.bench.installer.options)
        if self._wheels_only:
            options.append(("--only-binary", self.name))
        packages = [item for item in self.base if (item.manager, item.key) != ("pip", self.name)]
        packages += find_files([LockedPackage(self.name, version, "pip")], self.python, this_platform(), options)
        inventory = self.bench.install(packages)
        # This release may need a package that the target's does not.
        if absent := [item.spec for item in self._conflicts() if item.found is None]:
            if old_pip.is_old(self.python):
                raise NoSolution(f"it needs {absent[0]}")
            wanted = [
                Requirement(name, "pip", spec, "", None, spec[len(name) :])
                for spec in absent
                for name in [re.split(r"[^\w.-]", spec)[0]]
            ]
            provided = {key: item.version for key, item in inventory.python.items()}
            self.bench.install(
                [*packages, *uv_solver.resolve(PipRequest(wanted, self.python, this_platform(), options, provided))]
            )

    def _with_conda(self, version: str) -> list[LockedPackage]:
        """Python and its other packages stay exactly; native libraries may move as this release needs."""
        conda = [item for item in self.base if item.manager == "conda"]
        own = next((item.version for item in conda if item.name == self.name), None)
        specs = [f"{self.name} =={version}"]
        for item in conda:
            is_part = (
                item.version == own and self.name.split("-")[0] in item.name
            )  # numpy-base, libarrow and their like.
            if not is_part and (item.name == "python" or "python" in map(needed_name, item.depends)):
                specs.append(f"{item.name} =={item.version}")
        solved = self._solver.solve(specs, this_platform(), keep=[item for item in conda if item.name != self.name])
        return [*solved, *(item for item in self.base if item.manager == "pip")]

    @cached_property
    def _solver(self) -> CondaSolver:
        channels = list(dict.fromkeys(item.channel for item in self.base if item.channel))
        return CondaSolver(channels, self.bench.installer.channels, system=System(cuda=driver_cuda(Cache())))

    def _between(self, low: str, high: str | None, python: str, *, anywhere: bool = False) -> list[str]:
        """The releases strictly between two, oldest first, less pre-releases and yanked ones."""
        if self.manager == "conda":
            records = self._solver.available([self.name], [this_platform()])[self.name]
            listed = [str(version) for version in sorted({record.version for record in records})]
            return [
                item
                for item in dict.fromkeys(listed)
                if is_newer(item, low, "conda")
                and (high is None or is_newer(high, item, "conda"))
                and not _is_prerelease(item)
            ]
        found: list[str] = []
        while True:  # uv names the newest below a bound, by the user's own index settings.
            try:
                high = uv_solver.newest(
                    self.name, f">{low},<{high}", python, self.bench.installer.options, anywhere=anywhere
                )
            except NoSolution:
                return [version for version in reversed(found) if not _is_prerelease(version)]
            found.append(high)


def _cause(unmet: Unmet) -> tuple[object, ...]:
    return unmet.by, unmet.version, unmet.needs, unmet.found


def _is_prerelease(version: str) -> bool:
    try:
        return Version(version).is_prerelease
    except InvalidVersion:
        return False
