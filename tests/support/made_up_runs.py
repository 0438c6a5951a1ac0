"""Runs of programs that never ran. A test lists the lines, each with what it is supposed to have done."""

import ast
import hashlib
import importlib
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from unittest.mock import patch

import msgspec
import numpy as np

import envcheck.agent
from envcheck.base.values import replace
from envcheck.results.comparing.runs import compare_runs
from envcheck.results.comparing.texts import as_text
from envcheck.results.comparison import Tolerance
from envcheck.results.records import Leaf, Opening, Part, Record, Result, Run, Span, Statement, Step

START = 1.7e9  # When a run begins, by its own clock.
CONTROL_CLOCK = {"started": START + 4e7, "stretch": 1000}
OPAQUE = Leaf("opaque", "Model")

_AGENT = Path(envcheck.agent.__file__).parent
with patch.object(sys, "path", [*sys.path, str(_AGENT / "recording"), str(_AGENT / "watching")]):
    _fingerprints = importlib.import_module("envcheck_numbers")


def leaf_of(value):
    """The fingerprint that the agent takes of a number, a text, a list of texts or an array."""
    if isinstance(value, Leaf):
        return value
    if isinstance(value, str):
        fields = _fingerprints.of_texts([value], [], "text")
    elif isinstance(value, list):
        fields = _fingerprints.of_texts(value, [len(value)], "list")
    else:
        fields = _fingerprints.of_array(np.asarray(value))
    return msgspec.convert(fields, Leaf)


def generator(state):
    return Leaf("generator", digest=state)


@dataclass(frozen=True)
class Whole:
    """An array of which every item is kept, as in a result or in a closer look."""

    array: np.ndarray


@dataclass
class Line:
    """One run of one statement. Lines with the same code are runs of the same statement."""

    code: str
    values: dict = field(default_factory=dict)  # By path, such as `x`, `table[price]`, or `f()` for what f returns.
    prints: str = ""
    writes: dict = field(default_factory=dict)  # By file: a text, or a dict of its parts.
    draws: dict = field(default_factory=dict)  # The parts of the figure.
    opens: tuple = ()
    scope: str = ""  # The function that it is in.
    step: dict = field(default_factory=dict)  # More fields of its `Step`.
    is_library: bool = False  # What it prints is in a library's words.
    has_run: bool = True


@dataclass
class MemoryContents:
    """What a made-up run has kept."""

    results: dict = field(default_factory=dict)
    arrays: dict = field(default_factory=dict)

    def of_result(self, result):
        return self.results[result.name]

    def of_leaf(self, leaf):
        if not leaf.blob:
            return Part(leaf)
        flat = self.arrays[leaf.blob].reshape(-1)
        return Part(leaf, chunks=lambda: (flat[start : start + 500] for start in range(0, flat.size, 500)))

    def leaf(self, value):
        if not isinstance(value, Whole):
            return leaf_of(value)
        blob = _digest(value.array.tobytes())
        self.arrays[blob] = value.array
        return replace(leaf_of(value.array), blob=blob, digest="", sums=())

    def result(self, name, kind, content, **more):
        if isinstance(content, str):
            self.results[name] = {"": as_text(*content.splitlines())}
        else:
            self.results[name] = {path: self.of_leaf(self.leaf(value)) for path, value in content.items()}
            content = repr({path: part.leaf for path, part in self.results[name].items()})
        return Result(name, kind, _digest(content.encode()), len(content), **more)


def run_of(*lines, exit_code=0, is_unordered=False, suspects=(), **more):
    """A run of `main.py`, whose first line is line 1. `more` has fields of its `Record`."""
    contents = MemoryContents()
    firsts = {}
    for line in lines:
        firsts.setdefault(line.code, line)
    ran = [(list(firsts).index(line.code), line) for line in lines if line.has_run]
    results = tuple(_results(ran, contents, is_unordered))
    fields = {
        "command": ("python", "main.py"),
        "python": "3.12.1",
        "packages": {},
        "cpu": "",
        "results": results,
        "statements": tuple(_statement(line, number) for number, line in enumerate(firsts.values(), 1)),
        "steps": tuple(_steps(ran, contents)),
        "sources": {"main.py": tuple(firsts)},
        "processes": ("main",),
        "read": tuple(Opening(name, index) for index, line in ran for name in line.opens),
        "watched": "all",
        "started": START,
    }
    written = frozenset(result.name for result in results if result.kind == "file")
    return Run(Record(exit_code=exit_code, **fields | more), contents, written=written, suspects=suspects)


def compared(a, b, control=None, **tolerance):
    return compare_runs(a, b, Tolerance(**tolerance), control)


def blamed(comparison):
    """The line and the kind of each error, with the results that it has reached."""
    return [(item.gap.line, item.gap.kind, item.results) for item in comparison.errors]


def _digest(content):
    return hashlib.sha256(content).hexdigest()


def _statement(line, number):
    node = ast.parse(line.code + " pass" * line.code.endswith(":")).body[0]
    nodes = list(ast.walk(node))
    names = [item for item in nodes if isinstance(item, ast.Name | ast.Attribute)]
    inner = {item.value for item in names if isinstance(item, ast.Attribute)}
    names = [item for item in names if item not in inner]
    return Statement(
        "main.py",
        number,
        last=number + line.code.endswith(":"),
        kind=type(node).__name__,
        scope=line.scope,
        reads=tuple(ast.unparse(item) for item in names if isinstance(item.ctx, ast.Load)),
        assigns=tuple(ast.unparse(item) for item in names if isinstance(item.ctx, ast.Store)),
        strings=tuple(item.value for item in nodes if isinstance(item, ast.Constant) and isinstance(item.value, str)),
        subtracts=any(isinstance(item, ast.Sub) for item in nodes),
    )


def _steps(ran, contents):
    runs = Counter()
    for index, line in ran:
        runs[index] += 1
        values = tuple((path, contents.leaf(value)) for path, value in line.values.items())
        yield Step(index, **{"run": runs[index], "depth": int(bool(line.scope)), "values": values} | line.step)


def _results(ran, contents, is_unordered):
    rows, spans, files, writers = [], [], {}, defaultdict(list)
    for index, line in ran:
        if line.prints:
            spans.append(Span(len(rows), index, line.is_library))
            rows += line.prints.split("\n")
        files |= line.writes
        for name in line.writes:
            writers[name].append(index)
    if rows:
        yield contents.result("stdout", "stream", "\n".join(rows), spans=tuple(spans), is_unordered=is_unordered)
    for name, content in files.items():
        yield contents.result(name, "file", content, writers=tuple(writers[name]))
    if drawn := [(index, path, value) for index, line in ran for path, value in line.draws.items()]:
        parts = {path: value for _, path, value in drawn}
        yield contents.result("figure 1", "figure", parts, drawn_by=tuple(index for index, _, _ in drawn))
