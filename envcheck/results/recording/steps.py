"""Gather the agent's events about statements and their runs."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import msgspec

from envcheck.base.text import short_digest
from envcheck.project.address_variables import hidden_in_code
from envcheck.results.recording.agent import Event
from envcheck.results.records import Leaves, Statement, Step

_MOST_SOURCE_BYTES = 4 * 2**20


class _Source(msgspec.Struct):
    file: str
    text: str
    statements: tuple[Statement, ...]
    arguments: str


class _Values(msgspec.Struct):
    values: Leaves = ()
    places: tuple[tuple[str | None, int], ...] = ()


@dataclass
class Steps:
    """The statements, the steps and the sources of one run."""

    statements: list[Statement] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    sources: dict[str, tuple[str, ...]] = field(default_factory=dict)
    processes: list[str] = field(default_factory=list)
    _by_line: dict[tuple[str | None, int], int] = field(default_factory=dict)
    _sizes: dict[str, int] = field(default_factory=dict)
    _by_pid: dict[int, int] = field(default_factory=dict)

    def locate(self, file: str | None, line: int) -> int | None:
        """Return the statement that a line belongs to."""
        return self._by_line.get((file, line))

    def add_source(self, event: Event, row: bytes) -> None:
        source = msgspec.json.decode(row, type=_Source)
        self._process(event.pid, source.arguments)
        if source.file not in self.sources:
            self.keep_rows(source.file, re.split(r"\r\n|\r|\n", source.text.lstrip("\ufeff")))
        for statement in source.statements:
            index = self._by_line.get((statement.file, statement.line), len(self.statements))
            if index == len(self.statements) or self.statements[index].line != statement.line:
                index = len(self.statements)
                self.statements.append(statement)
            elif (
                not self.statements[index].assigns and statement.assigns
            ):  # The body of a magic, as in `%time x = f()`.
                self.statements[index] = statement
            for line in range(statement.line, statement.end + 1):
                self._by_line[statement.file, line] = index

    def keep_rows(self, file: str, rows: Sequence[str]) -> None:
        """Keep a file's lines, if there is room. Records and pages show them to others, so secrets are hidden."""
        self.sources[file] = ()
        self._sizes[file] = 0
        if sum(map(len, rows)) + sum(self._sizes.values()) < _MOST_SOURCE_BYTES:
            self.sources[file] = _without_secrets(tuple(rows))
            self._sizes[file] = sum(map(len, self.sources[file]))

    def add_step(self, event: Event, row: bytes) -> None:
        index = self.locate(event.file, event.line)
        if index is not None:
            known = b'{"statement":%d,"process":%d,' % (index, self._process(event.pid, "forked"))
            self.steps.append(msgspec.json.decode(known + row[1:], type=Step))

    def _process(self, pid: int, arguments: str) -> int:
        if pid not in self._by_pid:
            self._by_pid[pid] = len(self.processes)
            self.processes.append(short_digest(arguments))
        return self._by_pid[pid]

    def leaves_in(self, row: bytes) -> tuple[Leaves, tuple[int | None, ...]]:
        """Return the leaves of a figure or an opened file, and the statement that made each."""
        found = msgspec.json.decode(row, type=_Values)
        return found.values, tuple(self.locate(*place) for place in found.places)


@lru_cache(1000)
def _without_secrets(rows: tuple[str, ...]) -> tuple[str, ...]:
    """Each run of a program has the same files."""
    return tuple(map(hidden_in_code, rows))
