"""What a program sees of the user's files, and what it has changed in them."""

import os
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from msgspec import Struct

from envcheck.base.cache import cache_dir
from envcheck.base.errors import EnvcheckError
from envcheck.project.target import layout
from envcheck.solve.candidates import Tree
from envcheck.solve.containment.states import State, states_under


class FileChange(Struct, frozen=True):
    """A file or a link that a program has made, changed or deleted."""

    path: str  # As the user knows it.
    content: str | None  # Where envcheck finds what it holds now. None if it was deleted.
    size_before: int = 0
    is_movable: bool = False  # The content is in a folder of envcheck's, and may be taken from there.


class View:
    """The user's own files, as they are. `OverlayView` and `CopyView` keep a trial from them."""

    is_protected = False
    needs_own_environment = False  # Whether a scratch environment must be writable, for Python to keep its bytecode.

    def __init__(self, root: Path) -> None:
        self.root = root
        self.real_root = os.path.realpath(root)
        self._before: dict[str, State] = {}

    @property
    def location(self) -> Path:
        """The folder that the program takes for the project's root."""
        return self.root

    def relocated(self, text: str) -> str:
        """Return a word or a variable's value with its paths as the program must be given them."""
        return text

    def original(self, text: str) -> str:
        """Return a text from the program with its paths as the user knows them."""
        return text

    def real(self, path: str) -> str:
        """Return a path that the agent has told as the user knows it."""
        return path

    def places(self) -> dict[str, str]:
        """Return the folders of this view that a program may print, each with the word that stands for it."""
        return {str(self.root): "<project>"}

    def stored_at(self, path: str) -> str:
        """Return where envcheck itself finds what a trial has written at a path."""
        return path

    def lacks(self, path: str) -> bool:
        """Return whether a file or a folder that was there is gone, as the program sees it."""
        return not os.path.lexists(path)

    def reset(self, tree: Tree) -> None:
        """Undo what the last trial did, and give the project the code of a tree."""
        if tree.revision:
            raise EnvcheckError("another revision cannot be run in place", hint="leave out --in-place")
        self._before = states_under(self.real_root, is_not_the_projects)

    def lend(self, path: str, content: bytes) -> None:
        """Let the next trial see a file in a folder that must not be changed, where this view can do that."""

    def enclosed(self, words: Sequence[str], cwd: Path, writable: Sequence[Path]) -> list[str]:
        """Return the command that runs some words in this view. envcheck's own folders are `writable` for real."""
        return list(words)

    def status_of(self, status: int | None) -> int | None:
        """Return a program's exit status, from that of the command which enclosed it."""
        return status

    def guards(self, path: str) -> dict[str, bytes]:
        """Return scripts, by name, to put before some programs on a PATH. They stop what the view itself cannot."""
        return {}

    def agent_job(self, writable: Sequence[Path]) -> dict[str, object]:
        """Return what the agent must know of this view."""
        return {}

    def changes(self, written: Collection[str]) -> Iterator[FileChange]:
        """Yield what has changed since the reset. Outside the project, only what the agent saw `written` is known."""
        now = states_under(self.real_root, is_not_the_projects)
        for path in {**self._before, **now}:
            before, after = self._before.get(path), now.get(path)
            if after and after.has_content and after != before:
                yield FileChange(path, path, before.size if before else 0)
            elif before and before.has_content and not (after and after.has_content):
                yield FileChange(path, None)
        for path in written:
            if path not in now and (os.path.isfile(path) or os.path.islink(path)):
                yield FileChange(path, path)

    def stops(self, path: str) -> bool:
        """Return whether this view refuses a write that the user's own run could make."""
        return False

    def admit(self, paths: Collection[str]) -> bool:
        """Arrange for later trials to write some paths harmlessly. Returns whether that is a change."""
        return False

    def keep_bytecode(self, prefix: Path, *, is_scratch: bool) -> None:
        """Keep what Python has compiled of an environment's packages, so that the next trial starts sooner."""

    def path_of(self, name: str) -> str:
        """Return the real path of a file, from its name in a record or a tree."""
        path = os.path.normpath(os.path.join(self.real_root, os.path.expanduser(name)))
        return os.path.join(os.path.realpath(os.path.dirname(path)), os.path.basename(path))


def is_not_the_projects(path: str) -> bool:
    """Return whether a folder in a project is an environment, envcheck's cache or git's store of objects."""
    folder = Path(path)
    return folder == cache_dir() or layout.is_venv(folder) or layout.is_conda(folder) or is_object_store(folder)


def is_object_store(path: Path) -> bool:
    return path.name == "objects" and (path.parent / "HEAD").is_file() and (path.parent / "refs").is_dir()
