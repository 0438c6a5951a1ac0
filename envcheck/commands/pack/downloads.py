"""Get locked files side by side, from a cache where one has them. A download that was cut short goes on from there."""

import hashlib
import math
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from threading import Event, Lock
from typing import Any
from urllib.parse import unquote

from filelock import FileLock
from msgspec import Struct

from envcheck.base.cache import digest
from envcheck.base.errors import CouldNotTell, EnvcheckError
from envcheck.base.progress import Progress
from envcheck.project.locks import Artifact
from envcheck.project.target.distributions import path_of_url
from envcheck.solve.conda.channels import Channels, expand
from envcheck.solve.downloads import Address, RemoteFile, Unreadable, cache_folder
from envcheck.solve.pypi.package_index import PackageIndex
from envcheck.solve.pypi.pip_settings import Options, read_pip_settings

_AT_ONCE = 8
_ATTEMPTS = 3
_PIECE = 16 * 2**20  # The bytes of one request.


class Got(Struct, frozen=True):
    """A file on this machine that has the lock's hash."""

    path: Path
    sha256: str


@dataclass
class Downloader:
    """rattler and uv keep only what they have unpacked, so their caches cannot serve. conda's and mamba's can."""

    channels: Channels
    options: Options
    progress: Progress
    _folder: Path = field(default_factory=cache_folder)
    _is_stopped: Event = field(default_factory=Event)
    _client_lock: Lock = field(default_factory=Lock)

    def get(self, files: Sequence[Artifact]) -> dict[Artifact, Got]:
        files = list(dict.fromkeys(files))
        found = {}
        with self.progress.step("Getting the packages", len(files)) as advance, ThreadPoolExecutor(_AT_ONCE) as pool:
            try:
                for file, got in zip(files, pool.map(self._one, files), strict=True):
                    found[file] = got
                    advance(1)
            except BaseException:
                self._is_stopped.set()
                pool.shutdown(cancel_futures=True)
                raise
        return found

    def _one(self, file: Artifact) -> Got:
        own = self._folder / digest(file.sha256 or file.md5 or file.url)[:32]
        with FileLock(f"{own}.lock"):
            for path in (own, *self._copies(file)):
                if path.is_file() and (got := _checked(path, file)):
                    return got
            part = own.with_suffix(".part")
            for _ in range(2):  # The blocks that an earlier call has left may be the trouble.
                self._download(file, part)
                if got := _checked(part, file):
                    return Got(part.replace(own), got.sha256)
                part.unlink()
        raise _mismatch(file)

    def _copies(self, file: Artifact) -> Iterator[Path]:
        if file.url.startswith("file:"):
            yield Path(path_of_url(file.url))
        if file.sha256 or file.md5:
            yield from (Path(folder, unquote(file.file_name)) for folder in self._folders)

    @cached_property
    def _folders(self) -> list[str]:
        """The folders in which conda, mamba and pip's settings keep whole files."""
        roots = [os.environ.get(name) for name in ("MAMBA_ROOT_PREFIX", "CONDA_ROOT")]
        roots += [os.path.dirname(os.path.dirname(os.environ.get("CONDA_EXE", "")))]
        roots += [os.path.expanduser(f"~/{name}") for name in (".conda", ".mamba", "micromamba")]
        folders = [os.path.join(root, "pkgs") for root in roots if root]
        folders += os.environ.get("CONDA_PKGS_DIRS", "").split(",")
        return list(filter(None, [*folders, *read_pip_settings().get("find-links", "").split()]))

    @cached_property
    def _client(self) -> Any:
        return PackageIndex(self.options).client

    def _download(self, file: Artifact, part: Path) -> None:
        if file.url.startswith("file:"):
            if os.path.isfile(path_of_url(file.url)):
                raise _mismatch(file)
            raise EnvcheckError(f"the lock's file {file.file_name} is gone", hint="put it back, or lock again")
        url, headers = expand(file.url), dict[str, str]()
        if file.file_name.endswith((".conda", ".tar.bz2")) and file.url.count("/") > 3:
            url, headers = self.channels.request_for(file.url)
        address = Address(url, file.file_name, file.sha256, headers, largest_at_once=math.inf)
        hint = "check the network and your credentials; running it again goes on from here"
        for attempt in range(1, _ATTEMPTS + 1):
            try:
                return self._copy(address, part)
            except (CouldNotTell, Unreadable) as error:
                detail = error.detail if isinstance(error, CouldNotTell) else str(error)
                if attempt == _ATTEMPTS:
                    raise EnvcheckError(f"cannot download {file.file_name}", detail=detail, hint=hint) from error
        return None

    def _copy(self, address: Address, part: Path) -> None:
        with self._client_lock:
            client = self._client
        remote = RemoteFile(client, address, self._folder)
        with open(part, "wb") as stream:
            while piece := remote.read(_PIECE):
                stream.write(piece)
                if self._is_stopped.is_set():
                    raise EnvcheckError("interrupted")
        remote.forget()


def _checked(path: Path, file: Artifact) -> Got | None:
    with open(path, "rb") as stream:
        sha256 = hashlib.file_digest(stream, "sha256").hexdigest()
        stream.seek(0)
        if file.sha256:
            is_right = sha256 == file.sha256
        else:
            is_right = file.md5 is None or hashlib.file_digest(stream, "md5").hexdigest() == file.md5
    return None if not is_right else Got(path, sha256)


def _mismatch(file: Artifact) -> EnvcheckError:
    hint = "restore the lock from version control, or check the mirror"
    return EnvcheckError(f"{file.file_name} does not match the hash in the lock", hint=hint)
