"""Get the events of the project's code: by `sys.monitoring` from Python 3.12, and else by `sys.settrace`."""

import atexit
import functools
import sys
import weakref

import envcheck_coverage
import envcheck_pausing as pausing
import envcheck_session as session
import envcheck_steps as steps
from envcheck_imports import after_import
from envcheck_looking import ABSENT

MYPY = False
if MYPY:
    from typing import Any

_NO_ERRORS = (StopIteration, GeneratorExit, SystemExit)
_TOOL = 4  # Debuggers, coverage and profilers have lower numbers.
_monitoring = getattr(sys, "monitoring", None)  # type: Any
_OF_LIBRARIES = set()  # type: set[str]


def _enter(frame):
    # type: (Any) -> Any
    """Return the call to follow. None stands for code that is never to be followed again, and False for not now."""
    try:
        if steps.is_traced_by_a_framework():
            return False
        function = steps.function_of(frame.f_code)
        return steps.enter(frame, function) if function and not function.is_spent else None
    except Exception:
        return None


def _current(frame):
    # type: (Any) -> Any
    for call in reversed(steps.THREAD.calls):
        if call.frame_id == id(frame):
            return None if call.function.is_spent else call
    return None


def _watch(code, is_on):
    # type: (Any, bool) -> None
    """Turn the events of some code on or off. That also brings back the lines that were left unwatched."""
    events = _monitoring.events
    _monitoring.set_local_events(_TOOL, code, 0)
    if is_on:
        _monitoring.set_local_events(_TOOL, code, events.LINE | events.PY_RETURN | events.PY_YIELD | events.PY_RESUME)


def _on_start(code, offset):
    # type: (Any, int) -> Any
    call = _enter(sys._getframe(1)) if session.own_name(code.co_filename) else None
    if call is False:
        return None
    is_followed = bool(call)
    if is_followed != bool(_monitoring.get_local_events(_TOOL, code)):
        _watch(code, is_followed)
    return None if is_followed else _monitoring.DISABLE


def _on_line(code, number):
    # type: (Any, int) -> Any
    frame = sys._getframe(1)
    call = _current(frame)
    if call is None:
        return None
    was_unwatched = call.is_unwatched
    if call.line(frame, number):
        return _monitoring.DISABLE
    if was_unwatched:
        _watch(code, True)
    return None


def _on_return(code, offset, value):
    # type: (Any, int, Any) -> None
    _leave(sys._getframe(1), value)


def _on_unwind(code, offset, error):
    # type: (Any, int, BaseException) -> None
    if session.own_name(code.co_filename):
        _leave(sys._getframe(1), ABSENT)


def _leave(frame, value):
    # type: (Any, Any) -> None
    call = _current(frame)
    if call:
        if call.is_unwatched:
            _watch(frame.f_code, True)
        call.leave(frame, value)


def _on_raise(code, offset, error):
    # type: (Any, int, BaseException) -> None
    if session.own_name(code.co_filename) and not isinstance(error, _NO_ERRORS):
        call = _current(sys._getframe(1))
        if call:
            call.raised = type(error).__name__


def _start_monitoring():
    # type: () -> None
    events = _monitoring.events
    _monitoring.use_tool_id(_TOOL, "envcheck")
    for event, callback in (
        (events.PY_START, _on_start),
        (events.PY_RESUME, _on_start),
        (events.LINE, _on_line),
        (events.PY_RETURN, _on_return),
        (events.PY_YIELD, _on_return),
        (events.PY_UNWIND, _on_unwind),
        (events.RAISE, _on_raise),
    ):
        _monitoring.register_callback(_TOOL, event, callback)
    _monitoring.set_events(_TOOL, events.PY_START | events.PY_UNWIND | events.RAISE)


class _Refresher(object):
    """Has Python read a frame's variables again, at the very end of a trace function.

    After a trace function, Python writes its snapshot of the variables back. Another thread may have set a shared one
    meanwhile, and that would be undone. This object dies when the function returns, and what it then calls is compiled,
    so no other thread gets a turn in between.
    """

    last = {}  # type: dict[int, Any]

    def __init__(self, frame):
        # type: (Any) -> None
        self.last[id(steps.THREAD.calls)] = weakref.ref(self, functools.partial(getattr, frame, "f_locals"))


def _on_call(frame, event, argument):
    # type: (Any, str, Any) -> Any
    module = frame.f_globals.get("__file__")
    if type(module) is str and module in _OF_LIBRARIES and not _Threads.may_lose_writes:
        return None  # This runs at every call, and asking a frame for its code would run the audit hooks.
    code = frame.f_code
    if _Threads.may_lose_writes and code.co_freevars:
        _refresher = _Refresher(frame)
    if not session.own_name(code.co_filename):
        if frame.f_globals.get("__name__") != "__main__":  # A launcher may run the project's code in its own globals.
            _OF_LIBRARIES.add(code.co_filename)
        return None
    call = _enter(frame)
    if not call:
        frame.f_trace = None  # A generator would keep the trace function of its last turn.
        return None
    return functools.partial(_on_event, call, bool(code.co_freevars or code.co_cellvars))


def _on_event(call, has_shared, frame, event, argument):
    # type: (steps.Call, bool, Any, str, Any) -> None
    if has_shared:
        _refresher = _Refresher(frame)
    if call.function.is_spent:
        frame.f_trace = None
    elif event == "line":
        call.line(frame, frame.f_lineno)
    elif event == "exception" and not issubclass(argument[0], _NO_ERRORS):
        call.raised = argument[0].__name__
    elif event == "return":
        call.leave(frame, argument)


class _Threads(object):
    may_lose_writes = False


def _in_new_thread(frame, event, argument):
    # type: (Any, str, Any) -> None
    _Threads.may_lose_writes = sys.version_info < (3, 11)  # Later ones write back only variables that were looked at.
    sys.settrace(_on_call)


def _stop_tracing():
    # type: () -> None
    if sys.gettrace() is not _on_call and not isinstance(sys.gettrace(), envcheck_coverage.Shared):
        session.emit("displaced")
    sys.settrace(None)


def start():
    # type: () -> None
    pausing.keep_out_of_torch(None if _monitoring else _on_call)
    if _monitoring:
        _start_monitoring()
        atexit.register(_monitoring.set_events, _TOOL, 0)
        return
    after_import("threading", lambda: sys.modules["threading"].settrace(_in_new_thread))
    pausing.pause_in_imports(_on_call)
    envcheck_coverage.share_with(_on_call)
    atexit.register(_stop_tracing)
    envcheck_coverage.trace_with(_on_call)
