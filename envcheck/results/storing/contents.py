"""Read a result by its format, as arrays and texts that can be compared a part at a time."""

import bz2
import contextlib
import gzip
import itertools
import json
import lzma
import os
import re
import sqlite3
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import IO, Any

from envcheck.base.files import file_digest
from envcheck.base.values import replace
from envcheck.results.records import Leaf, Leaves, Part, Result

Opener = Callable[[str, Path], Leaves | str]  # Opens a file in the side that wrote it. A text says why it could not.

_LONGEST_PIECE = 2**20
_LARGEST_JSON = 16 * 2**20  # A larger one is compared as text, since parsing takes ten times its size.
_DEEPEST = 3  # Archives inside archives.
_MOST_MEMBERS = 20_000
_COMPRESSED: dict[bytes, Callable[[Path], Any]] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}
_OF_THE_SIDE = {
    b"\x89HDF": "hdf5",
    b"CDF": "netcdf",
    b"PAR1": "parquet",
    b"ARROW1": "arrow",
    b"MATLAB": "matlab",
    b"\x80": "pickle",
}
_BY_NAME = {r"\.safetensors$": "safetensors", r"(^|/)events\.out\.tfevents\.[^/]*$": "events", r"\.wandb$": "wandb"}
_OF_MLFLOW = {"metrics": "key, step, value", "params": "key, value"}  # Its other tables and columns are its books.
_PICKLES = (".pkl", ".pickle", ".joblib", ".p", ".sav")
_PICTURES = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"II*\0", b"MM\0*", b"BM", b"RIFF")
_DAMAGE = (ValueError, EOFError, OSError, RecursionError, RuntimeError, zlib.error, lzma.LZMAError)
_DAMAGE += (sqlite3.Error, tarfile.TarError, zipfile.BadZipFile)  # type: ignore[assignment]


@dataclass
class FolderContents:
    """The contents of a run, as files that are named for their digests."""

    folder: Path
    places: Sequence[tuple[str, str]] = ()  # The run's own folders, each with the word that stands for it.
    opener: Opener | None = None
    room: int = 2**40  # How many more bytes may be unpacked.
    _known: dict[tuple[str, str], dict[str, Part]] = field(default_factory=dict)
    opened: dict[str, Leaves] = field(default_factory=dict)  # What the opener has found, by the file's digest.

    def of_result(self, result: Result) -> dict[str, Part]:
        """Return a result's parts by their names. What cannot be read is one part that is `cut`."""
        if result.leaves is not None:
            return {path: self.of_leaf(leaf) for path, leaf in result.leaves}
        if not result.digest:
            return {"": Part(Leaf("texts"), lines=lambda: iter(["the file is deleted"]))}
        key, path = (result.name, result.digest), self.folder / result.digest
        if not path.is_file():
            return _unread("only its digest was kept")
        if result.kind in ("stream", "sent", "link"):
            return {"": self._text(path)}
        if key not in self._known:
            try:
                self._known[key] = self._read(path, result.name.lower(), 0, result.digest)
            except _DAMAGE as error:
                self._known[key] = _unread(f"it cannot be read ({error})")
        return self._known[key]

    def of_leaf(self, leaf: Leaf) -> Part:
        path = self.folder / leaf.blob
        if not (leaf.blob and path.is_file()):
            return Part(leaf)
        if leaf.kind == "texts":
            return replace(self._text(path), leaf=leaf)
        return Part(leaf, chunks=lambda: _arrays().stored_chunks(path, leaf.stored or "<f8", 0))

    def content(self, blob: str, limit: int) -> bytes | None:
        """Return the bytes with a digest, if they were kept and are no more than the limit."""
        path = self.folder / blob
        if not (blob and path.is_file()) or path.stat().st_size > limit:
            return None
        return path.read_bytes()

    def _read(self, path: Path, name: str, depth: int, digest: str) -> dict[str, Part]:
        with open(path, "rb") as stream:
            start = stream.read(8192)
        if depth > _DEEPEST:
            return _unread("its archives are nested too deeply")
        for magic, opened in _COMPRESSED.items():
            if start.startswith(magic):
                with opened(path) as stream:
                    return self._read(self._unpacked(stream), re.sub(r"\.(gz|bz2|xz)$", "", name), depth + 1, digest)
        if kind := next((kind for pattern, kind in _BY_NAME.items() if re.search(pattern, name)), None):
            return self._in_its_side(kind, path, digest)
        if start.startswith(b"PK\3\4"):
            return self._zip(path, depth, digest)
        if start[257:262] == b"ustar":
            with tarfile.open(path) as archive:
                files = (item for item in archive if item.isfile())
                return self._members(((item.name, archive.extractfile(item)) for item in files), depth)
        if start.startswith(b"\x93NUMPY"):
            return _arrays().npy_parts(path) or self._in_its_side("numpy", path, digest)
        if start.startswith(b"SQLite format 3"):
            return self._tables(path)
        kinds = [kind for magic, kind in _OF_THE_SIDE.items() if start.startswith(magic) and b"\0" in start]
        if kinds or name.endswith(_PICKLES) or start.startswith(b"\x80"):
            return self._in_its_side(next(iter(kinds), "pickle"), path, digest)
        if start.startswith(_PICTURES) and b"\0" in start:
            return dict(_arrays().image_parts(path))
        if b"\0" in start or start.startswith(b"%PDF"):
            return _unread("envcheck cannot read its format")
        if name.endswith((".json", ".geojson")) and path.stat().st_size < _LARGEST_JSON:
            with contextlib.suppress(ValueError):
                return {"": self._json(path)}
        return {"": self._text(path, is_table=name.endswith((".csv", ".tsv")))}

    def _in_its_side(self, kind: str, path: Path, digest: str) -> dict[str, Part]:
        found: Leaves | str = "only the side that wrote it can open it"
        if digest and digest in self.opened:
            found = self.opened[digest]
        elif self.opener:
            found = self.opener(kind, path)
        if isinstance(found, str):
            return _unread(found)
        self.opened[digest] = found
        return {name: self.of_leaf(leaf) for name, leaf in found}

    def _zip(self, path: Path, depth: int, digest: str) -> dict[str, Part]:
        with zipfile.ZipFile(path) as archive:
            names = [name for name in archive.namelist() if not name.endswith("/")]
            if any(name.endswith("/data.pkl") for name in names):
                return self._in_its_side("checkpoint", path, digest)
            # An office file says there when and by what it was written.
            return self._members(
                ((name, archive.open(name)) for name in names if not name.startswith("docProps/")), depth
            )

    def _members(self, members: Iterable[tuple[str, IO[bytes] | None]], depth: int) -> dict[str, Part]:
        parts = {}
        for number, (name, stream) in enumerate(members):
            if number > _MOST_MEMBERS or stream is None:
                return _unread("it has too many members")
            path = self._unpacked(stream)
            inner = self._read(path, name.lower(), depth + 1, "")
            for key, part in inner.items():
                if part.leaf.kind == "cut":  # Equal bytes still settle it.
                    part = Part(replace(part.leaf, digest=file_digest(path)))
                parts[f"{name.removesuffix('.npy')} {key}".strip()] = part
        return parts

    def _scratch_file(self) -> Path:
        return self.folder / f"{os.urandom(8).hex()}.part"

    def _unpacked(self, stream: IO[bytes]) -> Path:
        path = self._scratch_file()
        with open(path, "wb") as copy:
            while chunk := stream.read(2**20):
                self.room -= copy.write(chunk)
                if self.room < 0:
                    raise ValueError("it unpacks to more than the limit")
        return path

    def _text(self, path: Path, *, is_table: bool = False) -> Part:
        return Part(Leaf("texts"), lines=partial(lines_in, path, self.places), is_table=is_table)

    def _written(self, rows: Iterable[str]) -> Part:
        path = self._scratch_file()
        with open(path, "w", encoding="utf-8", errors="replace") as stream:
            stream.writelines(f"{row}\n" for row in rows)
        return self._text(path)

    def _json(self, path: Path) -> Part:
        return self._written(_rows_of(json.loads(path.read_bytes()), ""))

    def _tables(self, path: Path) -> dict[str, Part]:
        with contextlib.closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as database:
            names = database.execute("select name from sqlite_master where type = 'table' order by name").fetchall()
            queries = {name: 'select * from "{}"'.format(name.replace('"', '""')) for (name,) in names}
            if {"latest_metrics", "experiments", "runs", *_OF_MLFLOW} <= queries.keys():
                queries = {
                    name: f"select {columns} from {name} order by 1, rowid" for name, columns in _OF_MLFLOW.items()
                }
            parts = {}
            for name, query in queries.items():
                cursor = database.execute(query)
                heading = [column[0] for column in cursor.description]
                rows = ("\t".join(map(str, row)) for row in itertools.chain([heading], cursor))
                parts[f"table {name}"] = replace(self._written(rows), is_table=True)
            return parts


def _arrays() -> Any:
    """numpy takes a while to load, and most comparisons are settled without it."""
    from envcheck.results.storing import arrays

    return arrays


def _unread(why: str) -> dict[str, Part]:
    return {"": Part(Leaf("cut", why))}


def _rows_of(value: object, path: str) -> Iterator[str]:
    """Yield a row for each value in some JSON, with its path. The order of an object's keys is layout."""
    if isinstance(value, dict) and value:
        for key in sorted(value):
            yield from _rows_of(value[key], f"{path}.{key}" if path else key)
    elif isinstance(value, list) and any(isinstance(item, dict | list) for item in value):
        for index, item in enumerate(value):
            yield from _rows_of(item, f"{path}[{index}]")
    else:
        yield f"{path} = {json.dumps(value, ensure_ascii=False)}"


def lines_in(path: Path, places: Sequence[tuple[str, str]] = ()) -> Iterator[str]:
    """Yield a file's lines. A long one comes in pieces that end between two words."""
    with open(path, encoding="utf-8-sig", errors="backslashreplace", newline=None) as stream:
        rest = ""
        while piece := stream.readline(_LONGEST_PIECE):
            line, rest = rest + piece, ""
            if len(piece) == _LONGEST_PIECE and not piece.endswith("\n"):
                end = max(map(line.rfind, " ,\t")) + 1 or len(line)
                line, rest = line[:end], line[end:]
            if os.sep in line or "[" in line:
                for folder, word in places:
                    line = line.replace(folder, word)
            yield line
        if rest:
            yield rest
