"""Date a project, and choose its Pythons, by the days and the wheels of the releases that it names."""

import datetime
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol

from packaging.specifiers import SpecifierSet

from envcheck.base.names import pypi_name
from envcheck.base.python_series import MODERN_PYTHONS
from envcheck.base.values import replace
from envcheck.project.requirements import Requirement
from envcheck.search.dates import Dating
from envcheck.search.name_needs import NameNeeds

_YEAR = datetime.timedelta(365)
_MONTH = datetime.timedelta(30)

Named = tuple[Requirement, str, str]  # A line, its package's name on PyPI, and a version that it names.


class Calendar(Protocol):
    """Knows when releases came out. `solve/releases/calendar.py` has the real one."""

    def first_day(self, package: str, version: str) -> datetime.date | None: ...

    def pythons_of(self, package: str, version: str) -> Sequence[str]: ...


def day_by_names(dating: Dating, needs: NameNeeds, calendar: Calendar) -> Dating:
    """Move a date into the time in which all the names that the code uses existed."""
    for need in needs.needs:
        history = need.history
        if history.package == "python":
            continue
        for clause in history.clauses(needs.masks[history.package] & need.mask):
            turn = calendar.first_day(history.package, clause.lstrip("<>="))
            place = f"`{need.name}` at {need.file}:{need.line}"
            is_own = clause in history.clauses(need.mask)
            if turn and is_own and clause[0] == "<" and (dating.day is None or dating.day >= turn):
                dating = replace(dating, day=turn - datetime.timedelta(1), evidence=f"{place} was removed just after")
            elif turn and is_own and clause[0] == ">" and dating.day and dating.day < turn:
                dating = replace(dating, day=turn + datetime.timedelta(60), evidence=f"{place} came just before")
    return dating


def exact_pins(requirements: Iterable[Requirement]) -> Iterator[Named]:
    """Yield each line that pins one release or one series, with its name on PyPI and the version."""
    for item in requirements:
        name = item.key if item.manager == "pip" else pypi_name(item.name)
        if (pin := re.fullmatch(r"(?:==|~=)?(\d[\d.]*\d)(?:\.\*|\+\w+)?", item.version)) and name and name != "python":
            yield item, name, pin[1]


def day_by_printed(dating: Dating, calendar: Calendar) -> Dating:
    """The versions that a notebook has printed were the newest on the day after the last of them came out."""
    days = [(calendar.first_day(name, version), name, version) for name, version in dating.printed]
    dated = [(day, name, version) for day, name, version in days if day]
    if not dated:
        return dating
    day, name, version = max(dated)
    return replace(dating, day=day + datetime.timedelta(1), evidence=f"a saved output shows {name} {version}")


def day_by_pins(dating: Dating, requirements: Sequence[Requirement], calendar: Calendar) -> Dating:
    """The pins were installed together, so no earlier than the newest of them came out."""
    newest = _newest(exact_pins(requirements), calendar)
    if newest is None:
        return dating
    day, item = newest
    if dating.day and day < dating.day < day + _YEAR:
        return dating
    return replace(dating, day=day + _MONTH, evidence=f"{item.spec} at {item.file}:{item.line} is the newest pin")


def lower_limits(requirements: Iterable[Requirement]) -> Iterator[Named]:
    """Yield each line that always asks PyPI for some release or a later one, with its name and that version."""
    for item in requirements:
        if item.manager == "pip" and not item.marker:
            limits = (clause.version for clause in SpecifierSet(item.version) if clause.operator == ">=")
            yield from ((item, item.key, version) for version in limits)


def day_by_own_needs(dating: Dating, needs: Sequence[Requirement], calendar: Calendar) -> Dating:
    """What the project's own package needs cannot be relaxed, so it installs on no day before all of that came out."""
    newest = _newest(lower_limits(needs), calendar)
    if newest is None or dating.day is None:
        return dating
    day, item = newest
    if day <= dating.day:
        return dating
    evidence = f"{item.spec} at {item.file}:{item.line} could not be met much earlier"
    return replace(dating, day=day + _MONTH, evidence=evidence)


def _newest(lines: Iterable[Named], calendar: Calendar) -> tuple[datetime.date, Requirement] | None:
    """Return the line whose release came out last, after that day. None means that no release has a known day."""
    days = [(calendar.first_day(name, version), item) for item, name, version in lines]
    dated = [(day, item) for day, item in days if day]
    return max(dated, key=lambda pair: pair[0], default=None)


def pythons_for(needs: NameNeeds, calendar: Calendar) -> list[str]:
    """Return the series of Python that the code allows, and of those the ones with wheels for the most pins."""
    allowed = [
        name
        for name in needs.pythons({"python": needs.masks["python"] or needs.allowed("python")})
        if name in (*MODERN_PYTHONS, "2.7", "3.5")
    ]
    wheels = [
        calendar.pythons_of(name, version)
        for item, name, version in exact_pins(needs.requirements)
        if item.manager == "pip"
    ]
    lacking = {name: sum(bool(listed) and name not in listed for listed in wheels) for name in allowed}
    return [name for name in allowed if lacking[name] == min(lacking.values())] or ["3.6"]
