"""Turn what a run has changed into results, each kept under its digest. What a library keeps for itself is left out."""

import itertools
import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from pathspec import GitIgnoreSpec

from envcheck.base.files import file_digest
from envcheck.base.values import replace
from envcheck.project.target.installed import Inventory
from envcheck.results.recording.agent import Event
from envcheck.results.records import Opening, Result
from envcheck.solve.containment.runners import table
from envcheck.solve.containment.states import files_at, is_inside
from envcheck.solve.containment.view import FileChange, View

# What Python, git and their tools keep in a project.
_NO_RESULTS = (".git", "__pycache__", "*.pyc", ".ipynb_checkpoints", "*.egg-info", ".coverage")
_CACHE_TAG = "CACHEDIR.TAG"  # By this file, a program says that a folder is its cache.


@dataclass
class FileNames:
    """Gives each file the name that it has on both sides of a comparison."""

    view: View
    inventory: Inventory
    temporary: Path | None  # The run's own temporary folder.

    def of(self, path: str) -> str:
        path = self.view.real(path)
        for folder, word in self._words:
            if is_inside(path, folder):
                return (word + path[len(folder) + 1 :]).replace(os.sep, "/") or "."
        return path

    @cached_property
    def _words(self) -> list[tuple[str, str]]:
        root = self.view.real_root
        words = [(self.inventory.site_packages, "<packages>/")]
        if self.inventory.target.kind != "system":
            words.append((self.inventory.target.prefix, "<environment>/"))
        if self.temporary:
            words.append((str(self.temporary), tempfile.gettempdir() + os.sep))
        words += [(root, ""), (os.path.dirname(root), "../"), (os.path.expanduser("~"), "~/")]
        return [(os.path.realpath(folder).rstrip(os.sep), word) for folder, word in words]


@dataclass
class WrittenFiles:
    """What the agent has told of a run's files, and what the view shows of them afterwards."""

    names: FileNames
    store: Path
    ignore: Sequence[str]
    largest: int | None = None  # Of a larger file only the digest is kept.
    read: dict[Opening, None] = field(default_factory=dict)  # The files that the project's lines have read.
    as_before: list[str] = field(default_factory=list)  # The results whose content is that of the real file.
    _writers: dict[str, list[int]] = field(default_factory=dict)  # By the real path, in the order of the writes.
    _readers: set[int] = field(default_factory=set)
    _appended_at: dict[str, int] = field(default_factory=dict)  # The size that a file had when it was appended to.
    _appenders: dict[str, set[int]] = field(default_factory=dict)  # The processes that have appended to a file.
    _lives: dict[int, list[int]] = field(default_factory=dict)  # The first and the last event of each process.
    _of_libraries: set[str] = field(default_factory=set)  # Files and folders that a library has chosen.

    def note_alive(self, pid: int, moment: int) -> None:
        self._lives.setdefault(pid, [moment, moment])[1] = moment

    def note(self, event: Event, statement: int | None) -> None:
        """Take the agent's word that a statement has opened a file."""
        path = self.names.view.real(event.text)
        if event.event == "handed":
            if statement is not None and statement not in self._writers.get(path, ()):
                self.read[Opening(self.names.of(path), statement, is_new=True)] = None
        elif event.mode == "read":
            if statement is not None:
                self.read[Opening(self.names.of(path), statement, path in self._writers)] = None
                self._readers.add(statement)
        elif event.by_library:
            self._of_libraries.update(map(self.names.view.real, (path, *event.files)))
        elif event.mode != "folder" and not (event.mode == "touch" and statement in self._readers):
            self._note_write(path, event, statement)

    @cached_property
    def changes(self) -> list[FileChange]:
        """What the run has changed, but for the libraries' caches. What was written first comes first."""
        found = [*self.names.view.changes(self._writers), *self._left_in_temporary()]
        order = {path: index for index, path in enumerate(self._writers)}
        found.sort(key=lambda change: (order.get(change.path, len(order)), change.path))
        folders = {os.path.dirname(change.path) for change in found}
        caches = {folder for folder in folders if self._is_a_cache(folder)}
        return [change for change in found if self._is_the_programs(change.path, caches)]

    def results(self) -> list[Result]:
        books = table().all_books
        ignored = GitIgnoreSpec.from_lines([*_NO_RESULTS, *books, *self.ignore])
        named = ((change, self.names.of(change.path)) for change in self.changes)
        return [
            self._kept(change, name) for change, name in named if not (ignored.match_file(name) or _is_a_book(change))
        ]

    def _note_write(self, path: str, event: Event, statement: int | None) -> None:
        if event.mode == "append":
            self._appenders.setdefault(path, set()).add(event.pid)
        if event.mode == "append" and path not in self._writers:
            self._appended_at[path] = event.size
        elif event.mode != "touch" and not (event.mode == "append" and event.size):
            self._appended_at.pop(path, None)
        writers = self._writers.setdefault(path, [])
        if statement is not None and statement not in writers:
            writers.append(statement)

    def _left_in_temporary(self) -> Iterator[FileChange]:
        if self.names.temporary:
            yield from (FileChange(path, path, is_movable=True) for path in files_at(str(self.names.temporary)))

    def _is_the_programs(self, path: str, caches: set[str]) -> bool:
        """A file that no Python was seen to write is the program's, unless it lies in a library's folder."""
        if path in self._writers:
            return True
        return path not in self._of_libraries and os.path.dirname(path) not in caches

    def _is_a_cache(self, folder: str) -> bool:
        view = self.names.view
        for above in map(str, Path(folder, "x").parents):
            if is_inside(view.real_root, above):
                return False
            if above in self._of_libraries or above == self._prefix:
                return True
            if os.path.isfile(view.stored_at(os.path.join(above, _CACHE_TAG))):
                return True
        return False

    @cached_property
    def _prefix(self) -> str:
        target = self.names.inventory.target
        return os.path.realpath(self.names.inventory.site_packages if target.kind == "system" else target.prefix)

    def _kept(self, change: FileChange, name: str) -> Result:
        writers = tuple(self._writers.get(change.path, ()))
        if change.content is None:
            return Result(name, "file", writers=writers)
        source = Path(change.content)
        is_link = source.is_symlink()
        part = self.store / f"{os.urandom(8).hex()}.part"
        if is_link:
            part.write_bytes(os.fsencode(f"a link to {self.names.view.original(os.readlink(source))}\n"))
            source = part
        elif skipped := self._size_of_the_old_part(change):  # Only what this run has added is its result.
            with open(source, "rb") as reading, open(part, "wb") as writing:
                reading.seek(skipped)
                shutil.copyfileobj(reading, writing)
            source = part
        elif change.is_movable:
            source.chmod(0o600)
        digest, size = file_digest(source), source.stat().st_size
        if self.names.view.is_protected and _has_content(change.path, size, digest):
            self.as_before.append(change.path)
        if source == part or change.is_movable:
            shutil.move(source, self.store / digest)
        elif self.largest is None or size <= self.largest:
            shutil.copyfile(source, self.store / digest)
        result = Result(name, "link" if is_link else "file", digest, size, writers)
        lives = sorted(self._lives[pid] for pid in self._appenders.get(change.path, ()))
        is_at_once = any(later[0] < earlier[1] for earlier, later in itertools.pairwise(lives))
        return replace(result, is_unordered=is_at_once, is_appended_in_turn=len(lives) > 1 and not is_at_once)

    def _size_of_the_old_part(self, change: FileChange) -> int:
        """Return how much of a file is left from before the run, if the run has only appended to it."""
        size = self._appended_at.get(change.path, 0)
        if not size or change.content is None or os.path.getsize(change.content) < size:
            return 0
        if self.names.view.is_protected:  # A child may have written it anew.
            return size if size == change.size_before and _starts_with(change.content, change.path) else 0
        return size if change.size_before in (0, size) else 0


def _is_a_book(change: FileChange) -> bool:
    """Return whether a file starts as one that a runner keeps for itself."""
    if change.content is None or not os.path.isfile(change.content) or not os.access(change.content, os.R_OK):
        return False
    with open(change.content, "rb") as stream:
        return stream.read(100).decode("latin-1").startswith(table().headings)


def _has_content(path: str, size: int, digest: str) -> bool:
    is_readable = os.path.isfile(path) and os.access(path, os.R_OK)
    return is_readable and size > 0 and os.path.getsize(path) == size and file_digest(Path(path)) == digest


def _starts_with(path: str, start: str) -> bool:
    """Return whether one file starts with all of another."""
    if not os.path.isfile(start):
        return False
    with open(path, "rb") as whole, open(start, "rb") as beginning:
        while chunk := beginning.read(2**20):
            if whole.read(len(chunk)) != chunk:
                return False
    return True
