"""Pair the statements, the steps and the results of two records, also where the code was edited in between."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from functools import cached_property, lru_cache
from operator import attrgetter
from pathlib import PurePath
from typing import NamedTuple, TypeVar

from envcheck.base.text import short_digest
from envcheck.results.records import Leaf, Record, Statement, Step, code_of

T = TypeVar("T")


class Pairing:
    """What in the second record answers to what in the first."""

    def __init__(self, first: Record, second: Record) -> None:
        self.first, self.second = first, second
        self.statements: dict[int, int] = {}
        self.edited: set[int] = set()  # The first's statements whose partner has another text.
        files = _by_file(first), _by_file(second)
        for name, other in paired(list(files[0]), list(files[1]), str, lambda name: PurePath(name).suffix):
            if name and other:
                self._pair_statements(files[0][name], files[1][other])

    @cached_property
    def _processes(self) -> dict[int, int]:
        partners = self._told_apart_by_values()
        taken = set(partners.values())
        ours = [item for item in _processes_in(self.first) if item.number not in partners]
        theirs = [item for item in _processes_in(self.second) if item.number not in taken]
        pairs = paired(ours, theirs, attrgetter("arguments", "file"), attrgetter("arguments"), type)
        return partners | {a.number: b.number for a, b in pairs if a and b}

    @property
    def has_processes_in_another_order(self) -> bool:
        return any(ours != theirs for ours, theirs in self._processes.items())

    @cached_property
    def rewritten(self) -> set[int]:
        """The edited statements whose values may differ, since another edit may make up for that."""
        is_all_paired = len(self.first.statements) == len(self.statements) == len(self.second.statements)
        return set() if is_all_paired and len(self.edited) == 1 else self.edited

    @cached_property
    def steps(self) -> list[Step | None]:
        """The partner of each step of the first record."""
        waiting: dict[object, deque[Step]] = defaultdict(deque)
        for step in self.second.steps:
            waiting[_identity(step, step.statement, step.process)].append(step)
        partners = []
        for step in self.first.steps:
            queue = waiting.get(_identity(step, self.statements.get(step.statement), self._processes.get(step.process)))
            partners.append(queue.popleft() if queue else None)
        return partners

    def _told_apart_by_values(self) -> dict[int, int]:
        """Pair processes that have the same arguments by the values they share. A runner starts jobs in any order."""
        first, second = self.first, self.second
        if len(set(first.processes)) == len(first.processes):
            return {}
        theirs = _values_of_one_process(second)
        votes: Counter[tuple[int, int]] = Counter()
        for (statement, leaf), process in _values_of_one_process(first).items():
            other = theirs.get((self.statements.get(statement, -1), leaf))
            if other is not None and first.processes[process] == second.processes[other]:
                votes[process, other] += 1
        partners: dict[int, int] = {}
        taken: set[int] = set()
        for (process, other), _ in votes.most_common():
            if process not in partners and other not in taken:
                partners[process] = other
                taken.add(other)
        return partners

    def _pair_statements(self, ours: list[int], theirs: list[int]) -> None:
        """Pair the statements of one file. One that has not been touched needs no look at each one's text."""
        if _as_written(self.first, ours) == _as_written(self.second, theirs):
            self.statements.update(zip(ours, theirs, strict=True))
            return
        texts = [code_of(self.first, index) for index in ours], [code_of(self.second, index) for index in theirs]
        if texts[0] == texts[1]:
            self.statements.update(zip(ours, theirs, strict=True))
            return
        for action, start, end, other_start, other_end in SequenceMatcher(None, texts[0], texts[1]).get_opcodes():
            old, new = ours[start:end], theirs[other_start:other_end]
            if action == "equal":
                self.statements.update(zip(old, new, strict=True))
            else:
                self._pair_edited(old, new)

    def _pair_edited(self, old: list[int], new: list[int]) -> None:
        """A statement that was rewritten still sets the same names."""
        for index in old:
            role = _role(self.first.statements[index])
            partner = next((other for other in new if _role(self.second.statements[other]) == role), None)
            if partner is not None:
                self.statements[index] = partner
                self.edited.add(index)
                new = new[new.index(partner) + 1 :]


class _Process(NamedTuple):
    number: int
    arguments: str
    file: str  # The first of the project's that it runs.


def _processes_in(record: Record) -> list[_Process]:
    firsts = {step.process: step.statement for step in reversed(record.steps)}
    return [
        _Process(number, arguments, record.statements[firsts[number]].file if number in firsts else "")
        for number, arguments in enumerate(record.processes)
    ]


def _values_of_one_process(record: Record) -> dict[tuple[int, Leaf], int]:
    """Return each statement and value that only one process has, with that process."""
    having = defaultdict(set)
    for step in record.steps:
        for _, leaf in step.values if not step.given else ():
            having[step.statement, leaf].add(step.process)
    return {value: processes.pop() for value, processes in having.items() if len(processes) == 1}


def _by_file(record: Record) -> dict[str, list[int]]:
    """Return the indexes of each file's statements, in the order of their lines."""
    files: dict[str, list[int]] = defaultdict(list)
    for index, item in enumerate(record.statements):
        files[item.file].append(index)
    return {file: sorted(own, key=lambda index: record.statements[index].line) for file, own in files.items()}


def _as_written(record: Record, indexes: list[int]) -> tuple[object, ...]:
    statements = [record.statements[index] for index in indexes]
    return statements, record.sources.get(statements[0].file)


def _role(statement: Statement) -> tuple[object, ...]:
    return statement.scope, statement.assigns, statement.kind == "Return"


def _identity(step: Step, statement: int | None, process: int | None) -> tuple[object, ...]:
    return statement, step.given or process, step.enters, step.run


def paired(first: Sequence[T], second: Sequence[T], *keys: Callable[[T], object]) -> list[tuple[T | None, T | None]]:
    """Pair items by the first key, those that are left by the next one, and so on, in order."""
    partners: dict[int, int] = {}
    for key in keys:
        waiting: dict[object, deque[int]] = defaultdict(deque)
        taken = set(partners.values())
        for index, item in enumerate(second):
            if index not in taken:
                waiting[key(item)].append(index)
        for index, item in enumerate(first):
            if index not in partners and waiting[key(item)]:
                partners[index] = waiting[key(item)].popleft()
    taken = set(partners.values())
    pairs: list[tuple[T | None, T | None]] = []
    for index, item in enumerate(first):
        pairs.append((item, second[partners[index]] if index in partners else None))
    return pairs + [(None, item) for index, item in enumerate(second) if index not in taken]


@lru_cache(2**16)
def path_identity(path: str) -> str:
    """Return what pairs a leaf's path with the same path in a stored record, where its keys may be hidden."""
    if re.search(r"#[0-9a-f]{16}$", path):
        return path.rpartition("#")[2]
    return short_digest(path)
