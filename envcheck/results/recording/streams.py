"""Take a program's standard streams at their descriptors, and sort their text by the marks of the agent."""

import contextlib
import os
import re
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO

from msgspec import Struct

from envcheck.base.files import file_digest
from envcheck.results.records import Result, Span

_START = b"\x1b_envcheck "
_MARK = re.compile(rb"\x1b_envcheck (?:([a-z-]+) (\d+) ([^\x1b]*))?\x1b\\")
_LONGEST_MARK = 1000
_MOST_SPANS = 20_000
_CHUNK = 2**20

Locate = Callable[[str | None, int], int | None]  # Gives the statement at a line.


class Streams(Struct, frozen=True):
    """What a program writes to, and the files in which that ends."""

    descriptors: tuple[int, int]
    files: tuple[Path, Path]
    finish: Callable[[], object] = lambda: None  # Waits until all that was written is in the files.

    @property
    def identities(self) -> list[tuple[int, int]]:
        """What the agent knows these streams by."""
        found = map(os.fstat, self.descriptors)
        return [(status.st_dev, status.st_ino) for status in found if status.st_ino]


@contextlib.contextmanager
def captured(folder: Path, passed_to: tuple[int, int] | None = None) -> Iterator[Streams]:
    """Yield streams that end in two files. With `passed_to`, their text also goes on to those descriptors."""
    paths = (folder / "stdout", folder / "stderr")
    with open(paths[0], "ab") as stdout, open(paths[1], "ab") as stderr:
        if passed_to is None:
            yield Streams((stdout.fileno(), stderr.fileno()), paths)
            return
        pipes = [os.pipe(), os.pipe()]
        jobs = zip(pipes, (stdout, stderr), passed_to, strict=True)
        threads = [
            threading.Thread(target=_pass_on, args=(pipe[0], copy, end), daemon=True) for pipe, copy, end in jobs
        ]
        for thread in threads:
            thread.start()
        with contextlib.ExitStack() as ending:
            for pipe, thread in zip(pipes, threads, strict=True):
                ending.callback(thread.join, 5)  # A daemon that the program has left may hold the pipe open.
                ending.callback(os.close, pipe[1])
            yield Streams((pipes[0][1], pipes[1][1]), paths, ending.close)


def _pass_on(source: int, copy: IO[bytes], target: int) -> None:
    with contextlib.suppress(OSError, ValueError), open(source, "rb", buffering=0) as stream:
        for chunk in _whole_marks(stream):
            copy.write(chunk)
            copy.flush()
            text = memoryview(_MARK.sub(b"", chunk))
            while text:
                text = text[os.write(target, text) :]


def _whole_marks(stream: IO[bytes]) -> Iterator[bytes]:
    """Yield a stream's bytes in chunks that end outside a mark."""
    rest = b""
    while more := stream.read(_CHUNK):
        chunk, rest = rest + more, b""
        start = chunk.rfind(b"\x1b_", -_LONGEST_MARK)
        if start >= 0 and _START.startswith(chunk[start : start + len(_START)]) and not _MARK.match(chunk, start):
            chunk, rest = chunk[:start], chunk[start:]
        elif chunk.endswith(b"\x1b"):
            chunk, rest = chunk[:-1], b"\x1b"
        yield chunk
    yield rest


class _Text:
    """One result, as it is being written."""

    def __init__(self, name: str, folder: Path) -> None:
        self.name, self.folder = name, folder
        self.path = folder / f"{os.urandom(8).hex()}.part"
        self.stream = open(self.path, "wb")  # noqa: SIM115
        self.spans: list[Span] = []
        self.row = 0
        self.is_unordered = self.has_words = False

    def write(self, content: bytes, statement: int | None, is_library: bool) -> None:
        last = self.spans[-1] if self.spans else Span(0, None)
        has_words = not content.isspace()
        if has_words and (last.statement, last.is_library) != (statement, is_library):
            if len(self.spans) < _MOST_SPANS:
                self.spans.append(Span(self.row, statement, is_library))
            elif last.statement is not None or last.is_library:
                self.spans.append(Span(self.row, None))
        self.stream.write(content)
        self.row += content.count(b"\n")
        self.has_words = self.has_words or has_words

    def closed(self) -> Iterator[Result]:
        self.stream.close()
        digest, size = file_digest(self.path), self.path.stat().st_size
        self.path.replace(self.folder / digest)
        if self.has_words:
            yield Result(self.name, "stream", digest, size, spans=tuple(self.spans), is_unordered=self.is_unordered)


def sort_stream(path: Path, folder: Path, locate: Locate) -> tuple[list[Result], int]:
    """Return a stream's results, one for each cell of a notebook, and how many lines of chatter it had."""
    results: list[Result] = []
    text = _Text(path.name, folder)
    origin, statement, chatter = b"own", None, 0
    with open(path, "rb") as stream:
        for chunk in _whole_marks(stream):
            pieces = _MARK.split(chunk)
            for index in range(0, len(pieces), 4):
                if index:
                    origin, line, file = pieces[index - 3] or b"own", pieces[index - 2], pieces[index - 1]
                    statement = locate(file.decode("unicode_escape"), int(line)) if line else None
                if origin == b"cell":
                    results += text.closed()
                    text, origin, statement = _Text(f"cell {int(line)}", folder), b"own", None
                text.is_unordered = text.is_unordered or origin.endswith(b"-unordered")
                if origin == b"chatter":
                    chatter += pieces[index].count(b"\n")
                elif pieces[index]:
                    text.write(pieces[index], statement, origin.startswith(b"library"))
    return [*results, *text.closed()], chatter


def ending_of(path: Path, lines: int = 8) -> str:
    """Return the last lines of a stream, without the marks."""
    with open(path, "rb") as stream:
        stream.seek(max(0, path.stat().st_size - 60_000))
        return "\n".join(_MARK.sub(b"", stream.read()).decode("utf-8", "replace").strip().splitlines()[-lines:])


class Watcher:
    """Tells, each time that it is called, whether a program has printed a text yet."""

    def __init__(self, streams: Streams, text: str) -> None:
        self._text = text.encode()
        self._positions = dict.fromkeys(streams.files, 0)
        self._is_seen = False

    def __call__(self) -> bool:
        for path, position in self._positions.items():
            with open(path, "rb") as stream:
                stream.seek(max(0, position - 20 * _LONGEST_MARK))  # The text may lie across two looks.
                self._is_seen = self._is_seen or self._text in _MARK.sub(b"", stream.read())
                self._positions[path] = stream.tell()
        return self._is_seen
