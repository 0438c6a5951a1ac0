"""The cache of results. Whatever goes wrong with it, the answer is a miss."""

import contextlib
import hashlib
import io
import os
import pickle
import sys
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import platformdirs

from envcheck.base.files import Stamp, listing, replace_file, stamp, stamps

MAX_BYTES = 64 * 2**20
DISPOSABLE = ".envcheck-disposable"  # Marks a folder in the cache that envcheck made.
_ROOMS_OF_VALUES = ("envcheck.base.", "envcheck.project.", "envcheck.check.", "envcheck.solve.")
_START = b"envcheck"


def cache_dir() -> Path:
    """Return where envcheck keeps what it can make again."""
    return Path(
        os.environ.get("ENVCHECK_CACHE_DIR") or platformdirs.user_cache_dir("envcheck", appauthor=False)
    ).absolute()


def disposable_folder(folder: Path) -> Path:
    """Make a folder, and mark it as one that `cache clear` may remove."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / DISPOSABLE).touch()
    return folder


def digest(*parts: object) -> str:
    """Return a key for values whose `repr` is stable."""
    return hashlib.sha256(repr(parts).encode("utf-8", "backslashreplace")).hexdigest()


class Cache:
    """Values by key. An entry also lists files, and holds only while their stamps are unchanged."""

    def __init__(self, *, enabled: bool = True) -> None:
        self.enabled = enabled
        self.folder = cache_dir() / "results"
        self.watched: dict[str, Stamp] = {}  # Every file that the values so far depend on.
        self.code: dict[str, Stamp] = {}  # The same for files that were only scanned.
        self.can_replay = enabled  # Whether those files decide the whole run; see `cli/replay.py`.

    def watch(self, paths: Iterable[str]) -> dict[str, Stamp]:
        """Note that the run depends on some files, and return their stamps."""
        now = stamps(paths)
        self._note(now)
        return now

    def get(self, *key: object) -> Any:
        """Return the stored value, or None if there is none or a file has changed."""
        if not self.enabled:
            return None
        path = self._path(key)
        try:
            content = path.read_bytes()
            if content[:32] != _checksum(path.name, content[32:]):
                return None
            watched, value = _ModelUnpickler(io.BytesIO(content[32:])).load()
            if any(stamp(file) != then for file, then in watched.items()):
                return None
        except Exception:  # Unpickling can raise nearly anything.
            return None
        self._note(watched)
        with contextlib.suppress(OSError):
            os.utime(path)
        return value

    def put(self, *key: object, value: object, watch: Mapping[str, Stamp] | None = None) -> None:
        """Store a value made of builtins and of envcheck's frozen classes."""
        if not self.enabled:
            return
        self._note(watch or {})
        path = self._path(key)
        content = pickle.dumps((dict(watch or {}), value), pickle.HIGHEST_PROTOCOL)
        with contextlib.suppress(OSError):
            self.folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            replace_file(path, _checksum(path.name, content) + content)
            self._trim()

    def _note(self, stamps: Mapping[str, Stamp]) -> None:
        for path, then in stamps.items():
            self.watched.setdefault(path, then)

    def _path(self, key: tuple[object, ...]) -> Path:
        return self.folder / (digest(_own_code(), key)[:40] + ".entry")

    def _trim(self) -> None:
        entries = [(entry.stat(), entry.path) for entry in os.scandir(self.folder) if entry.name.endswith(".entry")]
        total = 0
        for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime):
            total += max(status.st_size, 32 * 1024)  # Small entries count for more, which bounds their number too.
            if total > MAX_BYTES and is_entry(Path(path)):
                os.unlink(path)


def _checksum(name: str, content: bytes) -> bytes:
    return (_START + hashlib.sha256(name.encode() + content).digest())[:32]


def is_entry(path: Path) -> bool:
    """Return whether envcheck wrote a file in the folder of results."""
    try:
        content = path.read_bytes() if path.suffix == ".entry" else b""
    except OSError:
        return False
    # The first release began an entry with its checksum alone.
    return content.startswith((_START, hashlib.sha256(path.name.encode() + content[32:]).digest()))


@cache
def _own_code() -> str:
    """Changes with envcheck's own source, so that no entry outlives the code that made it."""
    root = os.path.dirname(os.path.dirname(__file__))
    folders, files = [root], []
    for folder in folders:
        names = listing(folder)
        files += [os.path.join(folder, name) for name in names if name.endswith(".py")]
        # An installed envcheck also holds the catalogue, whose files are watched one by one.
        inner = (name for name in names if "." not in name and name not in ("__pycache__", "probes", "lockfiles"))
        folders += [os.path.join(folder, name) for name in inner]
    return digest(sys.version, root, [stamp(file) for file in files])


class _ModelUnpickler(pickle.Unpickler):
    """Builds envcheck's frozen values and nothing else, so that an entry cannot run code."""

    def find_class(self, module: str, name: str) -> Any:
        if module.startswith(_ROOMS_OF_VALUES) and "." not in name:
            found = super().find_class(module, name)
            settings = getattr(found, "__struct_config__", None) or getattr(found, "__dataclass_params__", None)
            if isinstance(found, type) and getattr(settings, "frozen", False):
                return found
        raise pickle.UnpicklingError(f"{module}.{name} is not one of envcheck's values")
