"""Revive requirements that no longer solve, changing as little as possible."""

import re
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import takewhile

from rattler import RepoDataRecord, Version

from envcheck.drift.sources import same_channel
from envcheck.drift.versions import build_allows, conda_allows
from envcheck.engines import old_pip
from envcheck.engines.pip_request import PipRequest
from envcheck.formats.relaxed import TO_PIP, changed_to
from envcheck.locking import mending
from envcheck.locking.other_channels import equivalents, is_export, of_absent_package, spare_lines
from envcheck.locking.resolver import Resolver, python_of, solves
from envcheck.model.errors import GaveUp, NoSolution
from envcheck.model.locks import Change
from envcheck.model.names import needed_name
from envcheck.model.requirements import Requirement
from envcheck.model.text import some, without_secrets
from envcheck.model.usage import Usage

MAX_VERSIONS_TRIED = 30
SEARCH_LIMIT = 120

_OTHER_SYSTEMS = ("linux-64", "osx-64", "win-64")
# Packages of one system that a channel may not list for any, and pip's, which no index marks.
_ONLY_ON = {
    "win": re.compile(
        r"vc\d*(_runtime)?|vs\d+_\w+|m2(w64)?-.*|msys2-.*|icc_rt|ucrt|win(certstore|_inet_pton|_unicode_console|pty|dows-curses)|py(pi)?win32|pywinpty|py2exe|pyreadline3?|(console|powershell)_shortcut"
    ),
    "osx": re.compile(r"appnope|appscript|py2app|python\.app|pyobjc.*|tensorflow-(macos|metal)"),
    "linux": re.compile(r"lib(gcc|stdcxx|gfortran)-ng|_libgcc_mutex|ld_impl_linux-.*|nvidia-.*-cu\d+|triton"),
}


@dataclass
class Relaxer:
    """Changes the requirements for one platform, and keeps the list of changes."""

    resolver: Resolver
    usage: Usage
    changes: dict[Requirement, tuple[Requirement | None, str]] = field(default_factory=dict)
    deadline: float = field(default_factory=lambda: time.monotonic() + SEARCH_LIMIT)

    def run(self, requirements: Sequence[Requirement]) -> list[Change]:
        """Return the changes under which the requirements solve."""
        for item in requirements:
            if item.source and re.match(r"git\+git://github\.com/", item.source.url):
                source = replace(item.source, url=item.source.url.replace("git+git://", "git+https://"))
                self._change(item, replace(item, source=source).pip_words()[0], "GitHub has turned off git://")
            elif item.manager == "pip" and not item.marker and self._is_foreign(item):
                self._change(item, None, "it is for another operating system")
            elif mended := mending.of_name(item):
                self._change(item, *mended)
        conda = [item for item in requirements if item.manager == "conda" and not item.name.startswith("__")]
        if conda and not solves(lambda: self.resolver.solve_conda(conda)):
            self._relax_conda(conda)
        self._mend_pip_lines(requirements)
        current = {item: now for item in requirements if (now := self._now(item))}
        pinned = [item for item, now in current.items() if now.manager == "pip" and now.version and now.key != "python"]
        if pinned and not solves(lambda: self.resolver.solve(list(current.values()))):
            self._relax_pip(pinned, current)
        platform = self.resolver.platform
        changed = ((item, *self.changes[item]) for item in requirements if item in self.changes)
        return [
            Change(platform, item.manager, item.identity, self._spec(item, now) if now else None, why)
            for item, now, why in changed
        ]

    @staticmethod
    def _spec(item: Requirement, now: Requirement) -> str:
        return without_secrets(now.spec if now.manager == item.manager else TO_PIP + now.spec)

    def _mend_pip_lines(self, requirements: Sequence[Requirement]) -> None:
        """Mend what can be told from one line alone, which spares the search a build of each old release."""
        lines = {
            item: now
            for item in requirements
            if (now := self._now(item)) and now.manager == "pip" and now.key != "python"
        }
        if not lines:
            return
        conda = [
            now for item in requirements if (now := self._now(item)) and (now.manager == "conda" or now.key == "python")
        ]
        python = self.resolver.python or python_of(
            self.resolver.solve_conda([*conda, replace(next(iter(lines.values())), version="")])
        )
        request = PipRequest((), python, self.resolver.platform, self.resolver.options, system=self.resolver.system)

        def mend(item: Requirement) -> None:
            if mending.is_from_a_build(item):
                self._change(item, *mending.of_build_folder(item, request))
            now = self._now(item)
            if now and not old_pip.is_old(python) and (mended := mending.of_pin_without_wheel(now, request)):
                self._change(item, *mended)

        with self.resolver.progress.step("Looking for the wheels of the pins"), ThreadPoolExecutor(8) as pool:
            list(pool.map(mend, lines))

    def _change(self, requirement: Requirement, spec: str | None, why: str) -> None:
        now = self._now(requirement) or requirement
        self.changes[requirement] = (changed_to(now, spec) if spec else None, why)

    def _now(self, requirement: Requirement) -> Requirement | None:
        return self.changes[requirement][0] if requirement in self.changes else requirement

    def _is_foreign(self, requirement: Requirement) -> bool:
        return any(
            pattern.fullmatch(requirement.key)
            for system, pattern in _ONLY_ON.items()
            if not self.resolver.platform.startswith(system)
        )

    def _relax_conda(self, wanted: list[Requirement]) -> None:
        solver = self.resolver.conda
        assert solver is not None
        records = solver.available({item.key for item in wanted}, [self.resolver.platform])
        absent = [item for item in wanted if not records[item.key]]
        unexplained = {item.key for item in absent if not self._is_foreign(item)}
        elsewhere = solver.available(unexplained, _OTHER_SYSTEMS) if unexplained else {}
        stand_ins = {
            name
            for name, found in solver.available(equivalents(unexplained), [self.resolver.platform]).items()
            if found
        }
        exported = is_export(wanted)
        unknown = []
        for item in (item for item in absent if item.key in unexplained and not elsewhere[item.key]):
            if mended := of_absent_package(item, stand_ins, self.usage, exported=exported):
                self._change(item, *mended)
            else:
                unknown.append(item)
        renamed = {
            item: now for item in wanted if item in self.changes and (now := self._now(item)) and now.manager == "conda"
        }
        wanted = [item for item in wanted if item not in self.changes]
        if unknown:
            message = f"{', '.join(solver.names)} has no {some((item.name for item in unknown), 8)}, at any version"
            raise NoSolution(
                message,
                file=unknown[0].file,
                line=unknown[0].line,
                hint="add the channel that has it with -c, move it under `- pip:`, or remove the line",
            )
        for item in wanted:
            dead_channel = item.channel and not any(same_channel(item.channel, name) for name in solver.names)
            fitting = [record for record in records[item.key] if conda_allows(item.version, str(record.version))]
            if item in absent or (self._is_foreign(item) and not fitting):
                self._change(item, None, "it is for another operating system")
            elif not fitting and (guess := next(self._conda_candidates(item, records[item.key]), None)):
                self._change(item, *guess)  # It is mostly right, which spares a search for each absent version.
            elif dead_channel or (
                item.build and not any(build_allows(item.build, str(record.build)) for record in fitting)
            ):
                self._change(
                    item,
                    _conda_spec(item, item.version),
                    "its channel is left out" if dead_channel else "no channel has that build",
                )
        wanted = [item for item in wanted if self._now(item)]
        loose = self._solvable(renamed | {item: changed_to(item, item.name) for item in wanted}, exported=exported)
        needed_by = Counter(name for item in loose for name in _needs(records[item.key]))
        order = sorted(
            (item for item in loose if item not in renamed and (item.version or item.build or item.channel)),
            key=lambda item: (item.key != "python", -needed_by[item.key], item.key),
        )
        with self.resolver.progress.step("Finding the nearest versions that solve", len(order)) as advance:
            self._fix(
                order,
                loose,
                lambda trial: self.resolver.solve_conda(trial),
                lambda item: self._conda_candidates(item, records[item.key]),
                advance,
            )

    def _solvable(self, loose: dict[Requirement, Requirement], *, exported: bool) -> dict[Requirement, Requirement]:
        """Return the unpinned lines, less those that need another platform and those that an export can spare."""
        try:
            self.resolver.solve_conda(list(loose.values()))
            return loose
        except NoSolution as error:
            detail = error.detail

        def solve_together(lines: Iterable[Requirement]) -> bool:
            return solves(partial(self.resolver.solve_conda, [loose[item] for item in lines]))

        if foreign := [item for item in loose if self._is_foreign(item) and not solve_together([item])]:
            for item in foreign:
                self._change(item, None, "it is for another operating system")
            return self._solvable({item: loose[item] for item in loose if item not in foreign}, exported=exported)
        spare = spare_lines(loose, self.usage) if exported else []
        kept = [item for item in loose if item not in spare]
        if not (spare and solve_together(kept)):
            message = "the conda packages have no solution even with every pin dropped"
            raise NoSolution(message, detail=detail, hint="remove one of the packages named above")
        groups = [spare]
        with self.resolver.progress.step("Finding the packages that conflict", len(spare)) as advance:
            while groups:
                if time.monotonic() > self.deadline:
                    message = f"gave up looking for the packages that conflict after {SEARCH_LIMIT} s"
                    raise GaveUp(message, detail=detail, hint="remove one of the packages named above")
                group = groups.pop()
                if solve_together([*kept, *group]):
                    kept += group
                elif len(group) > 1:
                    groups += [group[len(group) // 2 :], group[: len(group) // 2]]
                    continue
                else:
                    self._change(group[0], None, "it does not solve with the rest, and the code does not import it")
                advance(len(group))
        self.deadline = time.monotonic() + SEARCH_LIMIT
        return {item: loose[item] for item in loose if item in kept}

    def _fix(
        self,
        group: Sequence[Requirement],
        state: dict[Requirement, Requirement],
        solve: Callable[[list[Requirement]], object],
        candidates: Callable[[Requirement], Iterator[tuple[str, str]]],
        advance: Callable[[int], None],
    ) -> None:
        """Put pins back in order, halving a group that does not solve, and moving a single pin that does not."""
        restored = {item: now for item in group if (now := self._now(item))}
        if solves(lambda: solve(list((state | restored).values()))):
            state |= restored
        elif time.monotonic() > self.deadline:
            for item in group:
                self._change(item, state[item].spec, f"unpinned, as the search passed its {SEARCH_LIMIT} s")
        elif len(group) > 1:
            self._fix(group[: len(group) // 2], state, solve, candidates, advance)
            self._fix(group[len(group) // 2 :], state, solve, candidates, advance)
            return
        elif group:
            item = group[0]
            for spec, why in takewhile(lambda _: time.monotonic() <= self.deadline, candidates(item)):
                if solves(partial(solve, list((state | {item: changed_to(state[item], spec)}).values()))):
                    self._change(item, spec, why)
                    state[item] = changed_to(state[item], spec)
                    break
            else:
                self._change(item, state[item].spec, "no version near it solves")
        advance(len(group))

    @staticmethod
    def _conda_candidates(item: Requirement, records: list[RepoDataRecord]) -> Iterator[tuple[str, str]]:
        if item.build and item.version and any(conda_allows(item.version, str(record.version)) for record in records):
            yield _conda_spec(item, item.version), "that build does not solve"
        if anchor := re.search(r"\d[\w.!+]*?(?=\.?\*|[,|)]|$)", item.version):
            for version in nearest(anchor[0], [str(record.version) for record in records])[:MAX_VERSIONS_TRIED]:
                yield f"{item.name}=={version}", "the nearest version that solves"

    def _relax_pip(self, pinned: list[Requirement], current: dict[Requirement, Requirement]) -> None:
        state = current | {item: changed_to(current[item], _pip_spec(current[item], "")) for item in pinned}
        self.resolver.solve(list(state.values()))
        with self.resolver.progress.step("Finding the nearest pip versions that solve", len(pinned)) as advance:
            self._fix(pinned, state, self.resolver.solve, lambda item: _pip_candidates(current[item]), advance)
        solution = self.resolver.solve(list(state.values()))
        versions = {name: item.version for name, item in solution.provided.items()}
        versions |= {item.key: item.version for item in solution.packages if item.manager == "pip"}
        for item in pinned:
            if state[item] != current[item] and (version := versions.get(current[item].key)):
                self._change(item, _pip_spec(current[item], f"=={version}"), "the nearest version that solves")


def nearest(anchor: str, versions: Sequence[str]) -> list[str]:
    """Return the versions by their distance from the anchor: its own series first, then by the number of releases
    between.
    """
    ordered = sorted({*versions, anchor}, key=Version)
    position = ordered.index(anchor)

    def distance(version: str) -> tuple[int, int, bool]:
        shared = next((size for size in (2, 1) if version.split(".")[:size] == anchor.split(".")[:size]), 0)
        return -shared, abs(ordered.index(version) - position), ordered.index(version) < position

    return sorted(set(versions), key=distance)


def _conda_spec(requirement: Requirement, version: str) -> str:
    return requirement.name + (
        f"={version.removesuffix('.*')}"
        if re.fullmatch(r"[\w.]+\.\*", version)
        else f" {version}"
        if version[:1].isdigit()
        else version
    )


def _pip_spec(requirement: Requirement, version: str) -> str:
    return replace(requirement, version=version).pip_words()[0]


def _pip_candidates(item: Requirement) -> Iterator[tuple[str, str]]:
    if anchor := re.search(r"(\d+)\.?(\d*)[\d.]*\d?", item.version):
        major, minor, exact = int(anchor[1]), int(anchor[2] or 0), anchor[0].rstrip(".")
        series = [f"=={major}.{minor + step}.*" for step in (0, 1, -1, 2, -2, 3, 4, 5) if minor + step >= 0]
        for specifier in (f"=={exact}", *series, f"=={major}.*", f"=={major + 1}.*", f"<{exact}"):
            yield _pip_spec(item, specifier), ""


def _needs(records: list[RepoDataRecord]) -> set[str]:
    return {needed_name(need) for record in records[:: max(1, len(records) // 10)] for need in record.depends}
