"""Propose edits for one failure, the cheapest first: by the table, by messages, by ruff, and by the releases."""

import builtins
import difflib
import re
import tomllib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from msgspec import Struct

from envcheck.base.usage import prefixes
from envcheck.commands.upgrade.findings import Proposal
from envcheck.commands.upgrade.porting.editing import CallSite, Code
from envcheck.commands.upgrade.porting.from_releases import ReleaseReader, Signatures
from envcheck.commands.upgrade.porting.messages import advised_arguments, advised_names
from envcheck.commands.upgrade.porting.ruff_rules import fixed_by_ruff
from envcheck.commands.upgrade.porting.source import SourceFile
from envcheck.search.trials import Failure

Draft = tuple[str, Mapping[str, str]]  # Why, and the new code of each file.
_MOST_FUNCTIONS_READ = 12


@cache
def table() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("table.toml").read_text("utf-8"))


class Proposer(Struct, frozen=True, dict=True):
    """`open_lines` has the lines that may be edited, for each file that has run."""

    files: Mapping[str, SourceFile]
    open_lines: Mapping[str, set[int]]
    failure: Failure
    messages: str  # The error, and the warnings that the statement gave on earlier stacks.
    reader: ReleaseReader
    suspects: Sequence[str]  # The modules that the traceback goes through.

    def proposals(self) -> Iterator[Proposal]:
        if self.failure.reason.file not in self.files or self.failure.reason.line is None:
            return
        sources = (
            self._by_table,
            self._by_messages,
            self._by_ruff,
            self._by_signatures,
            self._by_names,
            self._by_defaults,
        )
        for why, codes in (draft for source in sources for draft in source()):
            changed = (
                self.files[name].with_code(code) for name, code in codes.items() if code != self.files[name].code
            )
            if files := {item.name: item.content for item in changed if item}:
                yield Proposal(why, files)

    def _code(self, name: str, lines: Iterable[int] | None = None) -> Code:
        file, wanted = self.files[name], self.open_lines[name].intersection(lines or self.open_lines[name])
        return Code(file.code, {row for row, line in enumerate(file.places) if line in wanted})

    @cached_property
    def _file(self) -> Code:
        return self._code(self.failure.reason.file or "")

    @cached_property
    def _statement(self) -> Code:
        first = self.failure.reason.line or 0
        return self._code(self.failure.reason.file or "", range(first, (self.failure.last_line or first) + 1))

    def _here(self, why: str, code: str) -> Draft:
        return why, {self.failure.reason.file or "": code}

    def _everywhere(self, why: str, edit: Callable[[Code], str]) -> Draft:
        return why, {name: edit(self._code(name)) for name in self.files}

    def _renaming(self, old: str, new: str) -> Draft:
        return self._everywhere(f"`{old}` → `{new}`", lambda code: code.renamed(old, new))

    def _is_named(self, word: str) -> bool:
        """Return whether the error has a word."""
        return self.failure.is_crash and re.search(rf"\b{re.escape(word)}\b", self.failure.found) is not None

    @cached_property
    def _names(self) -> list[str]:
        """The full names in the statement, and the modules that they go through."""
        return list(dict.fromkeys(item for name in self._statement.names() for item in prefixes(name) if "." in item))

    @cached_property
    def _missing_names(self) -> list[str]:
        is_missing = re.match(r"Attribute|Import|ModuleNotFound", self.failure.found)
        return [name for name in self._names[::-1] if is_missing and self._is_named(name.rpartition(".")[2])][:1]

    @cached_property
    def _callees(self) -> dict[str, list[CallSite]]:
        """The calls in the file by what they call: those of the statement, then the nearest ones before it."""
        groups = defaultdict(list)
        row = max(self._statement.rows, default=0)
        for call in sorted(self._file.calls(), key=lambda call: (call.row > row, abs(call.row - row))):
            if call.name.startswith(".") and call.row not in self._statement.rows:
                continue  # Another object may have a method of the same name.
            groups[call.name].append(call)
        return groups

    def _calls_with(self, keyword: str) -> Iterator[list[CallSite]]:
        """Yield the calls that pass a keyword: in the statement, or anywhere if the error names it."""
        for calls in self._callees.values():
            passing = [call for call in calls if keyword in call.keywords]
            if passing and (passing[0].row in self._statement.rows or self._is_named(keyword)):
                yield passing

    def _argument(self, before: str, after: str) -> Iterator[Draft]:
        if after:
            why = f"`{before}` → `{after}`".replace("$V", "")
        else:
            why = f"leaving out `{before}`".replace("=$V", "")
        for calls in self._calls_with(before.partition("=")[0]):
            yield self._here(why, self._file.with_argument(calls, before, after))

    def _adding(self, calls: Sequence[CallSite], argument: str) -> Draft:
        return self._here(f"writing out `{argument}`, the old default", self._file.with_added(calls, argument))

    def _by_table(self) -> Iterator[Draft]:
        names = table()["names"]
        yield from (self._renaming(name, names[name]) for name in self._names[::-1] if name in names)
        for before, after in table()["arguments"].items():
            yield from self._argument(before, after)
        for row in table()["expressions"]["rows"]:
            why = f"`{row['before']}` → `{row['after']}`"
            yield self._here(re.sub(r"[${}]", "", why), self._statement.rewritten(row["before"], row["after"]))
        for method, argument in table()["defaults"].items():
            yield self._adding(self._callees.get(f".{method}", [])[:1], argument)

    def _by_messages(self) -> Iterator[Draft]:
        advised = list(advised_names(self.messages))
        for name in self._missing_names:
            yield from (self._renaming(name, _beside(name, new)) for new in advised)
        last_parts = [name.rpartition(".")[2] for name in advised]
        for method in re.findall(r"object has no attribute '(\w+)'", self.failure.found):
            for new in last_parts:
                yield self._here(f"`.{method}` → `.{new}`", self._statement.rewritten(f"$X.{method}", f"$X.{new}"))
        for keyword in re.findall(r"unexpected keyword argument '(\w+)'", self.failure.found):
            for new in last_parts:
                yield from self._argument(f"{keyword}=$V", f"{new}=$V")
        for argument in dict.fromkeys(advised_arguments(self.messages)):
            yield from (self._adding([call], argument) for call in self._statement.calls()[:2])

    def _by_ruff(self) -> Iterator[Draft]:
        if any(name.startswith("numpy.") for name in self._missing_names):
            yield self._everywhere("ruff's rules for NumPy", lambda code: fixed_by_ruff(code.text, code.rows))

    def _by_names(self) -> Iterator[Draft]:
        for name in self._missing_names:
            yield from (self._renaming(name, home) for home in self.reader.new_homes(name))
            advised = advised_names(self.reader.last_words(name))
            yield from (self._renaming(name, _beside(name, new)) for new in list(advised)[:3])

    def _functions(self) -> Iterator[tuple[str, str, list[CallSite], Signatures]]:
        """Yield the module, the name, the calls and the signatures of what the file calls."""
        for name, calls in list(self._callees.items())[:_MOST_FUNCTIONS_READ]:
            root = name.partition(".")[0]
            if method := re.search(rf"\b([A-Z]\w+{re.escape(name)})\(\)", self.failure.found):
                root, name = next(iter(self.suspects), ""), method[1]
            if root and (signatures := self.reader.signatures(root, name)):
                yield root, name, calls, signatures

    def _by_signatures(self) -> Iterator[Draft]:
        for _, _, calls, signatures in self._functions() if not self._missing_names else ():
            if all(call.row not in self._statement.rows for call in calls):
                break
            old, new = signatures.parameters(signatures.old), signatures.parameters(signatures.new)
            kept = next((index for index, name in enumerate(old) if name not in new[index : index + 1]), len(old))
            yield self._here("naming the arguments whose position has moved", self._file.with_names(calls, old, kept))
            arrived = [name for name in signatures.new.keywords if name not in signatures.old.keywords]
            for keyword in filter(self._is_named, calls[0].keywords):
                for name in difflib.get_close_matches(keyword, arrived, 2, 0):
                    yield from self._argument(f"{keyword}=$V", f"{name}=$V")
                yield from self._argument(f"{keyword}=$V", "")

    def _by_defaults(self) -> Iterator[Draft]:
        for root, name, calls, signatures in self._functions() if not self._missing_names else ():
            for argument in self.reader.old_defaults(root, name, signatures):
                place = [*signatures.parameters(signatures.old), argument.partition("=")[0]].index(
                    argument.partition("=")[0]
                )
                lacking = [call for call in calls if len(call.positional) <= place]
                yield self._adding(lacking, argument)


def _beside(old: str, advised: str) -> str:
    """Return an advised name in full. One without its package lies where the old name did."""
    if advised.partition(".")[0] == old.partition(".")[0] or hasattr(builtins, advised):
        return advised
    return f"{old.rpartition('.')[0]}.{advised.rpartition('.')[2]}"
