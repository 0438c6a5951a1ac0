"""Work out which folders can carry an overlay. Linux refuses one on a folder that holds a mount point."""

import os
import re
import stat
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec import Struct

from envcheck.solve.containment.states import entries_in, is_folder, is_inside

SHARED_MEMORY = "/dev/shm"
_OF_THE_SYSTEM = ("/dev", "/proc", "/sys", "/run")
_MOST_MOUNTED = 1000  # bubblewrap takes 9,000 arguments.


class Mounts(Struct, frozen=True):
    """The mount points, and those of them on which nothing can be written."""

    points: frozenset[str]
    closed: frozenset[str]

    @classmethod
    def parse(cls, table: str) -> "Mounts":
        """Read the text of /proc/self/mountinfo. Of two mounts on one point, the later one is in effect."""
        is_closed = {}
        for row in table.splitlines():
            fields = row.split(" ")
            point = re.sub(r"\\([0-7]{3})", lambda match: chr(int(match[1], 8)), fields[4])
            kind = fields[fields.index("-") + 1]
            is_closed[point] = "ro" in fields[5].split(",") or kind == "autofs"
        return cls(frozenset(is_closed), frozenset(point for point in is_closed if is_closed[point]))

    @classmethod
    def here(cls) -> "Mounts":
        return cls.parse(os.fsdecode(Path("/proc/self/mountinfo").read_bytes()))

    def holds_one(self, folder: str) -> bool:
        """Return whether there is a mount point somewhere below a folder."""
        return any(point != folder and is_inside(point, folder) for point in self.points)

    def is_for_files(self, path: str) -> bool:
        """Return whether a path lies where users can keep files."""
        mount = max((point for point in self.points if is_inside(path, point)), key=len, default=os.sep)
        is_of_the_system = any(is_inside(path, folder) for folder in _OF_THE_SYSTEM)
        return mount not in self.closed and (is_inside(path, SHARED_MEMORY) or not is_of_the_system)

    def widest_around(self, folder: str) -> str:
        """Return the highest folder that holds this one and no mount point. This one must hold none."""
        while folder != os.sep and not self.holds_one(os.path.dirname(folder)):
            folder = os.path.dirname(folder)
        return folder


class Cover(Struct, frozen=True):
    """How the folders that a trial may write are kept from it."""

    overlays: tuple[str, ...]
    # A folder that holds a mount point is replaced by a plain one, with copies of its files, and its folders mounted.
    replaced: tuple[str, ...]

    def covers(self, folder: str) -> bool:
        return folder in self.replaced or any(is_inside(folder, top) for top in self.overlays)


def cover_for(folders: Iterable[str], mounts: Mounts) -> Cover:
    """Return the cover for some real folders, and for each folder at the top that takes an overlay."""
    at_the_top = (entry.path for entry in entries_in(os.sep) if entry.is_dir(follow_symlinks=False))
    overlays = {folder for folder in at_the_top if mounts.is_for_files(folder) and not mounts.holds_one(folder)}
    replaced = set()
    for folder in (inner for top in folders for inner in _down_to_mounts(top, mounts)):
        if not mounts.holds_one(folder):
            overlays.add(mounts.widest_around(folder))
        elif _can_replace(folder):
            replaced.add(folder)
    return Cover(tuple(sorted(overlays)), tuple(sorted(replaced)))


def _down_to_mounts(folder: str, mounts: Mounts) -> Iterator[str]:
    """Yield a folder. If it holds a mount point and is the user's own, yield its folders in the same way."""
    if not (mounts.is_for_files(folder) and is_folder(folder)):
        return
    yield folder
    if mounts.holds_one(folder) and _can_replace(folder) and not os.stat(folder).st_mode & stat.S_ISVTX:
        for entry in entries_in(folder):
            yield from _down_to_mounts(entry.path, mounts)


def _can_replace(folder: str) -> bool:
    return folder != os.sep and os.access(folder, os.W_OK) and len(entries_in(folder)) <= _MOST_MOUNTED


def bound_sockets() -> list[str]:
    """Return the sockets at which this machine's servers listen. None can be reached through an overlay."""
    try:
        rows = os.fsdecode(Path("/proc/net/unix").read_bytes()).splitlines()
    except OSError:
        return []
    paths = {row.split(None, 7)[-1] for row in rows}
    return sorted({os.path.realpath(path) for path in paths if path.startswith(os.sep) and os.path.exists(path)})
