"""The releases of a package, each opened when it is first asked about."""

import re
import threading
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path

from msgspec import Struct
from packaging.tags import parse_tag
from packaging.version import Version

from envcheck.base.bisection import Answer, find_boundary
from envcheck.solve.downloads import Address, RemoteFile, Unreadable
from envcheck.solve.pypi.package_index import PackageIndex, ReleaseFile
from envcheck.solve.releases.archives import Archive
from envcheck.solve.releases.release import Presence, Release

Question = Callable[[Release], Presence]
_ANSWERS: dict[Presence, Answer] = {"present": "good", "absent": "bad", "unknown": "skip"}
_AT_ONCE = 4
_MOST_SAMPLES = 16
_MOST_SKIPS = 6


class AnswerChange(Struct, frozen=True):
    """Two releases between which the answer to a question changes."""

    before: str
    after: str
    is_removal: bool  # The earlier one answers yes.
    known_after: str | None = None  # The first later release that gives an answer, if `after` gives none.


class PackageReleases:
    """`versions` has the final releases, the oldest first."""

    def __init__(self, index: PackageIndex, name: str, folder: Path) -> None:
        self.name, self._index, self._folder = name, index, folder
        self.files: dict[str, list[ReleaseFile]] = defaultdict(list)
        for file in sorted(index.files(name), key=lambda file: file.version):
            if not file.version.is_prerelease and not file.version.local:
                self.files[str(file.version)].append(file)
        self.versions = list(self.files)
        self.refusals: dict[str, str] = {}  # Why a release could not be read.
        self._opened: dict[str, Release] = {}
        self._locks: dict[str, threading.Lock] = defaultdict(threading.Lock)

    def open(self, version: str) -> Release:
        """Return a release, or raise `Unreadable`."""
        if version not in self._opened:
            link = min(self.files[version], key=lambda file: _preference(file.link.filename)).link
            client, address = self._index.client, Address(link.url_without_fragment, link.filename, link.hash)
            stream = open(link.file_path, "rb") if link.is_file else RemoteFile(client, address, self._folder)  # noqa: SIM115
            self._opened[version] = Release(version, Archive(stream, link.filename))
        return self._opened[version]

    def forget(self, version: str) -> None:
        self._opened.pop(version, None)

    def ask(self, question: Question, version: str) -> Presence:
        with self._locks[version]:
            try:
                return question(self.open(version))
            except (Unreadable, RecursionError) as error:
                self.refusals[version] = str(error)
                return "unknown"

    def last_of_series(self, parts: int = 2) -> list[str]:
        """Return the last release of each series."""
        return list({Version(version).release[:parts]: version for version in self.versions}.values())

    def date_of(self, version: str) -> str:
        """Return the day of a release, or nothing if the index does not give it."""
        times = [file.link.upload_time for file in self.files[version] if file.link.upload_time]
        return "" if not times else min(times).date().isoformat()

    def pythons_of(self, version: str) -> list[str]:
        """Return the series of Python that a release has wheels for. There are none if one wheel serves all."""
        names = [file.link.filename for file in self.files[version] if file.link.is_wheel]
        tags = [tag for name in names for tag in parse_tag("-".join(name.removesuffix(".whl").split("-")[-3:]))]
        if any(tag.abi in ("none", "abi3") for tag in tags):
            return []
        found = {
            f"{tag.interpreter[2]}.{tag.interpreter[3:]}" for tag in tags if re.fullmatch(r"cp\d\d+", tag.interpreter)
        }
        return sorted(found, key=Version)

    def first_lacking(self, question: Question, versions: Sequence[str]) -> str | None:
        """Return the first of some releases that answers no."""
        with ThreadPoolExecutor(_AT_ONCE) as pool:
            for start in range(0, len(versions), _AT_ONCE):
                batch = versions[start : start + _AT_ONCE]
                answers = list(pool.map(partial(self.ask, question), batch))
                if "absent" in answers:
                    return batch[answers.index("absent")]
        return None

    def find_change(self, question: Question, start: str | None = None) -> AnswerChange | None:
        """Return where the answer is last another than at `start`, which is the newest release unless it is given.

        If no earlier release answers otherwise, later ones are tried.
        """
        if not self.versions:
            return None
        ask = cache(partial(self.ask, question))
        here = self.versions.index(start) if start in self.versions else len(self.versions) - 1
        answer = ask(self.versions[here])
        for others in (self.versions[:here][::-1], self.versions[here + 1 :]) if answer != "unknown" else ():
            if other := self._first_unlike(others, answer, ask):
                return self._narrowed(sorted((self.versions.index(other), here)), ask)
        return None

    def _first_unlike(self, versions: Sequence[str], answer: Presence, ask: Callable[[str], Presence]) -> str | None:
        """Sample the releases at growing distances, and then between those, until one gives the opposite answer."""
        ends = set(self.last_of_series())
        series = [version for version in versions if version in ends]
        if len(series) < _MOST_SAMPLES:
            series = sorted({*series, *versions[:: 1 + len(versions) // _MOST_SAMPLES]}, key=list(versions).index)
        far = [2**power - 1 for power in range(len(series).bit_length())]
        between = [share * (len(series) - 1) // 12 for share in (12, 6, 3, 9, 1, 2, 4, 5, 7, 8, 10, 11)]
        samples = [series[index] for index in dict.fromkeys([*far, *between]) if series][:_MOST_SAMPLES]
        with ThreadPoolExecutor(_AT_ONCE) as pool:
            for start in range(0, len(samples), _AT_ONCE):
                batch = samples[start : start + _AT_ONCE]
                unlike = [
                    version
                    for version, found in zip(batch, pool.map(ask, batch), strict=True)
                    if found not in (answer, "unknown")
                ]
                if unlike:
                    return min(unlike, key=list(versions).index)
        return None

    def _narrowed(self, ends: Sequence[int], ask: Callable[[str], Presence]) -> AnswerChange:
        versions = self.versions[ends[0] : ends[1] + 1]
        skips = 0

        def answer(version: str) -> Answer:
            nonlocal skips
            found = _ANSWERS[ask(version)] if skips < _MOST_SKIPS else "skip"
            skips += found == "skip"
            return found

        before, after, hidden = find_boundary(versions, _ANSWERS[ask(versions[0])], answer)
        is_removal = ask(before) == "present"
        if not (hidden and is_removal):
            return AnswerChange(before, after, is_removal)

        def is_known_to_have(version: str) -> Answer:
            return "good" if ask(version) == "present" else "bad"

        # A pin must keep out the releases that could not be read, and need keep out no more.
        last, first_doubtful, _ = find_boundary([before, *hidden, after], "good", is_known_to_have)
        if ask(first_doubtful) == "absent":
            return AnswerChange(last, first_doubtful, is_removal)
        return AnswerChange(last, first_doubtful, is_removal, after)


def _preference(name: str) -> tuple[bool, ...]:
    """A wheel can be read in parts. One for Linux is the likeliest to be whole."""
    return (
        not name.endswith(".whl"),
        "none-any" not in name,
        not ("linux" in name and "x86_64" in name),
        "-py2-" in name or "cp2" in name,
    )
