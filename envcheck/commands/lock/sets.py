"""Lock one file for several builds, with the same releases wherever that can be."""

import contextlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path

from envcheck.base.bisection import accept_most
from envcheck.base.errors import EnvcheckError, NoSolution
from envcheck.base.text import some
from envcheck.base.values import replace
from envcheck.base.versions import is_newer
from envcheck.check.lock_sets import NO_CUDA, in_order, lock_names
from envcheck.check.reasons import Reason, Why
from envcheck.commands.context import Context
from envcheck.commands.lock.options import LockOptions
from envcheck.commands.lock.solving import Solved, solve_job
from envcheck.commands.lock.starting import job_for
from envcheck.search.steering import Unavoidable
from envcheck.solve.locks.inputs import existing_lock
from envcheck.solve.locks.job import Job
from envcheck.solve.sandbox import Sandbox
from envcheck.solve.solution import Limit, Solution

Versions = Mapping[tuple[str, str], str]  # By platform and package.
_ROUNDS = 6


def jobs_of(first: Job, options: LockOptions, context: Context) -> list[Job]:
    """Return a job for each build that the flags name, or else that the lock which is there was made with."""
    builds = in_order(options.cuda or list(first.locks))
    if len(builds) < 2:
        return [replace(first, locks={})]
    usual = first.locks[in_order(list(first.locks))[0]] if first.locks else first.path.name
    names = lock_names(usual, builds)
    jobs = []
    for build, name in names.items():
        path = first.path.with_name(name)
        earlier = existing_lock(path, force=options.force) or first.earlier
        job = job_for(first.manifest, first.sources, path, earlier, replace(options, cuda=(build,)), context)
        jobs.append(replace(job, locks=names))
    return jobs


def solve_together(jobs: Sequence[Job], context: Context, sandbox: Sandbox) -> list[Solved]:
    """Solve each job. Several are first brought to the same releases, by solves that are not proved."""
    if len(jobs) == 1:
        return [solve_job(jobs[0], context, sandbox)]

    def solver_for(job: Job) -> Callable[[Sequence[Limit]], Versions]:
        @cache
        def versions_under(caps: tuple[Limit, ...]) -> Versions:
            return versions_of(_solved(replace(job, caps=caps, prove=False, command=None), context, sandbox))

        return lambda caps: versions_under(tuple(caps))

    caps = common_caps([solver_for(job) for job in jobs])
    return [_solved(replace(job, caps=own), context, sandbox) for job, own in zip(jobs, caps, strict=True)]


def _solved(job: Job, context: Context, sandbox: Sandbox) -> Solved:
    try:
        return solve_job(job, context, sandbox)
    except EnvcheckError as error:
        error.message = f"for --cuda {job.system.cuda or NO_CUDA}, {error.message}"
        raise


def versions_of(solved: Solved) -> Versions:
    return versions_in({platform: result.solution for platform, result in solved.results.items()})


def versions_in(solutions: Mapping[str, Solution]) -> Versions:
    """Return the releases of each platform's solution, without the local versions that tell builds apart."""
    pairs = ((platform, item) for platform, solution in solutions.items() for item in solution.versions.items())
    return {(platform, name): version.partition("+")[0] for platform, (name, version) in pairs if not is_cudas(name)}


def is_cudas(name: str) -> bool:
    """Return whether a package is a part of CUDA, on whose release two locks cannot agree."""
    return name.startswith(("nvidia-", "cuda-"))


def unlike(found: Iterable[Versions]) -> dict[str, list[str]]:
    """Return the packages that two locks have in different releases on one platform, with those, the oldest first."""
    releases: dict[tuple[str, str], set[str]] = defaultdict(set)
    for versions in found:
        for key, version in versions.items():
            releases[key].add(version)
    return {name: _oldest_first(group) for (_, name), group in releases.items() if len(group) > 1}


def _oldest_first(versions: set[str]) -> list[str]:
    return sorted(versions, key=lambda version: sum(is_newer(version, other, "pip") for other in versions))


def common_caps(solvers: Sequence[Callable[[Sequence[Limit]], Versions]]) -> list[list[Limit]]:
    """Return, for each lock, the caps that bring it to the others' releases. A solver raises `NoSolution`.

    Each package is capped at the oldest release that any lock has, until all agree. A cap that does not lead there is
    taken back, since it would only make a lock older.
    """
    caps: list[dict[str, Limit]] = [{} for _ in solvers]
    found = [solve([]) for solve in solvers]
    for _ in range(_ROUNDS):
        wanted = [Limit(name, f"<={versions[0]}") for name, versions in unlike(found).items()]
        before = list(found)
        for index, solve in enumerate(solvers):
            found[index] = _capped(solve, caps[index], wanted)
        if found == before:
            break
    hopeless = unlike(found)
    return [[limit for name, limit in own.items() if name not in hopeless] for own in caps]


def _capped(solve: Callable[[Sequence[Limit]], Versions], caps: dict[str, Limit], wanted: Sequence[Limit]) -> Versions:
    """Add to some caps as many more as still solve, and return the releases under them."""

    def accept(group: Sequence[Limit]) -> bool:
        with contextlib.suppress(NoSolution, Unavoidable):
            solve(list((caps | {limit.name: limit for limit in group}).values()))
            caps.update({limit.name: limit for limit in group})
            return True
        return False

    accept_most(wanted, accept, lambda _limit: None)
    return solve(list(caps.values()))


def other_releases(found: Iterable[Versions]) -> list[Reason]:
    """Return the warning for the packages whose releases are not the same in all the locks, if there are any."""
    names = [f"{name} ({' and '.join(versions)})" for name, versions in unlike(found).items()]
    return [Reason(Why.OTHER_RELEASES, facts={"names": some(names, 8)})] if names else []


def left_over(first: Job, jobs: Sequence[Job]) -> list[Path]:
    """Return the locks of an earlier set that the new one has no use for."""
    paths = [first.path.with_name(name) for name in first.locks.values()]
    return [path for path in paths if path.is_file() and path not in [job.path for job in jobs]]
