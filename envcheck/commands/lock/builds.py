"""What `envcheck lock` has to say of the builds that it has found."""

import re
from collections.abc import Iterator, Sequence

from envcheck.base.errors import CouldNotTell, EnvcheckError
from envcheck.base.names import family, needed_name, pypi_name
from envcheck.base.values import replace
from envcheck.base.versions import is_newer
from envcheck.check.builds import CPU, build_in, local_build, names_its_libraries
from envcheck.check.drift.staleness import as_inventory
from envcheck.check.reasons import Reason, Why
from envcheck.check.verdict.builds import build_reasons
from envcheck.project.locks import Change
from envcheck.project.requirements import Requirement
from envcheck.search.session import Session
from envcheck.solve.fitting import builds_in
from envcheck.solve.pypi.metadata import stated
from envcheck.solve.resolver import Resolver
from envcheck.solve.solution import Held, Solution, SolveRequest

_OTHER_INDEX = "add an index that has one, or set `UV_TORCH_BACKEND=auto`, with which uv asks PyTorch's own"


def build_cautions(solution: Solution, resolver: Resolver) -> Iterator[Reason]:
    """Yield a reason for each build that does not fit another, or is not of the kind that was asked for."""
    own = [item for item in solution.packages if item.files and names_its_libraries(item.key)]
    needs = dict(
        zip(
            own, stated("Requires-Dist", [item.files[0] for item in own], resolver.options, resolver.cache), strict=True
        )
    )
    packages = [replace(item, depends=tuple(needs[item])) if item in needs else item for item in solution.packages]
    yield from build_reasons(as_inventory(packages, resolver.platform, solution.python or "3"), None)

    wish = resolver.system.wish_on(resolver.platform)
    for item in builds_in(solution.packages, resolver.platform).values():
        if wish is None or item.build.serves(wish) or item.loads_torch:
            continue
        detail = f"{item} is built for {item.build.words}, though the lock is for {wish.words}"
        advice = f"the requirements allow no other build of {item.conda or item.name}"
        if item.name == "torch" and not (item.conda or item.is_stated):
            advice = f"PyPI has no other build: {_OTHER_INDEX}"
        elif item.name == "jaxlib" and not item.conda and item.build == CPU:
            advice = f"ask for its plugin, as in `jax[cuda{(wish.cuda or '12').partition('.')[0]}]`"
        yield Reason(Why.NOT_THE_BUILD, item.name, {"detail": detail, "advice": advice}, is_aside=True)


def cost_of_driver(
    session: Session, resolver: Resolver, wanted: Sequence[Requirement], solution: Solution
) -> list[Held]:
    """Return torch, if PyPI has a later release of it that only a newer driver can run."""
    torch = builds_in(solution.packages, resolver.platform).get("torch")
    is_kept = any(item.key == "torch" and not resolver.is_updated(item) for item in resolver.keep)
    if torch is None or torch.is_stated or is_kept or not resolver.system.cuda:
        return []
    try:
        free = session.solve(SolveRequest(tuple(wanted), with_any_driver=True)).versions.get("torch", "")
    except (EnvcheckError, CouldNotTell):  # This is only for a remark.
        return []
    if not is_newer(free, torch.version, "pip"):
        return []
    return [Held("torch", free, torch.version, Reason(Why.NEWER_DRIVER, facts={"cuda": resolver.system.cuda}))]


def with_changed_builds(changes: Sequence[Change], solution: Solution, platform: str) -> list[Change]:
    """Return what `--relax` has changed, saying so where a line that named a build now has another."""
    builds = builds_in(solution.packages, platform)
    told = []
    for change in changes:
        name = needed_name(change.before.rpartition("::")[2])
        before = local_build(change.before) if change.manager == "pip" else build_in(change.before.partition(" ")[2])
        after = builds.get(family(pypi_name(name) or name))
        why = change.why.partition("; the build changes")[0]
        if before and after and not after.build.fits(before):
            why += f"; the build changes from {before.words} to {after.build.words}"
        elif before and change.manager == "pip" and "+" not in (change.after or ""):
            why += f"; the build changes from {before.words} to that of an index without such builds"
        told.append(replace(change, why=why))
    return told


def missing_index(error: EnvcheckError, wanted: Sequence[Requirement]) -> None:
    """Where a pin with a local version was not found, say that it takes another index."""
    absent = re.search(r"no version of (([\w.-]+)==[\w.]+\+([\w.]+\w))", error.detail or "")
    if not (absent and local_build(absent[1])):
        return
    pin, name, label = absent.groups()
    error.message = f"none of the indexes has {pin}: a +{label} build comes from its makers' own index"
    for item in wanted:
        if (item.manager, item.key) == ("pip", name):
            error.file, error.line = item.file, item.line
    backend = f", or set `UV_TORCH_BACKEND={label}`" if name.startswith("torch") else ""
    error.hint = f"add that with `--extra-index-url` or `--find-links`{backend}; `envcheck lock --relax` takes another"
