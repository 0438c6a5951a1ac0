"""Steer a solve to the builds that were asked for, and that fit together. No solver knows a CPU build from another."""

import contextlib
import re
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache

from packaging.version import Version

from envcheck.base import processes
from envcheck.base.errors import InstallFailed, NoSolution
from envcheck.base.values import replace
from envcheck.check.builds import CPU, CUDA, WITH_TORCH, Build, Built, build_asked_by, builds_of, local_build, misfits
from envcheck.check.cuda import major_of, numbers_of
from envcheck.check.drift.staleness import as_inventory
from envcheck.project.locks import LockedPackage
from envcheck.project.requirements import TORCH_BACKEND, Requirement
from envcheck.solve.pypi import uv_solver
from envcheck.solve.pypi.pip_request import PipRequest
from envcheck.solve.pypi.pip_settings import UV_PROGRAM, Options
from envcheck.solve.pypi.uv_config import torch_backend
from envcheck.solve.system import System

Packages = list[LockedPackage]
_ROUNDS = 4
_CONDA_BUILDS = {True: "^.*cpu.*$", False: "^.*(cuda|cu[0-9]|gpu).*$"}


def builds_in(packages: Sequence[LockedPackage], platform: str) -> dict[str, Built]:
    return builds_of(as_inventory(packages, platform, "3"))


def unwished(builds: dict[str, Built], wish: Build | None, lines: Sequence[Requirement]) -> list[Built]:
    """Return the packages whose builds are not of the wished kind. A line that names the CPU has the last word."""
    if wish is None or (wish != CPU and any(build_asked_by(item) == CPU for item in lines)):
        return []
    return [item for item in builds.values() if not item.build.serves(wish)]


def fitting_conda(
    solve: Callable[[list[str]], Packages], system: System, platform: str, lines: Sequence[Requirement]
) -> Packages:
    """Solve, and solve again with a constraint on each build that is wrong. `solve` takes more constraints."""
    wish, packages, constraints = system.wish_on(platform), solve([]), list[str]()
    for _ in range(_ROUNDS):
        builds = builds_in(packages, platform)
        wrong = [item for item in unwished(builds, wish, lines) if wish and (item.build == CPU) != (wish == CPU)]
        wanted = {item.conda: wish == CPU for item in wrong}
        wanted = wanted or {item.package.conda: item.other.build == CPU for item in misfits(builds)}
        if not wanted:
            break
        constraints += [f'{name}[build="{_CONDA_BUILDS[is_cpu]}"]' for name, is_cpu in wanted.items()]
        try:
            packages = solve(constraints)
        except NoSolution as error:
            if wrong and wish != CPU:
                raise no_such_build(wrong[0], system, error.detail) from error
            break
    return packages


def fitting_pip(solve: Callable[[PipRequest], Packages], request: PipRequest) -> Packages:
    """Solve with the wrong builds ruled out. Where that has no solution, a CPU build is never taken for CUDA."""
    wish = request.system.wish_on(request.platform)
    asked = [item.key for item in request.requirements if item.key in ("torch", *WITH_TORCH) and not item.source]
    is_cpu_named = any(build_asked_by(item) == CPU for item in request.requirements)
    limits = _limits(asked, wish, request) if wish and not is_cpu_named else []
    try:
        packages = solve(replace(request, constraints=[*request.constraints, *limits]))
    except NoSolution:
        if not limits:
            raise
        packages, limits = solve(request), []
    for _ in range(_ROUNDS):
        builds = builds_in(packages, request.platform)
        if wrong := [item.name for item in unwished(builds, wish, request.requirements) if item.name != "jaxlib"]:
            more = _limits(wrong, wish or CUDA, request)
        else:
            unfitting = misfits(builds)
            more = [
                text for item in unfitting for text in _limits([item.package.name], item.other.build, request, True)
            ]
        if set(more) <= set(limits):
            break
        limits += more
        with contextlib.suppress(NoSolution, InstallFailed):
            packages = solve(replace(request, constraints=[*request.constraints, *limits]))
    for item in unwished(builds_in(packages, request.platform), wish, request.requirements):
        if item.name == "torch" and item.build == CPU:
            raise no_such_build(item, request.system, None)
    return packages


def no_such_build(package: Built, system: System, detail: str | None) -> NoSolution:
    line = system.asked_by
    asker = f"`{line.spec}`" if line else f"--cuda {system.cuda}"
    where = "the channels" if package.conda else "the indexes"
    hint = f"allow a release of {package.conda or package.name} that has a build for CUDA, or lock with `--cuda none`"
    if not package.conda:
        hint = "add an index that has one, or set `UV_TORCH_BACKEND=auto`, with which uv asks PyTorch's own"
    return NoSolution(
        f"{asker} asks for CUDA, and within the requirements {where} have only a CPU build: {package}",
        file=line.file if line else None,
        line=line.line if line else None,
        detail=detail,
        hint=hint,
    )


def _limits(names: Sequence[str], wish: Build, request: PipRequest, is_exact: bool = False) -> list[str]:
    """Return constraints that rule out each release on the indexes whose local version names the wrong build."""
    if not names or TORCH_BACKEND in dict(request.options):
        return []
    from envcheck.solve.pypi.package_index import PackageIndex  # Its HTTP library is slow to load.

    index = PackageIndex(request.options)
    plain = CUDA if request.platform == "linux-64" else CPU  # What PyPI has.
    limits = []
    for name in names:
        versions = sorted({file.version for file in index.files(name)})
        ruled_out = wrong_versions(versions, wish, plain, is_exact=is_exact)
        limits += [f"{name}!={version}" for version in ruled_out]
    return limits


def wrong_versions(versions: Sequence[Version], wish: Build, plain: Build, *, is_exact: bool) -> list[Version]:
    """Return the versions to rule out. `plain` is the build of one that has no local version."""
    builds = {version: build for version in versions if (build := local_build(str(version)))}
    right = [item for item, build in builds.items() if (build.fits(wish) if is_exact else build.serves(wish))]
    limit = numbers_of(wish.cuda or "")
    within = [item for item in right if numbers_of(builds[item].cuda or "")[: len(limit)] <= limit]
    # A later minor version serves the same drivers, so it is taken where a release has no other.
    right = [item for item in right if item in within or item.public not in {other.public for other in within}]
    wrong = [version for version in versions if version.local and version not in right]
    if right and not plain.serves(wish):  # `!=` rules out a release with all its local versions.
        wrong += [item for item in versions if not item.local and item.public not in {other.public for other in right}]
    return wrong


def backend_options(request: PipRequest) -> Options:
    """Return the option for the index of PyTorch's that suits the wish, if the user lets uv use those indexes."""
    chosen, wish = torch_backend(), request.system.wish
    if chosen is None or TORCH_BACKEND in dict(request.options):
        return ()
    own = local_build(f"+{chosen}")
    if (
        wish is None
        or wish == CUDA
        or (own and own.serves(wish) and major_of(own.cuda or "") == major_of(wish.cuda or ""))
    ):
        return [(TORCH_BACKEND, chosen)]
    if wish == CPU or request.platform.startswith("osx"):
        return [(TORCH_BACKEND, "cpu")]
    specifiers = ",".join(item.version for item in request.requirements if item.key == "torch" and item.version)
    return [(TORCH_BACKEND, _newest_backend(f"torch{specifiers}", wish, request) or chosen)]


def _newest_backend(torch: str, wish: Build, request: PipRequest) -> str | None:
    """Ask each index of the wished major version for its newest torch. Of equals, the nearest to the wish is taken."""
    limit = numbers_of(wish.cuda or "")
    minors = {name: numbers_of(cuda) for name, cuda in _cuda_backends().items() if major_of(cuda) == limit[0]}

    def newest_on(name: str) -> Version | None:
        options = [*request.options, (TORCH_BACKEND, name)]
        try:
            return Version(Version(uv_solver.one_release(torch, request.python, options, [], request).version).public)
        except NoSolution:
            return None

    with ThreadPoolExecutor(8) as pool:
        found = {name: version for name, version in zip(minors, pool.map(newest_on, minors), strict=True) if version}
    best = [name for name, version in found.items() if version == max(found.values())]
    within = [name for name in best if minors[name] <= limit]
    return max(within, key=minors.__getitem__) if within else min(best, key=minors.__getitem__, default=None)


@cache
def _cuda_backends() -> dict[str, str]:
    """Return the backends that this uv knows, with the version of CUDA of each."""
    described = processes.run([UV_PROGRAM, "help", "pip", "compile"]).stdout
    return dict(re.findall(r"- (cu\d+): +Use the PyTorch index for CUDA ([\d.]+)", described))
