"""Take out of a record what is not needed to compare with it, and what must not be shared."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property, partial

from envcheck.base.secret_filter import SecretFilter
from envcheck.base.text import short_digest
from envcheck.base.values import replace
from envcheck.project.address_variables import hidden_in_command
from envcheck.results.records import Leaf, Leaves, Part, Record, Result, code_of, hidden, shown_rows
from envcheck.results.storing.contents import FolderContents

_SHORTEST_VARIABLE = 6


@dataclass
class Privacy:
    """Prepares one run for a file. A hidden value is replaced by a mark that matches only that value."""

    contents: FolderContents
    secrets: SecretFilter
    environ: Mapping[str, str]

    def record(self, record: Record) -> Record:
        """Return a record without the code that did not run, the texts on the way, and secrets."""
        statements = [replace(item, code=code_of(record, index)) for index, item in enumerate(record.statements)]
        sources = {file: tuple(map(self.secrets.text, rows)) for file, rows in shown_rows(record).items()}
        code = "\n".join(row for rows in record.sources.values() for row in rows)
        without_keys = cache(partial(self._without_keys, code))
        return replace(
            record,
            command=tuple(map(self.output, hidden_in_command(record.command, {}))),
            statements=tuple(replace(item, reads=tuple(map(self.secrets.text, item.reads))) for item in statements),
            steps=tuple(replace(step, values=_without_texts(step.values, without_keys)) for step in record.steps),
            sources=sources,
            results=tuple(map(self._result, record.results)),
            error=record.error.partition(":")[0],
        )

    def output(self, text: str) -> str:
        """Return what a program has printed, without secrets or the value of any variable."""
        return self.secrets.replaced(self._without_places(text), hidden, self._variables)

    def content(self, content: bytes, result: Result) -> bytes | None:
        """Return a result's bytes as they may be kept, or None if only their digest may."""
        text = content.decode("utf-8", "surrogateescape")
        if result.kind == "stream":
            return self.output(text).encode("utf-8", "surrogateescape")
        parts = self.contents.of_result(result).values()
        if b"\0" not in content and not re.search("[\udc80-\udcff]", text) and all(part.lines for part in parts):
            return self._text(text).encode("utf-8", "surrogateescape")
        if self.secrets.is_in(content) or any(map(self._may_hold_a_secret, parts)):
            return None
        return content

    def leaf_content(self, content: bytes, leaf: Leaf) -> bytes:
        if leaf.kind != "texts":
            return content
        return self._text(content.decode("utf-8", "surrogateescape")).encode("utf-8", "surrogateescape")

    def _may_hold_a_secret(self, part: Part) -> bool:
        """Look into a part of a packed file. One that cannot be read is of no use to a comparison either."""
        if part.leaf.kind == "cut":
            return True
        text = "".join(part.lines()) if part.lines else "\n".join(map(str, part.leaf.items))
        return self.secrets.replaced(text, hidden) != text

    def _text(self, text: str) -> str:
        return self.secrets.replaced(self._without_places(text), hidden)

    def _without_places(self, text: str) -> str:
        for folder, word in self.contents.places:
            text = text.replace(folder, word)
        return text

    @cached_property
    def _variables(self) -> Iterable[str]:
        lines = {line for value in self.environ.values() for line in value.splitlines()}
        return {line for line in lines if len(line) >= _SHORTEST_VARIABLE and not re.fullmatch(r"[-\d.]+", line)}

    def _result(self, result: Result) -> Result:
        leaves = self.contents.opened.get(result.digest, result.leaves) if result.digest else result.leaves
        if leaves is not None:
            leaves = tuple((self._text(path), self._leaf(leaf)) for path, leaf in leaves)
        error = re.split(r"\W", result.error)[0]
        return replace(result, name=self.secrets.replaced(result.name, hidden), leaves=leaves, error=error)

    def _leaf(self, leaf: Leaf) -> Leaf:
        if leaf.kind != "texts":
            return leaf
        items = [self._text(str(item)) for item in leaf.items]
        if leaf.is_cut:  # An item may end in the middle of a secret.
            items = list(map(self.secrets.text, items))
        return replace(leaf, items=tuple(items))

    def _without_keys(self, code: str, path: str) -> str:
        keys = re.findall(r"\[([^\]]*)", path)
        if all(key in code or re.fullmatch(r"[\d:, .]{1,9}", key) for key in keys) and self.secrets.text(path) == path:
            return path
        return f"{path.partition('[')[0]}[...]#{short_digest(path)}"


def _without_texts(values: Leaves, without_keys: Callable[[str], str]) -> Leaves:
    """Keep a text on the way as its digest. Any of them could be a secret, and so could a key."""
    return tuple(
        (without_keys(path), replace(leaf, items=()) if leaf.kind == "texts" else leaf) for path, leaf in values
    )
