"""Change requirements that no longer solve, as little as possible."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Protocol

from rattler import RepoDataRecord, Version

from envcheck.base.bisection import accept_most
from envcheck.base.errors import GaveUp, GitFailed, NoSolution
from envcheck.base.names import needed_name
from envcheck.base.text import some, without_secrets
from envcheck.base.usage import Usage
from envcheck.base.values import replace
from envcheck.base.versions import build_allows, conda_allows
from envcheck.check.drift.sources import same_channel
from envcheck.project.formats.relaxed import TO_PIP, changed_to
from envcheck.project.locks import Change
from envcheck.project.requirements import Requirement
from envcheck.search.budget import Budget
from envcheck.search.relaxing.misnamed import Mended, of_name
from envcheck.search.relaxing.other_channels import (
    equivalents,
    is_export,
    may_be_imported,
    of_absent_package,
    spare_lines,
)
from envcheck.search.session import Session
from envcheck.solve.solution import SolveRequest

MAX_VERSIONS_TRIED = 30
SEARCH_LIMIT = 120
_OTHER_SYSTEMS = ("linux-64", "osx-64", "win-64")
_FOR_ANOTHER_SYSTEM = "it is for another operating system"
_NEAREST = "the nearest version that solves"
# Packages of one system that a channel may not list for any, and pip's, which no index marks.
_ONLY_ON = {
    "win": re.compile(
        r"vc\d*(_runtime)?|vs\d+_\w+|m2(w64)?-.*|msys2-.*|icc_rt|ucrt|py(pi)?win32|pywinpty|py2exe|pyreadline3?"
        r"|win(certstore|_inet_pton|_unicode_console|pty|dows-curses)|(console|powershell)_shortcut"
    ),
    "osx": re.compile(r"appnope|appscript|py2app|python\.app|pyobjc.*|tensorflow-(macos|metal)"),
    "linux": re.compile(r"lib(gcc|stdcxx|gfortran)-ng|_libgcc_mutex|ld_impl_linux-.*|nvidia-.*-cu\d+|triton"),
}

Lines = dict[Requirement, Requirement]  # Each line as it was written, and as it is being tried.
Records = dict[str, list[RepoDataRecord]]


class Lookups(Protocol):
    """What the channels and the index have. `search/relaxing/lookups.py` has the real one."""

    @property
    def channel_names(self) -> Sequence[str]: ...

    def conda_records(self, names: Iterable[str], platforms: Sequence[str]) -> Records: ...

    def mended_pip_lines(self, lines: Sequence[Requirement], python: str) -> list[Mended | None]: ...


@dataclass
class Relaxer:
    """Changes the requirements for one platform, and keeps the list of changes."""

    session: Session
    lookups: Lookups
    platform: str
    usage: Usage
    python: str = ""  # The target's, for a project of PyPI packages only.
    base: SolveRequest = field(default_factory=lambda: SolveRequest(()))  # Has the day and the Python to solve for.
    _changes: dict[Requirement, tuple[Requirement | None, str]] = field(default_factory=dict)
    _budget: Budget = field(default_factory=lambda: Budget(seconds=SEARCH_LIMIT))

    def run(self, requirements: Sequence[Requirement]) -> list[Change]:
        """Return the changes under which the requirements solve."""
        for item in requirements:
            self._mend_spelling(item)
        conda = [item for item in requirements if item.manager == "conda" and not item.name.startswith("__")]
        if conda and not self._solves(conda, conda_only=True):
            self._relax_conda(conda)
        self._mend_pip_lines(self._current(requirements))
        self._relax_pip(self._current(requirements))
        return [self._described(item) for item in requirements if item in self._changes]

    def _described(self, item: Requirement) -> Change:
        now, why = self._changes[item]
        after = None
        if now:
            after = without_secrets(now.spec if now.manager == item.manager else TO_PIP + now.spec)
        return Change(self.platform, item.manager, item.identity, after, why)

    def _request(self, lines: Iterable[Requirement], conda_only: bool) -> SolveRequest:
        return replace(self.base, requirements=tuple(lines), conda_only=conda_only, keep=())

    def _solves(self, lines: Iterable[Requirement], *, conda_only: bool) -> bool:
        try:
            return self.session.solution(self._request(lines, conda_only)) is not None
        except GitFailed:
            return False

    def _change(self, requirement: Requirement, spec: str | None, why: str) -> None:
        """Give a line a new form, or with none leave it out."""
        now = self._current([requirement]).get(requirement, requirement)
        self._changes[requirement] = (changed_to(now, spec) if spec else None, why)

    def _current(self, requirements: Iterable[Requirement]) -> Lines:
        """Return the lines as they have been changed so far, less those that were left out."""
        changed = ((item, self._changes.get(item, (item, ""))[0]) for item in requirements)
        return {item: now for item, now in changed if now}

    def _is_foreign(self, requirement: Requirement) -> bool:
        patterns = (pattern for system, pattern in _ONLY_ON.items() if not self.platform.startswith(system))
        return any(pattern.fullmatch(requirement.key) for pattern in patterns)

    def _mend_spelling(self, item: Requirement) -> None:
        """Mend what can be told from a line's own words."""
        if item.source and item.source.url.startswith("git+git://github.com/"):
            source = replace(item.source, url=item.source.url.replace("git+git://", "git+https://"))
            self._change(item, replace(item, source=source).pip_words()[0], "GitHub has turned off git://")
        elif item.manager == "pip" and not item.marker and self._is_foreign(item):
            self._change(item, None, _FOR_ANOTHER_SYSTEM)
        elif mended := of_name(item):
            self._change(item, *mended)

    def _mend_pip_lines(self, current: Lines) -> None:
        """Mend what the index can tell of each line alone, which spares the search a build of each old release."""
        lines = {item: now for item, now in current.items() if now.manager == "pip" and now.key != "python"}
        if not lines:
            return
        python = self.python
        if not python:
            others = [now for item, now in current.items() if item not in lines]
            any_pip_line = replace(next(iter(lines.values())), version="")  # It brings pip, and so a Python.
            python = self.session.solve(self._request([*others, any_pip_line], conda_only=True)).python
        for item, mended in zip(lines, self.lookups.mended_pip_lines(list(lines.values()), python), strict=True):
            if mended:
                self._change(item, *mended)

    def _relax_conda(self, wanted: list[Requirement]) -> None:
        records = self.lookups.conda_records({item.key for item in wanted}, [self.platform])
        exported = is_export(wanted)
        self._replace_absent([item for item in wanted if not records[item.key]], exported=exported)
        self._replace_too_new(wanted, records)
        renamed = {item: now for item, now in self._current(wanted).items() if now != item and now.manager == "conda"}
        wanted = [item for item in wanted if item not in self._changes]
        for item in wanted:
            self._fit_to_records(item, records[item.key])

        unpinned = renamed | {item: changed_to(item, item.name) for item in self._current(wanted)}
        unpinned = self._solvable(unpinned, exported=exported)
        needed_by = Counter(name for item in unpinned for name in _needs(records[item.key]))
        pins = [item for item in unpinned if item not in renamed and (item.version or item.build or item.channel)]
        pins.sort(key=lambda item: (item.key != "python", -needed_by[item.key], item.key))
        self._put_back(pins, unpinned, lambda item: _conda_candidates(item, records[item.key]), conda_only=True)

    def _replace_absent(self, absent: Sequence[Requirement], *, exported: bool) -> None:
        """Deal with the packages that the channels lack on this platform, or raise an error."""
        names = {item.key for item in absent if not self._is_foreign(item)}
        elsewhere = self.lookups.conda_records(names, _OTHER_SYSTEMS) if names else {}
        stand_ins = self.lookups.conda_records(equivalents(names), [self.platform])
        available = [name for name, found in stand_ins.items() if found]
        unknown = []
        for item in absent:
            if item.key not in names or elsewhere[item.key]:
                self._change(item, None, _FOR_ANOTHER_SYSTEM)
            elif mended := of_absent_package(item, available, self.usage, exported=exported):
                self._change(item, *mended)
            else:
                unknown.append(item)
        if unknown:
            channels = ", ".join(self.lookups.channel_names)
            raise NoSolution(
                f"{channels} has no {some((item.name for item in unknown), 8)}, at any version",
                file=unknown[0].file,
                line=unknown[0].line,
                hint="add the channel that has it with -c, move it under `- pip:`, or remove the line",
            )

    def _replace_too_new(self, wanted: Sequence[Requirement], records: Records) -> None:
        """A package that came to the channels after the day to solve for is, on that day, one that they lack."""
        for item in wanted:
            times = [record.timestamp for record in records[item.key]]
            day = self.base.day
            if day is None or not times or item.key == "python" or not all(time and time > day for time in times):
                continue
            if mended := of_absent_package(item, (), self.usage, exported=True):
                self._change(item, *mended)

    def _fit_to_records(self, item: Requirement, records: list[RepoDataRecord]) -> None:
        """Change a line that asks for a version, a build or a channel that is not to be had."""
        fitting = [record for record in records if conda_allows(item.version, str(record.version))]
        if self._is_foreign(item) and not fitting:
            self._change(item, None, _FOR_ANOTHER_SYSTEM)
        elif not fitting and (guess := next(_conda_candidates(item, records), None)):
            self._change(item, *guess)  # It is mostly right, which spares a search for each absent version.
        elif item.channel and not any(same_channel(item.channel, name) for name in self.lookups.channel_names):
            self._change(item, _conda_spec(item), "its channel is left out")
        elif item.build and not any(build_allows(item.build, str(record.build)) for record in fitting):
            self._change(item, _conda_spec(item), "no channel has that build")

    def _solvable(self, unpinned: Lines, *, exported: bool) -> Lines:
        """Return the unpinned lines, less those that need another platform and those that an export can spare."""
        try:
            self.session.solve(self._request(unpinned.values(), conda_only=True))
            return unpinned
        except NoSolution as error:
            detail = error.detail

        def solve_together(lines: Iterable[Requirement]) -> bool:
            return self._solves((unpinned[item] for item in lines), conda_only=True)

        if foreign := [item for item in unpinned if self._is_foreign(item) and not solve_together([item])]:
            for item in foreign:
                self._change(item, None, _FOR_ANOTHER_SYSTEM)
            return self._solvable({item: unpinned[item] for item in unpinned if item not in foreign}, exported=exported)

        hint = "remove one of the packages named above"
        spare = spare_lines(unpinned, self.usage) if exported else []
        kept = [item for item in unpinned if item not in spare]
        if not (spare and solve_together(kept)):
            raise NoSolution(
                "the conda packages have no solution even with every pin dropped", detail=detail, hint=hint
            )

        def accept(group: Sequence[Requirement]) -> bool:
            if self._budget.is_used_up:
                message = f"gave up looking for the packages that conflict after {SEARCH_LIMIT} s"
                raise GaveUp(message, detail=detail, hint=hint)
            if not solve_together([*kept, *group]):
                return False
            kept.extend(group)
            return True

        def reject(item: Requirement) -> None:
            self._change(item, None, "it does not solve with the rest, and the code does not import it")

        with self.session.progress.step("Finding the packages that conflict"):
            accept_most(spare, accept, reject)
        self._budget = Budget(seconds=SEARCH_LIMIT)
        return {item: unpinned[item] for item in unpinned if item in kept}

    def _put_back(
        self,
        pins: Sequence[Requirement],
        state: Lines,
        candidates: Callable[[Requirement], Iterator[tuple[str, str]]],
        *,
        conda_only: bool,
    ) -> None:
        """Put the pins back into `state`, in order. One that does not solve moves to its first candidate that does."""

        def take(lines: Lines) -> bool:
            if not self._solves((state | lines).values(), conda_only=conda_only):
                return False
            state.update(lines)
            return True

        def accept(group: Sequence[Requirement]) -> bool:
            if not take(self._current(group)):
                if not self._budget.is_used_up:
                    return False
                for item in group:
                    self._change(item, state[item].spec, f"unpinned, as the search passed its {SEARCH_LIMIT} s")
            advance(len(group))
            return True

        def move(item: Requirement) -> None:
            advance(1)
            for spec, why in takewhile(lambda _: not self._budget.is_used_up, candidates(item)):
                if take({item: changed_to(state[item], spec)}):
                    self._change(item, spec, why)
                    return
            self._change(item, state[item].spec, "no version near it solves")

        with self.session.progress.step("Finding the nearest versions that solve", len(pins)) as advance:
            accept_most(pins, accept, move)

    def _without_dead_lines(self, current: Lines) -> Lines:
        """Leave out each pip line that the code does not import, and that no release of any version can meet."""
        lines = {item: now for item, now in current.items() if now.manager == "pip" and now.key != "python"}
        spare = [item for item, now in lines.items() if not _is_needed(now, self.usage)]
        others = [now for item, now in current.items() if item not in lines]

        def are_alive(group: Sequence[Requirement]) -> bool:
            if any(lines[item].unknowable for item in group):
                return False
            return self._solves(
                [*others, *(replace(lines[item], version="", hashes=()) for item in group)], conda_only=False
            )

        def drop(item: Requirement) -> None:
            self._change(item, None, "no release of it can be had, and the code does not import it")

        accept_most(spare, are_alive, drop)
        return self._current(current)

    def _relax_pip(self, current: Lines) -> None:
        if all(now.manager == "conda" for now in current.values()) or self._solves(current.values(), conda_only=False):
            return
        current = self._without_dead_lines(current)
        pins = [item for item, now in current.items() if now.manager == "pip" and now.version and now.key != "python"]
        if not pins:
            return
        state = current | {item: changed_to(current[item], _pip_spec(current[item], "")) for item in pins}
        self.session.solve(self._request(state.values(), conda_only=False))  # This raises what no pin is to blame for.
        self._put_back(pins, state, lambda item: _pip_candidates(current[item]), conda_only=False)

        solution = self.session.solve(self._request(state.values(), conda_only=False))
        versions = {name: item.version for name, item in solution.provided.items()}
        versions |= {item.key: item.version for item in solution.packages if item.manager == "pip"}
        for item in pins:
            if state[item] != current[item] and (version := versions.get(current[item].key)):
                self._change(item, _pip_spec(current[item], f"=={version}"), _NEAREST)


def _is_needed(line: Requirement, usage: Usage) -> bool:
    is_own_folder = line.source is not None and line.source.kind == "path" and not line.unknowable
    return line.constraint or is_own_folder or may_be_imported(line, usage)


def nearest(anchor: str, versions: Sequence[str]) -> list[str]:
    """Return the versions by their distance from the anchor: its own series first, then by the releases between."""
    ordered = sorted({*versions, anchor}, key=Version)
    position = ordered.index(anchor)

    def distance(version: str) -> tuple[int, int, bool]:
        shared = next((size for size in (2, 1) if version.split(".")[:size] == anchor.split(".")[:size]), 0)
        return -shared, abs(ordered.index(version) - position), ordered.index(version) < position

    return sorted(set(versions), key=distance)


def _conda_candidates(item: Requirement, records: list[RepoDataRecord]) -> Iterator[tuple[str, str]]:
    if item.build and item.version and any(conda_allows(item.version, str(record.version)) for record in records):
        yield _conda_spec(item), "that build does not solve"
    if anchor := re.search(r"\d[\w.!+]*?(?=\.?\*|[,|)]|$)", item.version):
        for version in nearest(anchor[0], [str(record.version) for record in records])[:MAX_VERSIONS_TRIED]:
            yield f"{item.name}=={version}", _NEAREST


def _conda_spec(requirement: Requirement) -> str:
    """Return a conda line with only its name and its version."""
    version = requirement.version
    if re.fullmatch(r"[\w.]+\.\*", version):
        return f"{requirement.name}={version.removesuffix('.*')}"
    if version[:1].isdigit():
        return f"{requirement.name} {version}"
    return requirement.name + version


def _pip_spec(requirement: Requirement, version: str) -> str:
    return replace(requirement, version=version).pip_words()[0]


def _pip_candidates(item: Requirement) -> Iterator[tuple[str, str]]:
    if anchor := re.search(r"(\d+)\.?(\d*)[\d.]*\d?", item.version):
        major, minor, exact = int(anchor[1]), int(anchor[2] or 0), anchor[0].rstrip(".")
        series = [f"=={major}.{minor + step}.*" for step in (0, 1, -1, 2, -2, 3, 4, 5) if minor + step >= 0]
        for specifier in (f"=={exact}", *series, f"=={major}.*", f"=={major + 1}.*", f"<{exact}"):
            yield _pip_spec(item, specifier), _NEAREST


def _needs(records: list[RepoDataRecord]) -> set[str]:
    """Return what a sample of a package's builds depend on."""
    return {needed_name(need) for record in records[:: max(1, len(records) // 10)] for need in record.depends}
