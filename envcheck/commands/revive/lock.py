"""Make the lock of a revival, and find a place for it where it replaces nothing that would be missed."""

from pathlib import Path

from envcheck.base.errors import EnvcheckError
from envcheck.base.files import shown
from envcheck.base.machine import this_platform
from envcheck.base.platforms import markers_for, series
from envcheck.base.values import replace
from envcheck.check.declared import lock_places, main_source
from envcheck.check.drift.locked import applicable
from envcheck.commands.lock.platform import Locked
from envcheck.commands.lock.solving import lock_of
from envcheck.commands.revive.goal import is_of_a_failed_revival
from envcheck.project.formats.documents import read_lock
from envcheck.project.locks import Lock
from envcheck.search.oracles.proof import Proof
from envcheck.solve.locks.job import Job
from envcheck.solve.solution import Solution


def revived_lock(job: Job, locked: Locked, as_of: str | None, *, is_proved: bool) -> tuple[Lock, Path]:
    """Return the lock and its path. It has the other platforms of the lock that it replaces."""
    source = main_source(job.sources) if job.sources else job.path.with_name("revived")
    for path in dict.fromkeys([job.path, *lock_places(source, job.manifest)[:2]]):
        if not path.exists() or not path.read_bytes().strip():
            return lock_of(replace(job, path=path), {this_platform(): locked}, as_of), path
        earlier = read_lock(path)
        if _may_replace(earlier, locked, is_proved=is_proved):
            return _with_other_platforms(replace(job, path=path), earlier, locked, as_of), path
    hint = "move it away, and run this again"
    raise EnvcheckError("the revival's lock would replace this one", file=shown(path), hint=hint)


def _may_replace(earlier: Lock, locked: Locked, *, is_proved: bool) -> bool:
    """Another tool's lock is never replaced. Nor is one whose other platforms are for another Python."""
    if earlier.provenance is None or not (is_proved or is_of_a_failed_revival(earlier)):
        return False
    has_others = set(earlier.provenance.inputs) - {this_platform()}
    return not has_others or earlier.conda or earlier.provenance.python == series(locked.solution.python)


def _with_other_platforms(job: Job, earlier: Lock, locked: Locked, as_of: str | None) -> Lock:
    before = earlier.provenance
    assert before is not None
    results = {this_platform(): locked}
    for platform in sorted(set(before.inputs) - {this_platform()}):
        packages = applicable(earlier, platform, markers_for(platform, locked.solution.python))
        solution = Solution(tuple(replace(item, platform=platform) for item in packages), locked.solution.python)
        changes = [change for change in before.relaxed if change.platform == platform]
        results[platform] = Locked(solution, Proof(before.proof.get(platform, {})), changes)
    lock = lock_of(job, results, as_of)
    now = lock.provenance
    assert now is not None
    inputs = before.inputs | {this_platform(): now.inputs[this_platform()]}  # The others are as stale as they were.
    provides = {name: item for name, item in before.provides.items() if name != this_platform()} | now.provides
    return replace(lock, provenance=replace(now, inputs=inputs, provides=provides))
