"""Follow the calls of the project's functions, and record a step for each run of a statement.

A statement is recorded a limited number of times. From then on the loop around it sleeps: nothing is recorded until
the loop ends, and then what it has left behind. A function sleeps for good after a limited number of calls.
"""

import json
import os
import sys
import time

import envcheck_files
import envcheck_limits as limits
import envcheck_looking as looking
import envcheck_session as session
import envcheck_torch
from envcheck_generators import moved_generators
from envcheck_looking import ABSENT, Variables
from envcheck_numbers import checksum
from envcheck_pytest import Running
from envcheck_statements import statements_in
from envcheck_streams import is_helper
from envcheck_values import Fingerprint, names_of

try:
    from _thread import _local
except ImportError:
    from thread import _local  # type: ignore[no-redef]

MYPY = False
if MYPY:
    from typing import Any, Callable

    from envcheck_statements import Loop, Statement

HAS_MONITORING = hasattr(sys, "monitoring")
_MOST_REPEATS = 30  # Events within one statement, as from a comprehension, before its lines sleep.
_PER_OUTER_LOOP = 10**9  # Keeps the numbers of an inner loop's ends from those of the loop around it.
# Before Python 3.13, looking at a function's variables changes what these see.
_SEE_VARIABLES = {"locals", "vars", "exec", "eval", "resize"} if sys.version_info < (3, 13) else set()
_PASSING_ON = ("torch.nn.modules.module", "torch.nn.modules.container", "torch.utils._contextlib")
_IS_GENERATOR = 0x20 | 0x80 | 0x200


class Process(object):
    """What holds for the whole process."""

    tables = {}  # type: dict[Any, dict[int, Statement]]
    functions = {}  # type: dict[Any, Function]
    unordered_in = None  # type: str | None
    """The test in which the order of the steps has become a matter of chance. Outside a test its name is empty."""


class Thread(_local):  # type: ignore[misc,unused-ignore]
    """The followed calls of each thread, the innermost last."""

    def __init__(self):
        # type: () -> None
        self.calls = []  # type: list[Call]
        session.tell_of_this_thread()


THREAD = Thread()


class Function(object):
    """One of the project's functions, modules or cells."""

    def __init__(self, code, table):
        # type: (Any, dict[int, Statement]) -> None
        self.filename, self.file, self.table = code.co_filename, session.own_name(code.co_filename), table
        self.is_module = code.co_name.startswith(("<module", "<cell"))
        self.calls = 0
        self.is_spent = False


def function_of(code):
    # type: (Any) -> Function | None
    """Return the function to follow for some code, or None if it is a library's or is part of a statement."""
    key = (code.co_filename, code)
    if key in Process.functions:
        return Process.functions[key]
    is_part = code.co_name.startswith("<") and not code.co_name.startswith(("<module", "<cell"))
    if not session.own_name(code.co_filename) or is_part:
        return None
    seeing = _SEE_VARIABLES.intersection(code.co_names)
    if "@py_builtins" in code.co_names:  # pytest's asserts only ask whether a name is local.
        seeing.discard("locals")
    if code.co_flags & 1 and seeing:
        return None
    Process.functions[key] = Function(code, _table(code.co_filename))
    return Process.functions[key]


def _table(filename):
    # type: (str) -> dict[int, Statement]
    cell = session.CELLS.get(filename)
    key = (filename, cell and cell[0])
    if key not in Process.tables:
        Process.tables[key] = {}
        with open(os.devnull if cell else filename, "rb") as stream, session.Quiet():
            source = cell[0] if cell else stream.read()  # type: Any
            Process.tables[key] = statements_in(source)
        if filename in session.COPIES:  # What stands before the original is not the project's.
            added = session.COPIES[filename]
            Process.tables[key] = {line: item for line, item in Process.tables[key].items() if line > added}
            source = source[:0].join(source.splitlines(True)[added:])
        statements = [
            _described(item, filename) for line, item in sorted(Process.tables[key].items()) if line == item.line
        ]
        text = session.text_of(source) if not cell else ""
        arguments = " ".join(map(session.text_of, getattr(sys, "argv", [])[1:]))
        session.emit("source", file=session.own_name(filename), text=text, statements=statements, arguments=arguments)
    return Process.tables[key]


def _described(statement, filename):
    # type: (Statement, str) -> dict[str, Any]
    last = statement.body[1] if statement.body else statement.end
    line, end, last = (session.line_in_file(filename, item) for item in (statement.line, statement.end, last))
    return {
        "file": session.own_name(filename),
        "line": line,
        "end": end,
        "last": last,
        "kind": statement.kind,
        "scope": statement.scope,
        "reads": statement.reads,
        "assigns": statement.assigns,
        "changes": statement.changes,
        "strings": [
            checksum(session.text_of(item).encode("utf-8", "replace"))
            for item in statement.strings
            if "." in item or "/" in item
        ],
        "subtracts": statement.subtracts,
        "computes": statement.computes_arguments,
    }


def is_traced_by_a_framework():
    # type: () -> bool
    """Return whether the code that runs now is being made into a graph, which a look at a value would enter."""
    return "torch" in sys.modules and envcheck_torch.is_busy()


def enter(frame, function):
    # type: (Any, Function) -> Call | None
    """Start to follow a call, unless its function has had its share."""
    function.calls += 1
    if limits.are_too_many(function.calls):
        function.is_spent = True
        limits.note_sleep()
        return None
    THREAD.calls[:] = [call for call in THREAD.calls if not call.function.is_spent]
    call = Call(frame, function, THREAD.calls[-1] if THREAD.calls else None)
    THREAD.calls.append(call)
    return call


class Call(object):
    """One call of a function. A statement is over when the next one starts."""

    def __init__(self, frame, function, caller):
        # type: (Any, Function, Call | None) -> None
        self.frame_id, self.function = id(frame), function
        self.depth, self.pid = len(THREAD.calls), os.getpid()
        self.statement = None  # type: Statement | None
        self.sleeping = None  # type: Loop | None
        self.repeats = self.callbacks = 0
        self.began = time.time()
        self.raised = None  # type: str | None
        self.views = {}  # type: dict[str, str]
        # A library calls back in an order of its own, so such a call is known by its arguments.
        self.given = caller.given if caller else ""  # type: str
        self.is_in_a_helper = is_helper()
        self.is_called_back = bool(caller and caller.is_called_back)  # type: bool
        self.runs = caller.runs if caller else {}  # type: dict[Any, int]
        if Running.name and not caller:
            self.given, self.runs = _digest_of_the_test(), Running.runs
        is_direct = _is_called_by_the_project(frame)
        if function.is_module:
            return
        with session.Quiet():
            if not is_direct and (caller or self.is_in_a_helper):
                within = self.given[: len(_digest_of_the_test())] if Running.name else ""
                self.given, self.runs = within + _digest_of(_arguments(frame, _is_not_a_model_itself)), {}
                if caller:
                    caller.callbacks += 1
                    self.is_called_back = self.is_called_back or caller.callbacks > 1
            if caller and caller.statement and caller.pid == self.pid and not frame.f_code.co_flags & _IS_GENERATOR:
                self._record_entry(frame, caller, caller.statement, bool(is_direct))

    def line(self, frame, number):
        # type: (Any, int) -> bool
        """Take the start of a line. Returns whether that line needs no watching as long as `is_unwatched`."""
        if self.sleeping and self.sleeping.first <= number <= self.sleeping.last:
            return True
        old, new = self.statement, self.function.table.get(number)
        if new is None:
            return False
        if new is old:
            self.repeats += 1
            return self.repeats > _MOST_REPEATS
        was_at = self.sleeping.first if self.sleeping else getattr(old, "line", 0)
        if new.kind == "With" and new.body and new.body[0] <= was_at <= new.body[1]:
            new = None  # From Python 3.10 the line comes again when its block ends.
        self._finish(frame, number, ABSENT)
        self.statement, self.repeats, self.callbacks, self.began = new, 0, 0, time.time()
        loop = new and new.loop
        if new and loop:
            if not loop.first <= was_at <= loop.last:
                loop.entries += 1
                self._count(loop, loop.entries)
            if limits.is_spent(new) or new.is_unordered or self.runs.get((loop, "has slept")):
                if self.given:  # Its lines would be counted wrongly from here, beside a run that has not slept.
                    self.runs[loop, "has slept"] = 1
                self.statement, self.sleeping = None, loop
                limits.note_sleep()
        return self.sleeping is not None

    @property
    def is_unwatched(self):
        # type: () -> bool
        return self.sleeping is not None or self.repeats > _MOST_REPEATS

    def leave(self, frame, returned):
        # type: (Any, Any) -> None
        """Take the end of the call, or a yield."""
        self._finish(frame, 0, returned)
        if self in THREAD.calls:
            del THREAD.calls[THREAD.calls.index(self) :]

    def _finish(self, frame, next_line, returned):
        # type: (Any, int, Any) -> None
        statement, loop, self.sleeping = self.statement, self.sleeping, None
        try:
            with session.Quiet():
                if is_traced_by_a_framework():
                    pass
                elif loop:
                    self._record_loop(loop, Variables(frame, not HAS_MONITORING))
                elif statement and (statement.is_recorded or self.raised) and not limits.is_spent(statement):
                    self._record(statement, Variables(frame, not HAS_MONITORING), next_line, returned)
                elif statement:
                    statement.runs += 1
                    moved_generators()
        except Exception:  # The program goes on, whatever happens here.
            pass
        self.raised = None

    def _record(self, statement, variables, next_line, returned):
        # type: (Statement, Variables, int, Any) -> None
        statement.runs += 1
        fingerprint = self._fingerprint(statement)
        if looking.goes_through_addresses(statement, variables):
            Process.unordered_in = Running.name
        if not self.raised:
            looking.add_values(fingerprint, statement, variables)
            if returned is not ABSENT and (statement.returns or self.function.is_module) and returned is not None:
                fingerprint.add(statement.scope + "()", returned)
        for name in statement.changes:  # Whether a write reaches what the value was taken from depends on the release.
            if self.views.get(name):
                fingerprint.add(*variables.nearest(self.views[name]))
        self.views.update(dict.fromkeys(statement.assigns, statement.view_of))
        facts = {"raised": self.raised, "is_timed": looking.reads_clock(statement, variables)}  # type: dict[str, Any]
        if statement.body and statement.kind != "With":
            facts["taken"] = statement.body[0] <= next_line <= statement.body[1]
        self._tell_of_files(statement, variables)
        self._emit(statement, self._count(statement, statement.runs), fingerprint, facts)

    def _tell_of_files(self, statement, variables):
        # type: (Statement, Variables) -> None
        """A compiled library opens files unseen. So tell of those that a statement names and that this run has made."""
        for path in filter(os.path.isfile, looking.named_paths(statement, variables)):
            if os.path.getmtime(path) > self.began - 0.01:
                envcheck_files.tell(path, "touch", self._place(statement))
            elif os.path.getmtime(path) > session.JOB["started"] - 0.01:
                envcheck_files.tell(path, "take", self._place(statement), event="handed")

    def _record_loop(self, loop, variables):
        # type: (Loop, Variables) -> None
        """Record what a sleeping loop has left behind, each variable at the last statement that sets it."""
        seen = set()  # type: set[str]
        found = []
        for statement in reversed(loop.statements):
            names = set(statement.assigns + statement.changes) - seen
            seen |= names
            if limits.is_seen_at_a_loops_end(statement):
                fingerprint = self._fingerprint(statement)
                if names and not (statement.is_unordered and statement.assigns):
                    looking.add_values(fingerprint, statement, variables)
                found.append((statement, fingerprint))
        run = -loop.entries
        if self.given:  # Another run may have slept through the loop around this one instead.
            run = -self.runs.get(loop, 1) - _PER_OUTER_LOOP * loop.depth
        moved = moved_generators()
        for statement, fingerprint in reversed(found):
            if statement.calls:  # It is not known which of them has drawn.
                fingerprint.leaves.update(moved)
            self._emit(statement, run, fingerprint, {"is_timed": looking.reads_clock(statement, variables)})

    def _record_entry(self, frame, caller, statement, is_direct):
        # type: (Any, Call, Statement, bool) -> None
        """Record the arguments of this call, as a step of the statement that makes it."""
        if limits.is_spent(statement):
            return
        code = frame.f_code
        fingerprint = Fingerprint()
        if is_direct and statement.computes_arguments:
            fingerprint = _arguments(frame, _is_not_a_model_itself)
        elif Running.name:  # Single numbers show that a test's chance has not come in through the arguments.
            fingerprint = _arguments(frame, _is_a_single_number)
            for leaf in fingerprint.leaves.values():
                leaf["is_inner"] = True
        for name in _parameters(code):
            if not any(path.startswith(name) for path in fingerprint.leaves):
                fingerprint.leaves[name] = {"kind": "opaque"}
        run = caller._count((statement, code.co_name), self.function.calls)
        caller._emit(statement, run, fingerprint, {"enters": code.co_name})

    def _count(self, key, in_process):
        # type: (Any, int) -> int
        """Return which run this is: in the process, or within a call that a library has made."""
        if not self.given:
            return in_process
        self.runs[key] = self.runs.get(key, 0) + 1
        return self.runs[key]

    def _place(self, statement):
        # type: (Statement) -> tuple[str | None, int]
        return self.function.file, session.line_in_file(self.function.filename, statement.line)

    def _fingerprint(self, statement):
        # type: (Statement) -> Fingerprint
        return Fingerprint(limits.is_kept_whole(statement, self._place(statement)))

    def _emit(self, statement, run, fingerprint, facts):
        # type: (Statement, int, Fingerprint, dict[str, Any]) -> None
        statement.work += fingerprint.work
        file, line = self._place(statement)
        is_in_any_order = self.is_in_a_helper or Process.unordered_in == Running.name
        facts.update(given=self.given, depth=self.depth, is_aside=is_in_any_order or self.is_called_back)
        facts["is_called_back"] = self.is_called_back and not is_in_any_order
        facts = {key: value for key, value in facts.items() if value or key == "taken"}
        values = list(fingerprint.leaves.items()) + moved_generators()
        limits.Used.written += session.emit("step", file=file, line=line, run=run, values=values, **facts)


def _is_called_by_the_project(frame):
    # type: (Any) -> bool
    """Calling one of torch's models leads straight to its `forward`, though through torch's own code."""
    caller = frame.f_back
    while caller is not None and caller.f_globals.get("__name__") in _PASSING_ON:
        caller = caller.f_back
    return caller is not None and bool(session.own_name(caller.f_code.co_filename))


def _parameters(code):
    # type: (Any) -> tuple[str, ...]
    count = code.co_argcount + getattr(code, "co_kwonlyargcount", 0) + bool(code.co_flags & 4) + bool(code.co_flags & 8)
    return tuple(code.co_varnames[:count])


def _arguments(frame, is_wanted):
    # type: (Any, Callable[[str, Any], bool]) -> Fingerprint
    fingerprint, variables = Fingerprint(), Variables(frame, not HAS_MONITORING)
    for name in _parameters(frame.f_code):
        value = variables.locals.get(name)
        if is_wanted(name, value):
            fingerprint.add(name, value)
    return fingerprint


def _is_not_a_model_itself(name, value):
    # type: (str, Any) -> bool
    """A model is seen where it is changed."""
    return not (name == "self" and "torch.Module" in names_of(type(value)))


def _is_a_single_number(name, value):
    # type: (str, Any) -> bool
    return type(value) in (int, float, bool)


def _digest_of_the_test():
    # type: () -> str
    return checksum(session.text_of(Running.name).encode("utf-8", "replace"))


def _digest_of(fingerprint):
    # type: (Fingerprint) -> str
    """Return a digest of some values, to about ten digits."""
    items = [leaf.get("items", []) for _, leaf in sorted(fingerprint.leaves.items())]
    rounded = [["%.10g" % item if isinstance(item, (int, float)) else item for item in row] for row in items]
    return checksum(json.dumps(rounded).encode("ascii"))
