"""Find the releases that a package should move to: out of one fault, into no other, and within every bound."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property
from itertools import groupby

from msgspec import Struct
from packaging.version import InvalidVersion, Version

from envcheck.base.faults import Fault, Stack
from envcheck.base.names import family, needed_name, pypi_name
from envcheck.base.platforms import is_before
from envcheck.base.versions import conda_allows, pip_allows
from envcheck.check.catalog.ranges import matching_range, within
from envcheck.check.drift.dependencies import needs_on
from envcheck.check.reasons import Move
from envcheck.check.verdict.severity import Policy
from envcheck.project.requirements import Requirement
from envcheck.project.target.installed import Inventory

_LAST = 999  # Stands for the last release of a series, whose number is not known offline.


class Mover(Struct, frozen=True, dict=True):
    """An environment, and all that limits the versions in it."""

    inventory: Inventory
    bounds: Sequence[Requirement]
    faults: Collection[Fault]
    policy: Policy

    def out_of(self, fault: Fault) -> Move | None:
        """Return the way out of a fault. None if every release in reach has it, or has another that matters here."""
        name = family(needed_name(fault.fix or ""))
        fix = (fault.fix or "")[len(needed_name(fault.fix or "")) :]
        installed = _version(self.inventory.stack.versions.get(name, ""))
        if installed is None:
            return None if not name else Move(name, fix)
        before = installed.major, installed.minor - 1
        floor = Version(f"{before[0]}.{before[1]}" if installed.minor else f"{max(0, installed.major - 1)}.{_LAST}")

        def mends(version: Version) -> bool:
            is_back = floor <= version < installed and bool(fault.first_affected) and name == fault.package
            return within(str(version), fix) or (is_back and not self._has(fault, name, version))

        return self.into(name, mends, fix, leaving=fault)

    def into(self, name: str, mends: Callable[[Version], bool], hint: str, leaving: Fault | None = None) -> Move | None:
        """Return the move to releases for which `mends` holds. Those in the specifier `hint` come first."""
        limits = [item for item in self.bounds if item.version and _name_of(item) == name]
        limits += needs_on(self.inventory, name)
        installed = _version(self.inventory.stack.versions.get(name, "")) or Version("0")
        feared = [item for item in self.faults if item is leaving or item.id in self._mattering]
        ranges = (dict(span.terms).get(name, "") for item in feared for span in item.affected)
        points = _points([hint, str(installed), *ranges, *(item.version for item in limits)])
        new = [item for item in feared if item is leaving or not self._has(item, name, installed)]
        for held in (limits, []):
            for avoided in (feared, new):

                def is_good(version: Version) -> bool:
                    is_clean = not any(self._has(item, name, version) for item in avoided)  # noqa: B023
                    is_allowed = all(_allows(item, version) for item in held)  # noqa: B023
                    return mends(version) and is_allowed and is_clean and self._suits_python(name, installed, version)

                runs = [list(run) for good, run in groupby(points, is_good) if good]
                # The entry's own fix comes first, and then the nearest to what is installed.
                runs.sort(
                    key=lambda run: (
                        not within(str(run[-1]), hint),
                        abs(points.index(run[0]) - _place(points, installed)),
                    )
                )
                if runs:
                    return self._move(name, runs[0], points, limits, is_held=held is limits)
        return None

    def _move(
        self, name: str, run: list[Version], points: list[Version], limits: list[Requirement], *, is_held: bool
    ) -> Move:
        after = points[points.index(run[-1]) + 1 :]
        start = next((point for point in run if _LAST not in point.release), None)
        is_forward = run[0] > (_version(self.inventory.stack.versions.get(name, "")) or Version("0"))
        clauses = [f">={start}"] if start and is_forward else []
        if after:
            clauses.append(f"<={run[-1]}" if _LAST in after[0].release else f"<{after[0]}")
        blocked_by = () if is_held else tuple(item for item in limits if not _allows(item, run[0]))
        newest = not any(all(_allows(item, point) for item in limits) for point in after)
        return Move(name, ",".join(clauses), newest, blocked_by)

    @cached_property
    def _mattering(self) -> frozenset[str]:
        """The ids of the faults that this project would hear of."""
        return frozenset(fault.id for fault in self.faults if self._matters(fault))

    @cached_property
    def _fixes_for_newer_pythons(self) -> frozenset[str]:
        python = self.inventory.target.version
        return frozenset(
            item.fix or "" for item in self.faults if item.fix_python and is_before(python, item.fix_python)
        )

    def _matters(self, fault: Fault) -> bool:
        reaches = fault.reach == "everyone" or self.policy.usage.touches(fault)
        return reaches and (fault.confirmed or fault.own) and self.policy.of_fault(fault)[0].severity != "note"

    def _has(self, fault: Fault, name: str, version: Version) -> bool:
        stack = self.inventory.stack
        return matching_range(fault, Stack(stack.versions | {name: str(version)}, stack.from_conda), None) is not None

    def _suits_python(self, name: str, installed: Version, version: Version) -> bool:
        """The catalogue knows which Python some releases need."""
        for fix in self._fixes_for_newer_pythons:
            first = fix.partition(f"{name}>=")[2].partition(",")[0]
            if first and (needing := _version(first)) and installed < needing <= version:
                return False
        return True


def _name_of(requirement: Requirement) -> str:
    return family(requirement.key if requirement.manager == "pip" else pypi_name(requirement.name) or "")


def _allows(limit: Requirement, version: Version) -> bool:
    return (conda_allows if limit.manager == "conda" else pip_allows)(limit.version, str(version)) is not False


def _version(text: str) -> Version | None:
    try:
        return Version(Version(text).base_version)
    except InvalidVersion:
        return None


def _place(points: list[Version], version: Version) -> int:
    return sum(point < version for point in points)


def _points(specifiers: Sequence[str]) -> list[Version]:
    """Return the versions at which any of the specifiers may change its answer, and their neighbours."""

    def around(operator: str, version: Version, is_series: bool) -> Iterator[str]:
        major, minor, micro = version.major, version.minor, version.micro
        yield str(version)
        if micro or minor or major:
            if micro:
                yield f"{major}.{minor}.{micro - 1}"
            else:
                if minor:
                    yield f"{major}.{minor - 1}.{_LAST}"
                else:
                    yield f"{major - 1}.{_LAST}"
        if is_series or operator == "~=":
            yield from (f"{major}.{minor}.{_LAST}", f"{major}.{minor + 1}", f"{major}.{_LAST}", f"{major + 1}.0")
        elif operator in ("<=", "==", "!=", ">"):
            yield f"{major}.{minor}.{micro + 1}"

    clauses = re.findall(r"([<>=!~]*)\s*(\d+(?:\.\d+)*)(\.?\*)?", ",".join(specifiers))
    return sorted(
        {Version(text) for sign, number, star in clauses for text in around(sign, Version(number), bool(star))}
    )
