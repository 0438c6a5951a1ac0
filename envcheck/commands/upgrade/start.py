"""What an upgrade starts from, and what it may move."""

import datetime
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct

from envcheck.base.errors import EnvcheckError
from envcheck.base.machine import this_platform
from envcheck.base.names import canonical
from envcheck.base.platforms import series
from envcheck.base.python_series import MODERN_PYTHONS
from envcheck.base.reading import read_text
from envcheck.base.text import suggestion
from envcheck.base.values import replace
from envcheck.base.versions import is_newer, pip_allows
from envcheck.check.declared import staleness
from envcheck.check.drift.requirements import Checker
from envcheck.check.drift.staleness import for_platform
from envcheck.commands.revive.release_days import Calendar, day_by_pins, pythons_for
from envcheck.commands.upgrade.holding_back import name_of
from envcheck.project.formats.pins import is_pin, unpinned
from envcheck.project.formats.relaxed import added_lines, with_changes
from envcheck.project.requirements import Requirement
from envcheck.project.target.installed import Inventory
from envcheck.search.dates import Dating, end_of_day, python_on
from envcheck.search.moving import Key, line_for, packages_by_key
from envcheck.search.name_needs import NameNeeds
from envcheck.search.session import Session
from envcheck.solve.candidates import Candidate
from envcheck.solve.locks.job import Job
from envcheck.solve.solution import Solution, SolveRequest
from envcheck.solve.supply import Supply


class Reference(Struct, frozen=True):
    """The stack whose results must be kept, and the candidate that gives them."""

    stack: Solution
    candidate: Candidate
    supply: Supply  # The indexes and the Python that it brings along.


def declared_lines(job: Job, platform: str) -> list[Requirement]:
    """Return the project's lines as its lock has taken them. What a revival has added is without its limit."""
    changes = job.before.relaxed
    added = (replace(item, version="") for item in added_lines(changes, platform, job.path.parent))
    return [*for_platform(with_changes(job.manifest.requirements, changes, platform), platform), *added]


def wanted_lines(job: Job, reference: Solution, platform: str) -> tuple[Requirement, ...]:
    """Return the lines that the new stack must meet. A lock that has no sources stands for its packages."""
    lines = [unpinned(item) for item in declared_lines(job, platform)]
    return tuple(lines or (line_for(item, "") for item in reference.packages))


def is_the_projects(inventory: Inventory, job: Job) -> bool:
    """Return whether an environment has all that the project's files ask for."""
    checker = Checker(inventory)
    return all(checker.check(item).status != "drifted" for item in declared_lines(job, this_platform()))


def in_other_versions(inventory: Inventory, job: Job) -> list[str]:
    """Return the packages that an environment has, though not as the project's files ask."""
    checker = Checker(inventory)
    lines = declared_lines(job, this_platform())
    return [item.name for item in lines if checker.check(item).status == "drifted" and checker.distribution(item)]


def meets_the_files(locked: Solution, job: Job) -> bool:
    """Return whether a lock's stack has all that the project's files ask for now."""
    if job.earlier is None or not job.sources:
        return True
    stale = staleness(job.manifest, job.earlier, [this_platform()], locked.python)
    return stale is None or not stale.parts


def other_releases(stack: Solution, other: Solution) -> list[str]:
    """Return the packages that two stacks both have, in different versions."""
    ours, theirs = (item.versions | {"python": series(item.python)} for item in (stack, other))
    shared = (ours.keys() & theirs.keys()) - {"pip", "setuptools", "wheel"}
    return [name for name in shared if pip_allows(f"=={theirs[name]}", ours[name]) is False]


def by_pins(job: Job, session: Session, calendar: Calendar, python: str | None) -> Solution:
    """Return the stack of the exact pins. What they leave open is as it was when the newest of them came out."""
    lines = declared_lines(job, this_platform())
    if not any(map(is_pin, lines)):
        raise EnvcheckError(
            "there is nothing to upgrade from: no lock and no environment that fits the project, and no exact pin",
            hint="name the environment that gives the right results with --prefix, or run `envcheck revive`",
        )
    today = datetime.date.today()
    day = min(day_by_pins(Dating(), lines, calendar).day or today, today)
    if not (job.manifest.conda or python):
        needs = NameNeeds(job.case.histories, lines, None)
        needs.masks["python"] = needs.allowed("python")
        possible = pythons_for(needs, calendar)
        python = next((name for name in possible[::-1] if not is_newer(name, python_on(day), "pip")), possible[0])
    request = SolveRequest(tuple(lines), python=None if job.manifest.conda else python, keep=())
    if day < today and (stack := session.solution(replace(request, day=end_of_day(day)))):
        return stack
    return session.solve(request)


def python_file(job: Job) -> tuple[Path, str] | None:
    """Return the `.python-version` of a project of PyPI packages, and the version in it."""
    path = job.case.project.find([".python-version"])
    if path is None or job.manifest.conda:
        return None
    match = re.search(r"(?m)^\s*(\d+\.\d+(\.\d+)?)\s*$", read_text(path))
    if match is None:  # pyenv also takes `system`, or the name of an environment.
        return None
    return path, match[1]


def pythons_to_try(job: Job, reference: Solution) -> list[str]:
    """Return the series that a stack of PyPI packages may have. A Python that the user has brought stays."""
    own = series(reference.python)
    was_revived = any("ran" in proof for proof in job.before.proof.values())
    if not (python_file(job) or was_revived or not job.sources):
        return [own]
    later = [name for name in MODERN_PYTHONS if is_newer(name, own, "pip")]
    return [own, *(name for name in later if pip_allows(job.manifest.requires_python or "", f"{name}.0"))]


def fixed_keys(reference: Solution, keep: Sequence[str], only: Sequence[str]) -> list[Key]:
    """Return the packages that `--keep` and `--only` hold."""
    keys = list(packages_by_key(reference))
    kept, moving = list(_keys_named(keep, keys, "--keep")), list(_keys_named(only, keys, "--only"))
    return [key for key in keys if key in kept or (only and key not in moving)]


def _keys_named(names: Sequence[str], keys: Sequence[Key], flag: str) -> Iterator[Key]:
    for name in names:
        found = [key for key in keys if canonical(name) in (canonical(key[1]), name_of(key))]
        if not found:
            hint = suggestion(name, [key[1] for key in keys]) or "check its name in the lock"
            raise EnvcheckError(f"{flag} {name}: the stack has no such package", hint=hint)
        yield from found
