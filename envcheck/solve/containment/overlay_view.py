"""Run trials in bubblewrap. The program sees its real paths, and all that it changes lands in overlays."""

import contextlib
import itertools
import os
import stat
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

from msgspec.structs import astuple

from envcheck.base import processes
from envcheck.solve.candidates import Tree
from envcheck.solve.containment.layer import Layer
from envcheck.solve.containment.mounts import Cover, Mounts, bound_sockets, cover_for
from envcheck.solve.containment.project_copy import SMALL_BYTES, ProjectCopy
from envcheck.solve.containment.states import BYTECODE, entries_in, entries_under, is_folder, is_inside
from envcheck.solve.containment.view import FileChange, View, is_not_the_projects
from envcheck.solve.git import commit_in, git

_MOST_LOOKED_AT = 20_000  # Entries of the project. What lies past them is admitted when a trial writes it.
_SMALL_FILE = 2**20
_BEFORE_OVERLAYS = ("--ro-bind", "/", "/")
_DEVICES = ("--dev-bind", "/dev", "/dev", "--bind", "/proc", "/proc")


class OverlayView(View):
    """`bubblewrap` starts that program. The project's own packages are built in `copy`."""

    is_protected = True

    def __init__(self, bubblewrap: Sequence[str], layer: Layer, copy: ProjectCopy, likely: Iterable[str]) -> None:
        """`likely` has folders that a trial may write, besides the project and those that its links lead to."""
        super().__init__(copy.root)
        self.bubblewrap, self.layer, self.copy = bubblewrap, layer, copy
        self._mounts = Mounts.here()
        self._is_all_mine = os.getuid() == 0 and "--unshare-user" not in bubblewrap
        self._folders: set[str] = set()  # These are in the layer from the start, and so are copies of the files.
        self._files: set[str] = set()
        self._bytecode: dict[str, str] = {}
        self._refused: set[str] = set()  # Folders on whose file system Linux makes no overlay.
        self._cover = Cover((), ())
        self._mounted: dict[str, list[str]] = {}  # For each replaced folder, the entries that are not copied.
        self._take([self.real_root, *likely, *self._in_the_project()])

    @property
    def covers_the_project(self) -> bool:
        return self._cover.covers(self.real_root)

    def original(self, text: str) -> str:
        return self.copy.original(text)

    def places(self) -> dict[str, str]:
        return super().places() | {str(self.copy.location): "<project>", str(self.copy.folder): ""}

    def stored_at(self, path: str) -> str:
        real = os.path.realpath(path)
        return self.layer.upper(real) if os.path.exists(self.layer.upper(real)) else path

    def lacks(self, path: str) -> bool:
        return self.layer.hides(os.path.realpath(path))

    def reset(self, tree: Tree) -> None:
        named = dict.fromkeys(map(self.path_of, tree.without))
        hidden = [path for path in named if not any(str(folder) in named for folder in Path(path).parents)]
        self.admit([path for path in hidden if self.stops(path)])
        self._fill_layer()
        if tree.revision:
            commit = commit_in(self.root, tree.revision)
            inside = self.enclosed([], self.root, [])
            git(["read-tree", "--reset", "-u", commit], self.root, inside=inside)
            git(["update-ref", "--no-deref", "HEAD", commit], self.root, inside=inside)
        for path in hidden:
            self.layer.hide(path, is_overlaid=os.path.dirname(path) not in self._cover.replaced)
        for name, content in tree.edits:
            self.layer.add_file(os.path.realpath(self.path_of(name)), content)
        self.layer.settle()

    def lend(self, path: str, content: bytes) -> None:
        real = os.path.realpath(path)
        if self._cover.covers(os.path.dirname(real)):
            self.layer.add_file(real, content)

    def enclosed(self, words: Sequence[str], cwd: Path, writable: Sequence[Path]) -> list[str]:
        options = self._mounting(self._cover)
        for socket in bound_sockets():
            if any(is_inside(socket, folder) for folder in self._cover.overlays):
                options += ["--bind-try", socket, socket]
        for folder in map(os.path.realpath, writable):
            options += ["--bind", folder, folder]
        for folder in dict.fromkeys((self.layer.on_disk, self.layer.in_memory)):
            options += ["--tmpfs", folder]
        if self.copy.folder and self.copy.folder.exists():  # An editable install leads there, and so to the real paths.
            options += ["--tmpfs", str(self.copy.folder.parent), "--symlink", os.sep, str(self.copy.folder)]
        return [*self.bubblewrap, *options, "--chdir", str(cwd), "--", *words]

    def status_of(self, status: int | None) -> int | None:
        """bubblewrap tells of a signal as a shell does."""
        return 128 - status if status and 128 < status < 160 else status

    def agent_job(self, writable: Sequence[Path]) -> dict[str, object]:
        return {"overlaid": True}

    def changes(self, written: Collection[str]) -> Iterator[FileChange]:
        return self.layer.changes()

    def stops(self, path: str) -> bool:
        folder = _nearest_folder(path)
        if self._is_all_mine and any(is_inside(folder, top) for top in self._cover.overlays):
            return False
        if not os.access(path if os.path.lexists(path) else folder, os.W_OK) or not self._mounts.is_for_files(path):
            return False
        if not self._cover.covers(folder):
            return True
        if os.path.isfile(path) and path not in self._files:
            is_mounted = folder in self._cover.replaced and not _is_small_file(path)
            if is_mounted or self._is_foreign(path):
                return True
        above = itertools.takewhile(lambda item: not self._is_in_layer(item), map(str, Path(folder, "x").parents))
        return any(map(self._is_foreign, above))

    def admit(self, paths: Collection[str]) -> bool:
        before = (self._cover, len(self._folders), len(self._files))
        self._take(paths)
        return before != (self._cover, len(self._folders), len(self._files))

    def keep_bytecode(self, prefix: Path, *, is_scratch: bool) -> None:
        top = os.path.realpath(prefix)
        for folder, _, names in os.walk(self.layer.upper(top)):
            real_folder = top + folder.removeprefix(self.layer.upper(top))
            if os.path.basename(folder) != BYTECODE or not os.path.isdir(os.path.dirname(real_folder)):
                continue
            kept = real_folder if is_scratch else os.path.join(self.layer.on_disk, "bytecode") + real_folder
            with contextlib.suppress(OSError):  # The layer may be on another disk. Then Python compiles again.
                os.makedirs(kept, exist_ok=True)
                for name in names:
                    os.replace(os.path.join(folder, name), os.path.join(kept, name))
                    if not is_scratch:
                        self._bytecode[os.path.join(real_folder, name)] = os.path.join(kept, name)

    def _in_the_project(self) -> Iterator[str]:
        """Yield where the project's links lead, and its entries that an overlay cannot change as they are."""
        room = SMALL_BYTES
        for entry in itertools.islice(entries_under(self.real_root, is_not_the_projects), _MOST_LOOKED_AT):
            if entry.is_symlink():
                yield _nearest_folder(os.path.realpath(entry.path))
            elif self._is_foreign(entry.path) and os.access(entry.path, os.W_OK):
                size = 0 if entry.is_dir() else entry.stat().st_size
                if size <= min(room, _SMALL_FILE):
                    room -= size
                    yield entry.path

    def _is_foreign(self, path: str) -> bool:
        """Return whether an entry has another owner or group. A user's overlay cannot copy that to its layer."""
        if self._is_all_mine:
            return False
        status = os.lstat(path)
        return (status.st_uid, status.st_gid) != (os.getuid(), os.getgid())

    def _is_in_layer(self, folder: str) -> bool:
        return folder in self._folders or folder in self._cover.overlays or folder in self._cover.replaced

    def _take(self, paths: Iterable[str]) -> None:
        """Cover some real paths, and put in the layer what an overlay could not change by itself."""
        wanted = {self.real_root, *self._cover.overlays, *self._cover.replaced}
        for path in paths:
            folder = _nearest_folder(path)
            if self._mounts.is_for_files(folder) and folder not in self._refused:
                wanted.add(folder)
                self._folders.update(map(str, Path(folder, "x").parents))
                if os.path.isfile(path) and (self._is_foreign(path) or self._mounts.holds_one(folder)):
                    self._files.add(path)
        cover = cover_for(wanted, self._mounts)
        cover = Cover(tuple(top for top in cover.overlays if top not in self._refused), cover.replaced)
        if cover != self._cover and not self._mounts_well(cover):
            self._refused.update(top for top in cover.overlays if not self._mounts_well(Cover((top,), ())))
            cover = Cover(tuple(top for top in cover.overlays if top not in self._refused), cover.replaced)
        self._cover = cover

    def _mounts_well(self, cover: Cover) -> bool:
        cover = Cover(cover.overlays, ())
        self._make_room(cover)
        return processes.run([*self.bubblewrap, *self._mounting(cover), "--", "/bin/sh", "-c", ":"]).status == 0

    def _make_room(self, cover: Cover) -> None:
        self.layer.clear()
        for folder in (*cover.overlays, *cover.replaced):
            self.layer.add_folder(folder)
        for folder in cover.overlays:
            os.makedirs(self.layer.work(folder), exist_ok=True)

    def _fill_layer(self) -> None:
        self._cover = Cover(*(tuple(filter(is_folder, folders)) for folders in astuple(self._cover)))
        self._make_room(self._cover)
        for folder in filter(self._cover.covers, self._folders):
            self.layer.add_folder(folder)
        for folder in self._cover.replaced:
            self._mounted[folder] = []
            for entry in entries_in(folder):
                self._add_entry(folder, entry.path)
        for path, source in ({file: file for file in self._files} | self.copy.built).items():
            self.layer.add_copy(path, source)
        for path, source in self._bytecode.items():
            self.layer.add_shared(path, source)

    def _add_entry(self, folder: str, path: str) -> None:
        """Put an entry of a replaced folder in the layer: a copy if it is small, and else a place to mount it on."""
        if path in self._files or os.path.islink(path) or _is_small_file(path):
            self.layer.add_copy(path, path)
            return
        self._mounted[folder].append(path)
        if is_folder(path):
            self.layer.add_folder(path)
        else:
            self.layer.add_file(path, b"")

    def _mounting(self, cover: Cover) -> list[str]:
        options = list(_BEFORE_OVERLAYS)
        for folder in cover.replaced:
            options += ["--bind", self.layer.upper(folder), folder]
            for path in self._mounted.get(folder, ()):
                options += ["--ro-bind-try", path, path]
        options += _DEVICES
        for folder in cover.overlays:
            options += ["--overlay-src", folder, "--overlay", self.layer.upper(folder), self.layer.work(folder), folder]
        return options


def _nearest_folder(path: str) -> str:
    while not is_folder(path):
        path = os.path.dirname(path)
    return path


def _is_small_file(path: str) -> bool:
    try:
        status = os.lstat(path)
    except OSError:
        return False
    return stat.S_ISREG(status.st_mode) and status.st_size <= _SMALL_FILE
