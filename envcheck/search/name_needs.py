"""Which series of each package, and which Pythons, have the names that a project's code uses."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce

from msgspec import Struct
from packaging.specifiers import SpecifierSet

from envcheck.base.names import family, pypi_name
from envcheck.base.platforms import series
from envcheck.base.python_series import BACKPORTS
from envcheck.base.usage import FileUsage, Usage
from envcheck.base.values import replace
from envcheck.base.versions import conda_allows
from envcheck.check.history import Cause, Histories, History, Mask, Series
from envcheck.check.reasons import Reason, Why
from envcheck.project.requirements import Requirement

Masks = dict[str, Mask]  # By package; `python` is one.


class Need(Struct, frozen=True):
    """A name that only some series have, and where it is used."""

    history: History
    name: str
    mask: Mask
    file: str
    line: int

    def reason(self, version: str) -> Reason:
        """Return why a version will not do."""
        boundary, direction = self.history.boundary(self.mask, version) or (None, "older")
        kind = "syntax"
        if self.name:
            kind = f"{'removed' if direction == 'older' else 'new'}-name"
        cause = Cause(kind, self.history.package, self.name or "the syntax of this file", boundary, direction)
        return Reason(
            Why.UNAVAILABLE,
            self.history.package,
            {"version": version},
            file=self.file,
            line=self.line,
            cause=cause,
            subject=self.name,
        )


@dataclass
class NameNeeds:
    """The needs of a project's files that can all be met within its bounds, and the lines that cannot."""

    histories: Histories
    requirements: Sequence[Requirement]
    fixed_python: str | None  # The target's, for a project of PyPI packages only.
    masks: Masks = field(default_factory=dict)
    needs: list[Need] = field(default_factory=list)
    set_aside: list[Reason] = field(default_factory=list)
    _allowed: Masks = field(default_factory=dict, init=False)

    def gather(
        self,
        usage: Usage,
        is_side_code: Callable[[str], bool],
        has_solution: Callable[["NameNeeds"], bool] = lambda needs: True,
    ) -> None:
        """Take the files one by one, those that suit the newest releases first, so that a stale one cannot win.

        `has_solution` is asked whenever a file narrows the choice, since the history does not know what fits together.
        """
        files = {
            file: list(self._needs_in(file, found, usage))
            for file, found in usage.files.items()
            if found.names and not is_side_code(file)
        }
        python_3 = [file for file in files if usage.files[file].python_3]
        self.masks["python"] = self.allowed("python")

        def newest_first(file: str) -> tuple[str, bool]:
            return self._last_working_day(files[file]), file in python_3

        for file in sorted(files, key=newest_first, reverse=True):
            needs = files[file]
            merged = dict(self.masks)
            for need in needs:
                package = need.history.package
                merged[package] = merged.get(package, self.allowed(package)) & need.mask
            can_be_met = all(merged.values()) and bool(self.pythons(merged))
            if can_be_met and merged != self.masks:
                can_be_met = has_solution(replace(self, masks=merged, needs=self.needs + needs))
            if can_be_met:
                self.masks, self.needs = merged, self.needs + needs
            else:
                stale_files = {file, *(item.file for item in self.set_aside)}
                self.set_aside += self._unmet(needs, merged, is_aside=2 * len(stale_files) <= len(files))

    def _last_working_day(self, needs: Sequence[Need]) -> str:
        """Return the date of the last series that meets the most outdated of some needs."""
        dates = ["9999"]
        for need in needs:
            history = need.history
            if not need.mask & history.bit(history.series[-1].version):
                fitting = history.among(need.mask & self.allowed(history.package))
                dates.append(max((item.date for item in fitting), default=""))
        return min(dates)

    def allowed(self, package: str) -> Mask:
        """Return the series that the project's own lines leave open. All of them, if it pins one that is not known."""
        if package not in self._allowed:
            self._allowed[package] = self._left_open(package)
        return self._allowed[package]

    def _left_open(self, package: str) -> Mask:
        history = self.histories.of_package(package)
        if history is None:
            return 0
        if package == "python" and self.fixed_python:
            return history.bit(self.fixed_python)
        lines = [item for item in self.requirements if item.version and _package_of(item) == package]
        return history.where(lambda found: _is_open(found, lines)) or history.every

    def pythons(self, masks: Mapping[str, Mask]) -> list[str]:
        """Return the series of Python on which each package has a wheel within its mask, the oldest first."""
        python = self.histories.of_package("python")
        found = [item.series for item in python.among(masks["python"])] if python else []
        for package, mask in masks.items():
            history = self.histories.of_package(package)
            is_conda = any(item.manager == "conda" and pypi_name(item.name) == package for item in self.requirements)
            if history and package != "python" and mask != self.allowed(package) and not is_conda:
                found = [
                    name
                    for name in found
                    if any(not item.pythons or name in item.pythons for item in history.among(mask))
                ]
        return found

    def _needs_in(self, file: str, found: FileUsage, usage: Usage) -> Iterator[Need]:
        for name, lines in (*found.names.items(), *found.keywords.items()):
            history = self.histories.of_name(name)
            # What was only read sets no limit ahead of a trial, which then confirms it.
            if name.partition("(")[0] not in usage.names or history is None or history.is_read:
                continue
            # A module of the project may be meant, through `sys.path`, unless a package of that name is declared.
            may_be_own = name.partition(".")[0] in usage.local and history.package not in self._declared
            if may_be_own or self._is_backported(name, history):
                continue
            # A keyword that came and went with its function adds nothing.
            usual = history.having(name.partition("(")[0]) if "(" in name else history.every
            if (mask := history.having(name)) != usual:
                yield Need(history, name, mask, file, lines[0])
        python = self.histories.of_package("python")
        if python and (found.python_2 or found.python_3):
            yield Need(python, "", 1 if found.python_2 else python.every - 1, file, 1)

    @cached_property
    def _declared(self) -> set[str]:
        return set(map(_package_of, self.requirements))

    def _is_backported(self, name: str, history: History) -> bool:
        """A declared package may bring a module of the standard library to a Python that lacks it."""
        root = name.partition(".")[0]
        provider = BACKPORTS.get(root, root)
        return history.package == "python" and any(
            item.key in (provider, f"standard-{root}", f"legacy-{root}") for item in self.requirements
        )

    def _unmet(self, needs: list[Need], merged: Masks, *, is_aside: bool) -> Iterator[Reason]:
        """Yield the lines of a file that cannot run. Where another Python is all that it takes, they say which."""
        python = self.histories.of_package("python")
        assert python is not None
        any_python = reduce(int.__and__, (need.mask for need in needs if need.history is python), python.every)
        others = []
        if all(mask for name, mask in merged.items() if name != "python"):
            others = self.pythons(merged | {"python": any_python})
        is_bound = not self.pythons(merged | {"python": any_python & self.allowed("python")})
        for need in needs:
            package = need.history.package
            newest = need.history.among(self.masks.get(package) or self.allowed(package))[-1]
            if not need.mask & need.history.bit(newest.version):
                reason = replace(
                    need.reason(series(newest.version) if package == "python" else newest.version), is_aside=True
                )
                if others and is_bound:
                    reason = replace(reason, why=Why.NEEDS_PYTHON, facts={"python": others[-1]}, is_aside=is_aside)
                yield reason


def _package_of(requirement: Requirement) -> str:
    """Return the catalogue's name for the package of a conda or pip line."""
    if requirement.manager == "pip" or requirement.key == "python":
        return family(requirement.key)
    return family(pypi_name(requirement.name) or "")


def _is_open(found: Series, lines: Sequence[Requirement]) -> bool:
    """Return whether some release of a series meets all the lines."""
    pip_lines = SpecifierSet(",".join(item.version for item in lines if item.manager == "pip"))
    if pip_lines.is_disjoint(SpecifierSet(f"=={found.series}.*")):
        return False
    # conda's specs are no ranges of `packaging`, so single releases are asked about.
    versions = (found.version, *(f"{found.series}.{patch}" for patch in range(30)))
    specs = [item.version for item in lines if item.manager == "conda"]
    return any(all(conda_allows(spec, version) for spec in specs) for version in versions)
