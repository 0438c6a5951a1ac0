"""A file of code or a notebook, as rows of code that can be edited and put back with all else unchanged."""

import difflib
import io
import json
import tokenize
from functools import cached_property

from msgspec import Struct

from envcheck.project.scan.sources import notebook_code


class SourceFile(Struct, frozen=True, dict=True):
    """`name` is from the project's root."""

    name: str
    content: bytes

    @property
    def is_notebook(self) -> bool:
        return self.name.endswith(".ipynb")

    @cached_property
    def lines(self) -> list[str]:
        """The lines of the file, each with its own ending."""
        return io.StringIO(self.content.decode(self._encoding, "surrogateescape"), newline="").readlines()

    @cached_property
    def code(self) -> str:
        if self.is_notebook:
            return notebook_code("".join(self.lines))[0]
        return "\n".join(line.rstrip("\r\n") for line in self.lines)

    @cached_property
    def places(self) -> list[int]:
        """For each row of the code, the line of the file that it is on."""
        if self.is_notebook:
            return notebook_code("".join(self.lines))[1]
        return list(range(1, len(self.lines) + 1))

    def with_code(self, code: str) -> "SourceFile | None":
        """Return the file with other code in it. None if that cannot be done without touching more."""
        before, after = self.code.split("\n"), code.split("\n")
        lines = list(self.lines)
        for kind, start, end, new_start, new_end in difflib.SequenceMatcher(None, before, after, False).get_opcodes()[
            ::-1
        ]:
            if kind == "equal":
                continue
            rows = after[new_start:new_end]
            if start == end and end < len(before):  # New rows take the form of the line that follows them.
                end, rows = end + 1, [*rows, before[end]]
            elif start == end:
                start, rows = start - 1, [before[-1], *rows]
            first, last = self.places[start] - 1, self.places[end - 1]
            lines[first:last] = self._lines_for(rows, before[start:end], lines[first:last])
        edited = SourceFile(self.name, "".join(lines).encode(self._encoding, "surrogateescape"))
        try:
            return None if edited.code != code else edited
        except ValueError:
            return None

    @cached_property
    def _encoding(self) -> str:
        try:
            return tokenize.detect_encoding(io.BytesIO(self.content).readline)[0]
        except SyntaxError:
            return "utf-8"

    def _written(self, row: str, line: str) -> str:
        """Return a row as a line spells it."""
        if self.is_notebook:
            return json.dumps(row, ensure_ascii=line.isascii() and "\\u" in line)[1:-1]
        return row

    def _lines_for(self, rows: list[str], old_rows: list[str], old: list[str]) -> list[str]:
        if len(rows) == len(old_rows) == len(old):
            changes = zip(old, old_rows, rows, strict=True)
            return [line.replace(self._written(was, line), self._written(now, line), 1) for line, was, now in changes]
        newline = self.lines[0][len(self.lines[0].rstrip("\r\n")) :] or "\n"
        start, between, end = "", newline, old[-1][len(old_rows[-1]) :]
        if self.is_notebook:
            start, between = old[0][: old[0].index('"') + 1], '\\n",' + newline
            end = old[-1][old[-1].index('"') + 1 + len(self._written(old_rows[-1], old[-1])) :]
        return [start + (between + start).join(self._written(row, old[0]) for row in rows) + end]


def lines_not_run(original: SourceFile, ran: set[int], edited: SourceFile) -> set[int]:
    """Return the lines of an edited file that are as they were, and that did not run in the original."""
    blocks = difflib.SequenceMatcher(None, original.lines, edited.lines, False).get_matching_blocks()
    pairs = ((old + step + 1, new + step + 1) for old, new, size in blocks for step in range(size))
    return {new for old, new in pairs if old not in ran}
