"""Explain a traceback by reading the releases of the packages that it is about."""

import contextlib
import datetime
import itertools
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path

from envcheck.base.cache import Cache
from envcheck.base.names import STANDARD_MODULES, canonical
from envcheck.base.platforms import is_before
from envcheck.base.progress import SILENT, Progress
from envcheck.base.values import replace
from envcheck.check.history import Cause, Direction, Histories
from envcheck.check.tracebacks.clues import Clue, MisfitCall, clues_in
from envcheck.check.tracebacks.frames import Frame
from envcheck.check.tracebacks.tracebacks import LoggedError, failures_in
from envcheck.solve.downloads import Unreadable, cache_folder
from envcheck.solve.pypi.package_index import PackageIndex
from envcheck.solve.pypi.pip_settings import Options
from envcheck.solve.releases import questions
from envcheck.solve.releases.of_package import AnswerChange, PackageReleases, Question
from envcheck.solve.releases.release import Presence, Release

_MOST_SEARCHES = 6
_MOST_RELEASES_CHECKED = 60  # A faulty release stands alone, so halving cannot find it.
_YEARS_OF_USE = 9  # With nothing else to go by, nobody is taken to run an older release.
_KINDS = {
    "module": "module",
    "import": "name",
    "attribute": "name",
    "method": "method",
    "inherited": "method",
    "keyword": "keyword",
}
_LARGEST_SEARCH = 4000  # Files. In a larger package, a search of all its text takes too long.


@dataclass
class Searcher:
    """Looks up only the packages that are installed or declared, in a traceback's paths, or in the shipped table."""

    histories: Histories
    options: Options = ()
    progress: Progress = SILENT
    cache: Cache = field(default_factory=Cache)
    providers: Mapping[str, str] = field(default_factory=dict)  # The installed or declared package of each module.
    doubts: list[str] = field(default_factory=list)  # What reading could not tell.
    _by_package: dict[str, PackageReleases] = field(default_factory=dict)

    def causes_in(self, log: str, versions: Mapping[str, str] | None = None) -> list[Cause]:
        """Return the cause of the last error that releases explain. `versions` has what is installed."""
        key = (
            "search",
            log,
            versions,
            self.options,
            sorted(self.providers.items()),
            datetime.date.today().isocalendar()[:2],
        )
        if (known := self.cache.get(*key)) is None:
            known = (self._search(log, versions or {}), list(self.doubts))
            self.cache.put(*key, value=known)
        self.doubts = list(known[1])
        return list(known[0])

    def refined(self, cause: Cause, log: str) -> Cause:
        """Return a cause from the shipped history with its exact release, and with the caller's way out."""
        history = self.histories.of_package(cause.package)
        if history is None or "-" not in cause.kind or cause.package == "python" or not (history.is_read or cause.user):
            return cause
        for found in self.causes_in(log):
            if (found.package, found.direction) == (cause.package, cause.direction):
                if history.is_read:
                    return found
                return replace(cause, fix_in_user=found.fix_in_user)
        return cause

    def releases_of(self, package: str) -> PackageReleases:
        if package not in self._by_package:
            self._by_package[package] = PackageReleases(self._index, package, self._folder)
        return self._by_package[package]

    @cached_property
    def _index(self) -> PackageIndex:
        return PackageIndex(self.options)

    @cached_property
    def _folder(self) -> Path:
        return cache_folder()

    def _package_of(self, root: str, error: LoggedError) -> str | None:
        known = self.providers.get(root) or self.histories.distribution_of(root)
        is_named = re.search(rf"-packages[/\\]+{root}\b", error.trace + error.message)
        return known or (canonical(root) if is_named and root not in STANDARD_MODULES else None)

    def _search(self, log: str, versions: Mapping[str, str]) -> list[Cause]:
        for error in failures_in(log)[:3]:
            clues = [(clue, self._package_of(clue.root, error)) for clue in dict.fromkeys(clues_in(error))]
            for clue, package in [(clue, package) for clue, package in clues if package][:_MOST_SEARCHES]:
                with self.progress.step(f"Reading the releases of {package}"):
                    cause = self._cause(clue, self.releases_of(package), error, versions.get(package))
                if cause:
                    return [self._with_caller(cause, clue, error)]
        return []

    def _cause(self, clue: Clue, releases: PackageReleases, error: LoggedError, installed: str | None) -> Cause | None:
        if not releases.versions:
            return None
        frames = [frame for frame in error.installed_frames if frame.root == clue.root and frame.code]
        question = self._question(clue, releases, error)
        if question is None:
            return None
        if _is_own_import(clue, error):
            return _faulty_release(clue, releases, error.installed_frames[-1], question, installed)
        start = None
        if installed in releases.versions and releases.ask(question, installed) == "absent":
            start = installed
        change = releases.find_change(question, start or _latest_that_tells(releases, question))
        if change is None:
            if releases.ask(question, releases.versions[-1]) == "unknown" and clue.kind in (
                "module",
                "import",
                "attribute",
            ):
                why = releases.refusals.get(releases.versions[-1], "compiled or computed code may define it")
                self.doubts.append(f"reading {releases.name} cannot tell whether it has `{clue.name}`: {why}")
            return None
        if not change.is_removal and not start and not _may_have_run(releases, change, frames, error):
            return None
        if clue.kind == "check" and not (change.is_removal and _was_announced(releases, change, clue, frames)):
            return None
        if clue.kind in ("announcement", "passes") and not change.is_removal:
            return None
        return _described(clue, releases.name, change)

    def _question(self, clue: Clue, releases: PackageReleases, error: LoggedError) -> Question | None:
        """Return a question to which a release answers yes if it would not have raised the error."""
        callee = questions.Callee(clue.root, clue.name, list(clue.homes))
        if clue.kind == "module":
            return partial(questions.has_module, clue.name)
        if clue.kind in ("import", "attribute"):
            return partial(questions.has_name, clue.name, imports=clue.kind == "import")
        if clue.kind in ("announcement", "check"):
            return self._lacks_text(clue, releases)
        if clue.kind == "passes":
            return partial(questions.lacks_keyword, clue.name, clue.keyword)
        if clue.kind == "inherited":
            is_small = releases.ask(
                lambda release: questions.presence(len(release.files) < _LARGEST_SEARCH), releases.versions[-1]
            )
            if is_small != "present":
                return None
            return partial(questions.holds_text, clue.root, f"def {clue.name}(", [])
        owner = questions.Callee(clue.root, clue.name.partition(".")[0], callee.homes)
        if releases.ask(lambda release: owner.find(release).presence, releases.versions[-1]) != "present":
            return self._of_a_method(clue, releases, error)
        if clue.kind == "method":
            return partial(questions.has_method, callee)
        if clue.kind == "keyword":
            return partial(questions.takes_keyword, callee, clue.keyword)
        return partial(questions.fits_call, callee, self._call(clue.call, callee, releases))

    def _of_a_method(self, clue: Clue, releases: PackageReleases, error: LoggedError) -> Question | None:
        """Before Python 3.10 a message names a method without its class. A package may have only one of that name."""
        if clue.kind == "method" or "." in clue.name or clue.name[:1].isupper():
            return None
        try:
            release = releases.open(releases.versions[-1])
            paths = list(itertools.islice(release.files_with(f"    def {clue.name}(", clue.root), 4))
        except Unreadable:
            return None
        modules = [path.removesuffix(".py").replace("/", ".").removesuffix(".__init__") for path in paths]
        outlines = [(module, release.outline(module)) for module in modules]
        owners = [
            (module, name)
            for module, outline in outlines
            for name, item in (outline.names if outline else {}).items()
            if clue.name in getattr(item, "members", ())
        ]
        if not 1 <= len(owners) <= 2:
            return None
        return self._question(replace(clue, name=f"{owners[0][1]}.{clue.name}", homes=(owners[0][0],)), releases, error)

    def _call(self, call: MisfitCall, callee: questions.Callee, releases: PackageReleases) -> MisfitCall:
        """The message about an argument that was given twice does not count the others. The newest release does."""
        if not call.repeated:
            return call
        with contextlib.suppress(Unreadable):
            function = questions.signature_of(callee, releases.open(releases.versions[-1]))
            if function and call.repeated in function.positional:
                return replace(call, positional=function.positional.index(call.repeated) + 1)
        return call

    def _lacks_text(self, clue: Clue, releases: PackageReleases) -> Question | None:
        path = clue.homes[0].replace(".", "/")
        likely = [f"{path}.py", f"{path}/__init__.py"]

        def in_its_file(release: Release) -> Presence:
            return questions.presence(
                any(questions.holds_line(name, clue.name, release) == "present" for name in likely)
            )

        def lacks(release: Release) -> Presence:
            # A warning may have had the same words, so only a file that raises with them counts.
            texts = [release.archive.text(name) for name in likely if name in release.archive]
            raising = (
                re.search(rf"(?s)\braise\b(?:(?!warn).){{0,600}}?{re.escape(clue.name)}", text) for text in texts
            )
            return questions.presence(not any(raising)) if texts else "unknown"

        if releases.ask(in_its_file, releases.versions[-1]) != "present":
            return None
        return lacks

    def _with_caller(self, cause: Cause, clue: Clue, error: LoggedError) -> Cause:
        """Add the first release of the calling package that no longer needs what is missing."""
        word = clue.keyword if clue.kind == "keyword" else clue.name.rpartition(".")[2]
        callers = [frame for frame in error.installed_frames if frame.root != clue.root and word in frame.code]
        package = self._package_of(callers[-1].root, error) if callers else None
        if not package or cause.direction != "older":
            return cause
        frame = callers[-1]

        def needs(release: Release) -> Presence:
            if not release.has_module(frame.root):
                return "unknown"
            code = release.archive.text(frame.path) if frame.path in release.archive else ""
            return questions.presence(re.search(rf"(?m)^[^#\n]*\b{word}\b", code))

        with self.progress.step(f"Reading the releases of {package}"):
            change = self.releases_of(package).find_change(needs)
        fix = f"{package}>={_short(change.after)}" if change and change.is_removal else None
        return replace(cause, user=package, fix_in_user=fix)


def _is_own_import(clue: Clue, error: LoggedError) -> bool:
    """Return whether a package has failed to import a part of itself."""
    frames = error.installed_frames
    if clue.kind not in ("module", "import") or error.is_in_own_code or not frames:
        return False
    return frames[-1].root == clue.root and "import" in frames[-1].code


def _faulty_release(
    clue: Clue, releases: PackageReleases, frame: Frame, has: Question, installed: str | None
) -> Cause | None:
    """Find a release that has the import and lacks what it imports. If none does, the install is damaged."""

    def is_whole(release: Release) -> Presence:
        if questions.holds_line(frame.path, frame.code, release) == "absent":
            return "present"
        return has(release)

    versions = [installed] if installed in releases.versions else releases.versions[::-1][:_MOST_RELEASES_CHECKED]
    faulty = releases.first_lacking(is_whole, versions)
    if faulty is None:
        return None
    later = releases.versions[releases.versions.index(faulty) + 1 :]
    mended = next((version for version in later if releases.ask(is_whole, version) == "present"), None)
    subject = f"it imports `{clue.name}`, which it lacks"
    evidence = f"{frame.path} in {releases.name} {faulty} has that import, and its files do not have the name"
    if mended:
        return Cause("stated", releases.name, subject, _short(mended), "newer", evidence=evidence)
    change = releases.find_change(is_whole, faulty)
    if change is None:
        return None
    return Cause("stated", releases.name, subject, _short(change.after), "older", evidence=evidence)


def _latest_that_tells(releases: PackageReleases, question: Question) -> str | None:
    """Where the newest release cannot be read for a name, return a late one that is seen to lack it."""
    series = releases.last_of_series()[::-1]
    for version in (series[index] for index in (0, 1, 3, 7) if index < len(series)):
        if (answer := releases.ask(question, version)) != "unknown":
            return version if answer == "absent" else None
    return None


def _may_have_run(releases: PackageReleases, change: AnswerChange, frames: Sequence[Frame], error: LoggedError) -> bool:
    """Return whether the log can be from a release that is too old to have a name. If not, the cause is another."""
    older = releases.versions[: releases.versions.index(change.before) + 1]
    if frames:
        frame = max(frames[-2:], key=lambda item: len(item.code))
        samples = dict.fromkeys(older[::-1][index] for index in (0, 1, 3, 7, 15, 31) if index < len(older))
        return any(
            releases.ask(partial(questions.holds_line, frame.path, frame.code), version) == "present"
            for version in samples
        )
    pythons = releases.pythons_of(change.before)
    if error.python and pythons and is_before(pythons[-1], error.python):
        return False
    if error.python and error.python in pythons:
        return True
    return (releases.date_of(change.after) or "9999") >= str(datetime.date.today().year - _YEARS_OF_USE)


def _was_announced(releases: PackageReleases, change: AnswerChange, clue: Clue, frames: Sequence[Frame]) -> bool:
    """A new message may be no more than new words for an old error. A check that was a warning before is a change."""

    def warned(release: Release) -> Presence:
        code = release.archive.text(frames[-1].path) if frames and frames[-1].path in release.archive else ""
        body = re.search(rf"(?ms)^( *)def {re.escape(clue.keyword)}\(.*?(?=^\1(?:def |class |@)|\Z)", code)
        return questions.presence(body and re.search(r"(Deprecation|Future)Warning|deprecat", body[0]))

    return releases.ask(warned, change.before) == "present"


def _described(clue: Clue, package: str, change: AnswerChange) -> Cause:
    direction: Direction = "older" if change.is_removal else "newer"
    if change.is_removal:
        has, lacks = (change.before, change.known_after or change.after)
    else:
        has, lacks = (change.after, change.before)
    evidence = f"the files of {package} {has} have it, and those of {lacks} do not"
    if change.known_after:
        evidence += "; reading cannot tell for the releases between, so it may have gone later"
    subject, kind = clue.name, f"{'removed' if change.is_removal else 'new'}-{_KINDS.get(clue.kind)}"
    if clue.kind == "keyword":
        subject += f"({clue.keyword})"
    elif clue.kind == "passes":
        kind, subject = "stated", f"it passes `{clue.keyword}` to a function that does not take it"
        evidence = f"{clue.name} passes it from {package} {lacks} on"
    elif clue.kind == "call":
        kind, evidence = "signature", f"the call fits the signature in {package} {has}, and not that in {lacks}"
    elif clue.kind in ("announcement", "check"):
        kind, evidence = "stated", f"{package} {lacks} is the first release that raises this error"
    return Cause(kind, package, subject, _short(change.after), direction, evidence=evidence)


def _short(version: str) -> str:
    return re.sub(r"^(\d+\.\d+)\.0$", r"\1", version)
