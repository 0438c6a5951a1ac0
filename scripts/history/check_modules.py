"""Check `history/modules.toml`: the newest wheel of each distribution must hold the module that is listed for it."""

import io
import sys
import tomllib
import urllib.request
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from measure import index_files

_NOT_IN_THE_NEWEST_WHEEL = {
    "PySide6": "its wheel only depends on those that hold the modules",
    "pkg_resources": "setuptools has it only before 82",
    "tensorflow": "its only small wheels are for Windows, and only depend on another distribution",
}


class RemoteFile(io.RawIOBase):
    """A file on a server, read by ranges, so that a wheel can be listed without downloading it."""

    def __init__(self, url: str, size: int) -> None:
        self.url, self.size, self.position = url, size, 0

    def seek(self, offset: int, whence: int = 0) -> int:
        self.position = offset + (0, self.position, self.size)[whence]
        return self.position

    def read(self, count: int = -1) -> bytes:
        end = self.size if count < 0 else self.position + count
        request = urllib.request.Request(self.url, headers={"Range": f"bytes={self.position}-{end - 1}"})
        with urllib.request.urlopen(request) as answer:
            content = answer.read() if answer.status == 206 else answer.read()[self.position : end]
        self.position += len(content)
        return content


def problem(module: str, distribution: str) -> str | None:
    wheels = [file for file in index_files(distribution) if file["filename"].endswith(".whl") and file["size"] < 2**26]
    if not wheels or module in _NOT_IN_THE_NEWEST_WHEEL:
        print(f"{distribution}: not looked into: {_NOT_IN_THE_NEWEST_WHEEL.get(module, 'it has no small wheel')}")
        return None
    wheel = max(wheels, key=lambda file: file["upload-time"])
    paths = zipfile.ZipFile(RemoteFile(wheel["url"], wheel["size"])).namelist()
    stem = module.replace(".", "/")
    if any(f"/{stem}/" in f"/{path}" or f"/{stem}." in f"/{path}" for path in paths):
        return None
    return f"{wheel['filename']} has no {module}"


table = tomllib.loads((Path(__file__).resolve().parents[2] / "history" / "modules.toml").read_text())
pairs = {name.replace("-", "_"): name for name in table["same"].split()} | table["other"]
with ThreadPoolExecutor(4) as pool:
    sys.exit("\n".join(filter(None, pool.map(problem, pairs, pairs.values()))) or 0)
