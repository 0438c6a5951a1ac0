"""Solve one platform: the conda part, then the pip part against it, so that no package is locked twice."""

import contextlib
import datetime
import re
import sys
from collections.abc import Collection, Sequence
from pathlib import Path

from msgspec import Struct, field

from envcheck.base.cache import Cache
from envcheck.base.errors import EnvcheckError, GaveUp, InstallFailed, NoSolution
from envcheck.base.machine import this_platform
from envcheck.base.names import PLACEHOLDERS, conda_name, family, pypi_name
from envcheck.base.platforms import markers_for, series
from envcheck.base.progress import SILENT, Progress
from envcheck.base.values import replace
from envcheck.base.versions import conda_allows, marker_holds, pip_allows
from envcheck.check.drift.sources import same_channel
from envcheck.project.formats.local_projects import local_needs
from envcheck.project.formats.uv_settings import uv_setting
from envcheck.project.locks import LockedPackage
from envcheck.project.requirements import Requirement, index_ties
from envcheck.project.target.layout import python_in
from envcheck.solve.categories import categorised
from envcheck.solve.conda.install import install_conda
from envcheck.solve.conda.provided import provided_by
from envcheck.solve.conda.solver import CondaEngine, CondaSolver
from envcheck.solve.containment.project_copy import ProjectCopy
from envcheck.solve.fitting import backend_options, fitting_conda, fitting_pip
from envcheck.solve.pypi import old_pip, old_solver, uv_solver
from envcheck.solve.pypi.index_files import portable
from envcheck.solve.pypi.metadata import refusing
from envcheck.solve.pypi.pip_request import PipRequest
from envcheck.solve.pypi.pip_settings import NO_ISOLATION, Options
from envcheck.solve.pythons import Pythons
from envcheck.solve.sandbox import in_copy
from envcheck.solve.solution import Limit, Provided, Solution, SolveRequest
from envcheck.solve.supply import Supply
from envcheck.solve.system import NEWEST, System, cuda_limits

_MOST_STEPS_BACK = 30


class Resolver(Struct, frozen=True, eq=False):
    """The engines, and what stays the same between the solves for one platform."""

    platform: str
    conda: CondaEngine | None  # None for a project of PyPI packages only.
    cache: Cache
    progress: Progress
    workspace: Path
    options: Options = ()
    interpreter: Path | None = None  # For a project of PyPI packages only, with its version.
    python: str = ""
    keep: Sequence[LockedPackage] = ()
    update: Collection[str] = ()
    as_of: datetime.datetime | None = None
    system: System = field(default_factory=System)
    mend_names: bool = False
    versions_only: bool = False  # Whether the files' addresses are of no interest.

    pythons: Pythons = field(default_factory=Pythons)
    project: ProjectCopy | None = None  # Where the project's own packages are built to learn their needs.
    present: tuple[tuple[str, str], ...] = ()  # See `SolveRequest`.
    caps: Sequence[Limit] = ()  # They hold for every request.

    def solve_request(self, request: SolveRequest) -> Solution:
        """Return the solution for a request, with this resolver's settings where the request has none."""
        options = [*self.options, *(("--only-binary", name) for name in request.wheels_only)]
        if request.lowest:
            options.append(uv_setting("resolution", "lowest-direct"))
        resolver = replace(self, options=options, present=request.present)
        if request.platform:
            resolver = replace(resolver, platform=request.platform)
        if request.on_newest_system:
            newest = replace(self.system, glibc=NEWEST.glibc, macos=NEWEST.macos)
            resolver = replace(resolver, system=newest, progress=SILENT, versions_only=True)
        if request.with_any_driver:
            resolver = replace(resolver, system=replace(self.system, cuda=None, wish=None), versions_only=True)
        if request.takes_names_as_written:
            resolver = replace(resolver, mend_names=False)
        if request.keep is not None:
            resolver = replace(resolver, keep=request.keep, update=())
        if request.day:
            conda = self.conda and CondaSolver(
                self.conda.names, self.conda.channels, system=self.system, as_of=request.day
            )
            resolver = replace(resolver, conda=conda, as_of=request.day, keep=request.keep or ())
        if request.python:
            target = self.pythons.find(request.python)
            resolver = replace(resolver, conda=None, interpreter=Path(target.python), python=target.version)
        if request.conda_only:
            packages = resolver.solve_conda(request.requirements)
            return Solution(tuple(packages), python_of(packages))
        added = tuple(sorted({limit.name for limit in request.limits if limit.is_needed}))
        return replace(resolver._solve(request.requirements, (*request.limits, *self.caps)), added=added)

    def supply_for(self, requirements: Sequence[Requirement]) -> Supply:
        """Return where the solutions of some requirements are installed from."""
        channels = self.conda.channels if self.conda else None
        return Supply(channels, (*self.options, *index_ties(requirements)), self.pythons)

    def is_updated(self, package: LockedPackage) -> bool:
        """Return whether `--update` names the package, by either of its names."""
        return bool({package.key, pypi_name(package.name), family(package.key)} & set(self.update))

    def _solve(self, requirements: Sequence[Requirement], limits: Sequence[Limit] = ()) -> Solution:
        """Packages that meet the requirements within the limits."""
        if needed := [Requirement(limit.name, "pip", limit.name, "", None) for limit in limits if limit.is_needed]:
            requirements = [*requirements, *needed]
        if self.conda is None:
            if any(limit.name == "python" and not pip_allows(limit.clause, self.python) for limit in limits):
                raise NoSolution("the Python version is the target's")
            return Solution(tuple(self._pip(requirements, limits, [], self.python, {})), self.python)
        constraints = [f"{conda_name(limit.name)} {limit.clause}" for limit in limits if limit.clause]
        conda = self.solve_conda(requirements, constraints)
        if not (wanted := self._for_pip(requirements, python_of(conda))):
            return Solution(tuple(categorised(conda, requirements)), python_of(conda))
        provided = provided_by(conda, self.conda.channels, self.cache)
        # A pip line may be about a package that conda brings in. Then conda must pick a version that meets it.
        if clashing := [
            item
            for item in wanted
            if item.key in provided and (item.source or pip_allows(item.version, provided[item.key].version) is False)
        ]:
            constraints += [
                f"{provided[item.key].by} {'<0' if item.source else _for_conda(item.version)}" for item in clashing
            ]
            try:
                conda = self.solve_conda(requirements, constraints)
            except NoSolution as error:
                first = clashing[0]
                message = (
                    f"pip's {first.spec} would overwrite conda's {provided[first.key].by}, "
                    "and no conda solution avoids that"
                )
                raise NoSolution(
                    message,
                    file=first.file,
                    line=first.line,
                    detail=error.detail,
                    hint="take the package from conda or from pip, not both",
                ) from error
            provided = provided_by(conda, self.conda.channels, self.cache)
        try:
            pip = self._pip(requirements, limits, conda, python_of(conda), provided)
        except NoSolution as error:
            conda = self._suiting_pip(requirements, limits, constraints, conda, provided, error)
            provided = provided_by(conda, self.conda.channels, self.cache)
            pip = self._pip(requirements, limits, conda, python_of(conda), provided)
        return Solution((*categorised(conda, requirements), *pip), python_of(conda), provided)

    def solve_conda(self, requirements: Sequence[Requirement], constraints: Sequence[str] = ()) -> list[LockedPackage]:
        """Solve only the conda packages."""
        assert self.conda is not None
        lines = [item for item in requirements if item.manager == "conda"]
        specs = sorted({self._spec(item) for item in lines if not item.constraint})
        constraints = [*constraints, *(self._spec(item) for item in lines if item.constraint)]
        specs += [
            f"python {_for_conda(item.version)}"
            for item in requirements
            if item.manager == "pip" and item.key == "python"
        ]
        if any(item.manager == "pip" for item in requirements):
            specs.append("pip")
            if NO_ISOLATION in self.options:
                specs += ["setuptools", "wheel"]
        specs.sort(key=lambda spec: not re.match(r"python\b(?![-_.])", spec))
        earlier = [item for item in self.keep if item.manager == "conda"]
        keep = [item for item in earlier if not self.is_updated(item)]
        if moving := {item.name for item in earlier if self.is_updated(item)}:
            # Left to itself, the solver would hold these back to keep the rest.
            fresh = self.conda.solve(
                specs,
                self.platform,
                constraints=[
                    *constraints,
                    *(
                        f"python {series(item.version)}.*"
                        for item in keep
                        if item.name == "python" and _allows_series(requirements, item)
                    ),
                ],
            )
            constraints = [*constraints, *(f"{item.name} =={item.version}" for item in fresh if item.name in moving)]
        engine = self.conda

        def solve(more: list[str]) -> list[LockedPackage]:
            return engine.solve(specs, self.platform, constraints=[*constraints, *more], keep=keep)

        return fitting_conda(solve, self.system, self.platform, requirements)

    def _spec(self, requirement: Requirement) -> str:
        if requirement.channel is None or self.conda is None:
            return requirement.match
        listed = [
            name for name in self.conda.names if name == requirement.channel or same_channel(requirement.channel, name)
        ]
        if not listed:
            message = f"{requirement.spec} names a channel that --override-channels leaves out"
            raise NoSolution(
                message, file=requirement.file, line=requirement.line, hint="add it with -c, or let --relax drop it"
            )
        return f"{self.conda.channels.addresses(listed[0])[0]}::{requirement.match}"

    def _for_pip(self, requirements: Sequence[Requirement], python: str) -> list[Requirement]:
        markers = markers_for(self.platform, python or "3")
        return [
            item
            for item in requirements
            if item.manager == "pip" and item.key != "python" and marker_holds(item.marker, markers) is not False
        ]

    def _pip(
        self,
        requirements: Sequence[Requirement],
        limits: Sequence[Limit],
        conda: list[LockedPackage],
        python: str,
        provided: dict[str, Provided],
    ) -> list[LockedPackage]:
        wanted = self._for_pip(requirements, python)
        for item in wanted:
            if item.unknowable:
                raise EnvcheckError(
                    f"{item.spec} cannot be locked: {item.unknowable}",
                    file=item.file,
                    line=item.line,
                    hint="check the path; a submodule may need `git submodule update --init`; "
                    "`envcheck lock --relax` mends a path that `pip freeze` took from conda",
                )
        # What a local project ties to an index is asked for by name, so that the tie holds for it.
        wanted += self._for_pip([item for item in local_needs(wanted) if item.index], python)
        asked = {item.key for item in wanted}
        variants = asked | {item.key for item in self.keep if item.manager == "pip"}
        request = PipRequest(
            requirements=wanted,
            python=python,
            platform=self.platform,
            options=(*self.options, *index_ties(wanted)),
            provided=dict(self.present) | {name: item.version for name, item in provided.items()},
            constraints=[
                name + limit.clause
                for limit in limits
                if limit.name not in ("python", *provided)
                for name in {limit.name, *(key for key in variants if family(key) == limit.name)}
            ]
            + [name + clause for name, clause in cuda_limits(self.system.cuda).items() if name not in asked],
            keep=[item for item in self.keep if item.manager == "pip" and not self.is_updated(item)],
            update=[item.key for item in self.keep if item.manager == "pip" and self.is_updated(item)],
            as_of=self.as_of,
            system=self.system,
            mend_names=self.mend_names,
        )
        if old_pip.is_old(python):
            resolved = self._for_this_python(request, conda)
        else:
            request = replace(request, options=(*request.options, *backend_options(request)))
            resolved = fitting_pip(lambda fitted: self._for_this_python(fitted, conda), request)
        if not self.versions_only:
            resolved = portable(resolved, python, self.platform, request.options)
        packages = [_with_listed_hashes(package, wanted) for package in resolved]
        categories: dict[str, tuple[str, ...]] = {}
        names = sorted(
            {item.category for item in wanted if not item.constraint}, key=lambda name: (name != "main", name)
        )
        for name in names if names != ["main"] else ():
            subset = replace(
                request,
                requirements=[item for item in wanted if item.category == name or item.constraint],
                keep=packages,
                update=(),
            )
            for package in self._run(subset, conda) if len(names) > 1 else packages:
                earlier = categories.get(package.key, ())
                if "main" in earlier:
                    categories[package.key] = earlier
                else:
                    categories[package.key] = (*earlier, name)
        return [replace(package, categories=categories.get(package.key, ("main",))) for package in packages]

    def _for_this_python(self, request: PipRequest, conda: list[LockedPackage]) -> list[LockedPackage]:
        """Resolve, and step back from each release that says that it is only for older Pythons, as pip does."""
        refused: list[LockedPackage] = []
        for _ in range(_MOST_STEPS_BACK):
            limits = [f"{item.key}!={item.version}" for item in refused]
            try:
                packages = self._run(replace(request, constraints=[*request.constraints, *limits]), conda)
            except NoSolution as error:
                if refused:
                    error.message += (
                        f": {refused[0].name} {refused[0].version} says that it is not for Python {request.python}"
                    )
                raise
            packages = [item for item in packages if not (self.mend_names and item.key in PLACEHOLDERS)]
            is_old = old_pip.is_old(request.python)
            found = [] if is_old else refusing(packages, request.python, request.options, self.cache)
            if not found:
                return packages
            refused += found
        raise GaveUp(
            f"gave up looking for a {refused[-1].name} for Python {request.python}", hint="use an older Python"
        )

    def _run(self, request: PipRequest, conda: list[LockedPackage]) -> list[LockedPackage]:
        """Resolve. The project's own packages are built in its copy, and the result names the originals."""
        if all(item.constraint for item in request.requirements):
            return []
        project = self.project
        moved = [replace(item, source=in_copy(item.source, project)) for item in request.requirements if project]
        if project is None or moved == list(request.requirements):
            return self._resolve(request, conda)
        project.reset()
        packages = self._resolve(replace(request, requirements=moved), conda)
        return [from_original(item, project) for item in packages]

    def _resolve(self, request: PipRequest, conda: list[LockedPackage]) -> list[LockedPackage]:
        native = self.platform == this_platform()
        with self.progress.step(f"Resolving pip packages for {self.platform}"):
            needs_itself = old_pip.is_old(request.python) or _has_own_abi(conda)
            if not needs_itself and not (native and NO_ISOLATION in self.options):
                try:
                    return uv_solver.resolve(request, self.interpreter or Path(sys.executable))
                except InstallFailed:  # A source distribution may build only with the Python that it is for.
                    if not native:
                        raise
                    if self.interpreter:
                        return self._with_tools_of_its_time(request, self.interpreter)
            if not native:
                message = f"pip packages for Python {request.python} on {self.platform} can be resolved only there"
                raise EnvcheckError(message, hint="run `envcheck lock` on that platform")
            python = self._real_python(conda)
            if old_pip.is_old(request.python):
                return old_solver.resolve(request, python)
            try:
                return uv_solver.resolve(request, python)
            except InstallFailed:
                return self._with_tools_of_its_time(request, python)

    def _with_tools_of_its_time(self, request: PipRequest, python: Path) -> list[LockedPackage]:
        """Try the old pip and setuptools on the failure being handled. If they fail too, that is raised again."""
        error = sys.exception()
        assert isinstance(error, InstallFailed)
        if request.as_of and old_pip.may_build(error, request.python):
            with contextlib.suppress(EnvcheckError):
                return old_solver.resolve(request, python)
        raise error

    def _real_python(self, conda: list[LockedPackage]) -> Path:
        if self.conda is not None:
            install_conda(conda, self.workspace / "resolve", self.conda.channels, self.progress)
        python = self.interpreter or python_in(self.workspace / "resolve")
        assert python is not None
        return python

    def _suiting_pip(
        self,
        requirements: Sequence[Requirement],
        limits: Sequence[Limit],
        constraints: list[str],
        conda: list[LockedPackage],
        provided: dict[str, Provided],
        error: NoSolution,
    ) -> list[LockedPackage]:
        """conda's choice left pip no solution: see what pip would choose alone, and ask conda for no newer."""
        blamed = {name for name in provided if re.search(rf"(?i)\b{re.escape(name)}\b", error.detail or "")}
        if not blamed:
            raise error
        try:
            free = self._pip(
                requirements,
                limits,
                conda,
                python_of(conda),
                {name: item for name, item in provided.items() if name not in blamed},
            )
            wishes = [
                f"{provided[item.key].by} <={item.version}"
                for item in free
                if item.key in blamed and item.version != provided[item.key].version
            ]
            return self.solve_conda(requirements, [*constraints, *wishes, f"python {series(python_of(conda))}.*"])
        except (NoSolution, InstallFailed):
            raise error from None


def python_of(conda: Sequence[LockedPackage]) -> str:
    """Return the version of Python among some conda packages."""
    return next((item.version for item in conda if item.name == "python"), "")


def from_original(package: LockedPackage, project: ProjectCopy) -> LockedPackage:
    if package.source is None:
        return package
    return replace(package, source=replace(package.source, url=project.original(package.source.url)))


def _has_own_abi(conda: Sequence[LockedPackage]) -> bool:
    """Return whether Python is a build that ordinary wheels do not fit: free-threaded, for debugging, or PyPy."""
    builds = [item.build for item in conda if item.name in ("python", "python_abi")]
    return any(re.search(r"_cp\d+(t|d|td)$|debug|pypy|graalpy", build) for build in builds)


def _allows_series(requirements: Sequence[Requirement], python: LockedPackage) -> bool:
    return all(
        conda_allows(item.version, python.version)
        for item in requirements
        if (item.manager, item.key) == ("conda", "python")
    )


def _for_conda(specifier: str) -> str:
    """A PEP 440 specifier as a conda version spec. conda has no local versions."""
    return re.sub(r"\+[\w.]+", "", specifier).replace("===", "==") or "*"


def _with_listed_hashes(package: LockedPackage, requirements: Sequence[Requirement]) -> LockedPackage:
    """Where the file lists hashes, only those files may be locked."""
    for item in requirements:
        listed = [*item.hashes, *([f"sha256:{item.source.sha256}"] if item.source and item.source.sha256 else [])]
        found = package.source.sha256 if package.source and item.key == package.key else None
        if found and listed and f"sha256:{found}" not in listed:
            message = f"the file of {package.name} does not match the hash on this line"
            raise EnvcheckError(
                message,
                file=item.file,
                line=item.line,
                detail=f"its SHA-256 is {found}",
                hint="check the hash and the address",
            )
        if item.key == package.key and item.hashes and package.files:
            files = tuple(file for file in package.files if f"sha256:{file.sha256}" in item.hashes)
            if not files:
                raise NoSolution(
                    f"no file of {package.name} {package.version} has a hash that this line lists",
                    file=item.file,
                    line=item.line,
                    hint="check the hashes and the index",
                )
            return replace(package, files=files)
    return package
