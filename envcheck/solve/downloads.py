"""The cache of downloads. Of a file, only the blocks that are read are fetched, and none twice."""

import contextlib
import io
import itertools
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import httpx2
from msgspec import Struct

from envcheck.base.cache import cache_dir, digest, disposable_folder
from envcheck.base.errors import CouldNotTell
from envcheck.base.files import replace_file

BLOCK = 2**18
_MOST_WITHOUT_RANGES = 300 * 2**20
_MOST_CACHED = 2**30


class Unreadable(Exception):
    """A release's file cannot be read, or is past a limit. The argument says why."""


def cache_folder() -> Path:
    """Return the folder of downloads, after dropping the oldest blocks beyond its bound. Whole files stay."""
    folder = disposable_folder(cache_dir() / "stacks" / "downloads")
    with contextlib.suppress(OSError):
        blocks = sorted(
            (entry.stat().st_mtime, entry.path) for entry in os.scandir(folder) if entry.name.endswith(".block")
        )
        for _, path in blocks[: -(_MOST_CACHED // BLOCK)]:
            os.unlink(path)
    return folder


class Address(Struct, frozen=True):
    """Where a file is, and how to ask for it."""

    url: str
    name: str
    hash: str | None = None
    headers: Mapping[str, str] = {}
    largest_at_once: float = _MOST_WITHOUT_RANGES  # What a server without ranges may send.


class RemoteFile(io.RawIOBase):
    """Reads by range requests, and keeps each block in a folder. A server without ranges sends the whole file once."""

    def __init__(self, client: Any, address: Address, folder: Path) -> None:
        self._client, self._address = client, address
        self._stem = str(folder / digest(address.url, address.hash)[:32])
        self._position = 0
        self.downloaded = 0
        try:
            self.size = int(Path(f"{self._stem}-size.block").read_text())
        except (OSError, ValueError):
            self._download(0, 1)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def seek(self, offset: int, whence: int = 0) -> int:
        self._position = max(0, offset + (0, self._position, self.size)[whence])
        return self._position

    def read(self, size: int = -1) -> bytes:
        end = self.size if size < 0 else min(self.size, self._position + size)
        self.fetch([(self._position, end)])
        pieces = []
        while self._position < end:
            with open(self._block(self._position // BLOCK), "rb") as stream:
                stream.seek(self._position % BLOCK)
                pieces.append(stream.read(end - self._position))
            if not pieces[-1]:
                raise Unreadable("the download is cut short")
            self._position += len(pieces[-1])
        return b"".join(pieces)

    def fetch(self, spans: Iterable[tuple[int, int]]) -> None:
        """Get the blocks that some spans of bytes lie in, those next to each other in one request."""
        wanted = {number for start, end in spans for number in range(start // BLOCK, -(-min(end, self.size) // BLOCK))}
        missing = sorted(number for number in wanted if not self._block(number).exists())
        for _, group in itertools.groupby(enumerate(missing), lambda pair: pair[1] - pair[0]):
            numbers = [number for _, number in group]
            if not self._block(numbers[0]).exists():
                self._download(numbers[0], len(numbers))

    def forget(self) -> None:
        """Remove its blocks from the cache."""
        for path in (*map(self._block, range(self.size // BLOCK + 1)), Path(f"{self._stem}-size.block")):
            path.unlink(missing_ok=True)

    def _block(self, number: int) -> Path:
        return Path(f"{self._stem}-{number}.block")

    def _download(self, first: int, count: int) -> None:
        headers = {"Range": f"bytes={first * BLOCK}-{(first + count) * BLOCK - 1}", "Accept-Encoding": "identity"}
        try:
            with self._client.stream(
                "GET", self._address.url, headers={**self._address.headers, **headers}
            ) as response:
                if response.status_code not in (200, 206):
                    raise Unreadable(f"the index answers with status {response.status_code}")
                if response.status_code == 206:
                    self._store(response.iter_bytes(BLOCK), first, count * BLOCK)
                    self.size = int(response.headers["Content-Range"].rpartition("/")[2])
                else:
                    self.size = self._store(response.iter_bytes(BLOCK), 0, self._address.largest_at_once)
        except httpx2.HTTPError as error:
            hint = "check the network, and the index in your pip settings"
            raise CouldNotTell(f"cannot download {self._address.name}", detail=str(error), hint=hint) from error
        except (KeyError, ValueError) as error:
            raise Unreadable("the index does not say how large the file is") from error
        replace_file(Path(f"{self._stem}-size.block"), b"%d" % self.size)

    def _store(self, blocks: Iterable[bytes], first: int, limit: float) -> int:
        received = 0
        for number, block in enumerate(blocks, first):
            received += len(block)
            if received > limit:
                raise Unreadable(f"the index sends more than {limit / 2**20:.0f} MB at once")
            replace_file(self._block(number), block)
        self.downloaded += received
        return received
