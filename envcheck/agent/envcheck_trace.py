"""Follow the project's own statements in the main thread, and record what each assigns, changes or prints."""

import atexit
import json
import os
import sys

import envcheck_session as session
import envcheck_volatile as volatile
from envcheck_numbers import checksum
from envcheck_statements import Statement, statements_in
from envcheck_values import Fingerprint, attributes_of, state_of

MYPY = False
if MYPY:
    from typing import Any

_DETAIL = session.JOB["trace"]
_EVERY_RUN = 100 * _DETAIL  # A statement is recorded this often, and from then on at runs that are ever further apart.
_EVERY_CALL = 200 * _DETAIL  # The same for following a function at all.
_MOST_WORK = 800000 * _DETAIL  # Numbers looked at for one statement, after which its runs are sampled.
_SMALL = 10000  # An argument is looked at for a change in place up to this size, unless the call stands alone.
_MOST_BYTES = 12 * 2**20
_MOST_OUTPUT = 200000
_ABSENT = object()
_NOTHING = Statement(0, 0)
_GENERATORS = (("numpy.random.mtrand", "_rand"), ("random", "_inst"), ("torch", "default_generator"))


class Process(object):
    """What holds for the whole process."""

    pid = os.getpid()
    written = 0
    output_size = 0
    tables = {}  # type: dict[str, dict[int, Statement] | None]
    calls = {}  # type: dict[Any, list[int]]
    followed = []  # type: list[Follower]
    output = []  # type: list[Any]
    unfilled = set()  # type: set[int]
    states = {}  # type: dict[str, str | None]


class Follower(object):
    """Follows one call of one of the project's functions. A statement is over when the next one starts."""

    def __init__(self, frame, table):
        # type: (Any, dict[int, Statement]) -> None
        self.table, self.file = table, session.own_name(frame.f_code.co_filename)
        self.statement = _NOTHING
        self.printed = []  # type: list[Any]
        self.raised = None  # type: str | None
        self.views = {}  # type: dict[str, str]
        self.skipped = set()  # type: set[Statement]
        # A library may call back with other arguments in another release. Only like calls can be compared.
        self.given = Process.followed[-1].given if Process.followed else ""  # type: str
        caller = frame.f_back.f_code.co_filename if frame.f_back else "<"
        if Process.followed and not session.own_name(caller) and frame.f_code.co_name != "<module>":
            self.given = _arguments(frame)
        Process.followed.append(self)

    def event(self, frame, event, argument):
        # type: (Any, str, Any) -> Any
        last = self.statement
        if event == "line":
            new = self.statement = self.table.get(frame.f_lineno, last)
            if new is last:
                return self.event
            last.runs += 1
            if last.runs < last.next_run and new.loop == last.loop and not self.printed:
                self.skipped.add(last)
                return self.event
            self._finish(last, frame, frame.f_lineno, _ABSENT)
        elif event == "exception" and argument[0] not in (StopIteration, GeneratorExit, SystemExit):
            self.raised = argument[0].__name__
        elif event == "return":
            last.runs += 1
            self.statement = _NOTHING
            self._finish(last, frame, 0, argument if last.returns else _ABSENT)
            if self in Process.followed:
                Process.followed.remove(self)
        return self.event

    def _finish(self, statement, frame, next_line, returned):
        # type: (Statement, Any, int, Any) -> None
        try:
            with session.Quiet():
                printed = self._take_printed(statement, frame)
                if statement.runs >= statement.next_run:
                    facts = {"printed": printed[:4000], "raised": self.raised}  # type: dict[str, Any]
                    if statement.body:
                        facts["taken"] = statement.body[0] <= next_line <= statement.body[1]
                    self._record(statement, frame, statement.runs, returned, facts)
                    is_hot = statement.runs >= _EVERY_RUN or statement.work > _MOST_WORK
                    statement.next_run = 2 ** statement.runs.bit_length() if is_hot else statement.runs + 1
                if self.skipped and self.statement.loop != statement.loop:
                    # The loop has ended. What its skipped runs have left behind counts as one more run.
                    for item in sorted(self.skipped, key=lambda item: item.line):
                        if item.loop and item.work < 100 * _MOST_WORK:
                            self._record(item, frame, -item.runs, _ABSENT, {})
                    self.skipped.clear()
        except Exception:  # The program goes on, whatever happens here.
            pass
        finally:
            self.raised = None

    def _take_printed(self, statement, frame):
        # type: (Statement, Any) -> Any
        text, self.printed = "".join(self.printed), []
        if text and _is_volatile(statement, frame):
            values = [_value(name, frame) for name in statement.reads]
            results = [item for item in values if isinstance(item, (int, float)) and not volatile.is_reading(item)]
            text = volatile.without_readings(text, results)
        _keep_output(text)
        return volatile.masked(text[:8000])

    def _record(self, statement, frame, run, returned, facts):
        # type: (Statement, Any, int, Any, dict[str, Any]) -> None
        if not (statement.is_recorded and os.getpid() == Process.pid and Process.written < _MOST_BYTES):
            _generators()
            return
        fingerprint = _fingerprint(statement, frame, returned, bool(self.raised))
        for name in statement.changes:  # Whether a write reaches what the value was taken from depends on the release.
            if self.views.get(name):
                fingerprint.add(*_nearest(self.views[name], frame))
        self.views.update(dict.fromkeys(statement.assigns, statement.view_of))
        statement.work += fingerprint.work
        step = dict(facts, file=self.file, line=statement.line, run=run, given=self.given, reads=statement.reads)
        step["values"] = list(fingerprint.leaves.items()) + _generators()
        step["assigns"] = statement.assigns + ([frame.f_code.co_name + "()"] if returned is not _ABSENT else [])
        step["process"] = volatile.masked(" ".join(getattr(sys, "argv", [""])[1:]))[:200]
        Process.written += session.emit("step", **step)
        _send_output()
        if Process.written >= _MOST_BYTES:
            session.emit("full")


def _fingerprint(statement, frame, returned, has_raised):
    # type: (Statement, Any, Any, bool) -> Fingerprint
    is_volatile = _is_volatile(statement, frame)
    read = [_value(name, frame) for name in statement.reads if name not in statement.assigns] if is_volatile else []
    results = [item for item in read if volatile.is_single(item) and not volatile.is_reading(item)]

    def is_new_reading(value):
        # type: (Any) -> bool
        if is_volatile and not any(value is item for item in results):
            volatile.note_reading(value)
            return True
        return volatile.is_reading(value)

    fingerprint = Fingerprint(is_new_reading)
    if returned is not _ABSENT and not has_raised:
        fingerprint.add(frame.f_code.co_name + "()", returned)
    for name in [] if has_raised else statement.assigns + statement.changes + statement.passes:
        found, value = _nearest(name, frame)
        is_made = name in statement.assigns
        if is_made and statement.is_unfilled:
            Process.unfilled.add(id(value))
        elif is_made and not any(value is _value(item, frame) for item in statement.reads):
            Process.unfilled.discard(id(value))
        if id(value) in Process.unfilled and type(value).__name__ in ("ndarray", "Tensor"):
            # What has not been written yet is whatever the memory held.
            if name in statement.parts:
                fingerprint.add(name + "[...]", eval(statement.parts[name], frame.f_globals, frame.f_locals))
        elif value is not _ABSENT and (is_made or name in statement.changes or _is_small(value)):
            # A container holds results from before this statement, too.
            is_old = not is_made and not (type(value) is list and value and is_new_reading(value[-1]))
            fingerprint.is_reading = volatile.is_reading if is_old and name not in statement.parts else is_new_reading
            if is_made or not volatile.is_single(value):
                fingerprint.add(found, value)
    return fingerprint


def _is_small(value):
    # type: (Any) -> bool
    if type(value).__name__ == "ndarray":
        return bool(value.size <= _SMALL)
    return state_of(value) is not None or (type(value) in (list, dict, set) and len(value) <= _SMALL // 100)


def _is_volatile(statement, frame):
    # type: (Statement, Any) -> bool
    return statement.is_volatile or any(volatile.is_reading(_value(name, frame)) for name in statement.reads)


def _nearest(dotted, frame):
    # type: (str, Any) -> tuple[str, Any]
    """Return as much of a dotted name as can be followed without running code, and its value."""
    parts = dotted.split(".")
    value = frame.f_locals.get(parts[0], _ABSENT)
    value = frame.f_globals.get(parts[0], _ABSENT) if value is _ABSENT else value
    for count, part in enumerate(parts[1:], 1):
        inner = {} if isinstance(value, (type, type(sys))) else attributes_of(value)
        if part not in inner:
            return ".".join(parts[:count]), value
        value = inner[part]
    return dotted, value


def _value(dotted, frame):
    # type: (str, Any) -> Any
    found, value = _nearest(dotted, frame)
    return value if found == dotted else _ABSENT


def _arguments(frame):
    # type: (Any) -> str
    """Return a digest of a call's arguments, to about eight digits."""
    fingerprint = Fingerprint(volatile.is_reading)
    with session.Quiet():
        for name in frame.f_code.co_varnames[: frame.f_code.co_argcount]:
            fingerprint.add(name, frame.f_locals.get(name))
    items = [leaf.get("items", []) for _, leaf in sorted(fingerprint.leaves.items())]
    rounded = [["%.11g" % item if isinstance(item, (int, float)) else item for item in row] for row in items]
    return checksum(json.dumps(rounded).encode("ascii"))


def _generators():
    # type: () -> list[tuple[str, dict[str, Any]]]
    """Return a leaf for each global random generator that has moved since the last look."""
    moved = []
    for module, name in _GENERATORS:
        state = state_of(attributes_of(sys.modules.get(module)).get(name))
        if state != Process.states.get(module) and Process.states.get(module):
            moved.append((module.replace(".mtrand", "") + " (global)", {"kind": "generator", "digest": state}))
        Process.states[module] = state
    return moved


def _on_call(frame, event, argument):
    # type: (Any, str, Any) -> Any
    table = Process.tables.get(frame.f_code.co_filename, _ABSENT)
    if table is None:
        return None
    try:
        return _follower(frame)
    except Exception:
        return None


def _follower(frame):
    # type: (Any) -> Any
    code = frame.f_code
    if code.co_filename not in Process.tables:
        Process.tables[code.co_filename] = None
        if session.own_name(code.co_filename) and not _is_worker():
            with open(code.co_filename, "rb") as stream, session.Quiet():
                Process.tables[code.co_filename] = statements_in(stream.read())
    table = Process.tables[code.co_filename]
    # A comprehension or a lambda is part of its statement.
    if table is None or (code.co_name.startswith("<") and code.co_name != "<module>"):
        return None
    counts = Process.calls.setdefault(code, [0])
    counts[0] += 1
    if counts[0] > _EVERY_CALL and counts[0] & (counts[0] - 1):
        frame.f_trace = None  # A generator would keep its last follower.
        return None
    return Follower(frame, table).event


def _is_worker():
    # type: () -> bool
    """A pool's workers take their tasks in any order. Their results are seen where the main process gets them."""
    words = " ".join(getattr(sys, "orig_argv", None) or sys.argv)
    current = getattr(sys.modules.get("multiprocessing"), "current_process", None)
    return "multiprocessing" in words or "loky" in words or (current is not None and current().name != "MainProcess")


def _keep_output(text):
    # type: (Any) -> None
    if text and os.getpid() == Process.pid:
        Process.output.append(text)
        Process.output_size += len(text)
        if Process.output_size > 2 * _MOST_OUTPUT:
            Process.output = ["".join(Process.output)[-_MOST_OUTPUT:]]
            Process.output_size = _MOST_OUTPUT + 1


def _send_output(is_last=False):
    # type: (bool) -> None
    """Send the start of the output as it comes, and of a long one the end at last."""
    if Process.output and (is_last or Process.output_size <= _MOST_OUTPUT) and os.getpid() == Process.pid:
        session.emit("output", text=volatile.masked("".join(Process.output)[-_MOST_OUTPUT:]))
        Process.output = []


class _Spy(object):
    """Python 2's file objects take no new attribute, so this stands in for standard output there."""

    def __init__(self, stream):
        # type: (Any) -> None
        self._stream = stream

    def __getattr__(self, name):
        # type: (str) -> Any
        return getattr(self._stream, name)


def _watch_output():
    # type: () -> None
    write = sys.stdout.write

    def seen(text):
        # type: (Any) -> Any
        result = write(text)
        if Process.followed:
            Process.followed[-1].printed.append(session.text_of(text))
        elif not _is_worker():
            _keep_output(session.text_of(text))
        return result

    if sys.version_info[0] == 2:
        sys.stdout = _Spy(sys.stdout)
    sys.stdout.write = seen  # type: ignore[method-assign]


def _at_exit():
    # type: () -> None
    if sys.gettrace() is not _on_call:
        session.emit("displaced")
    sys.settrace(None)
    _send_output(True)


def start():
    # type: () -> None
    _watch_output()
    atexit.register(_at_exit)
    sys.settrace(_on_call)
