"""Give a control run another clock, so that whatever depends on the clock shows by changing.

Every field of the date is moved. Durations are stretched too, since a timing that is printed as `0.0 s` would
otherwise look constant. Python's own timeouts and an event loop keep the real monotonic clock.
"""

import gc
import sys
import time

import envcheck_session as session

MYPY = False
if MYPY:
    from typing import Any, Callable

_real_time = time.time
_COUNTERS = ("perf_counter", "process_time", "thread_time", "clock")
# These take the current time if they are given no more than so many arguments.
_OF_NOW = {"localtime": 0, "gmtime": 0, "ctime": 0, "asctime": 0, "strftime": 1}


class _Clock(object):
    """Stands in for a built-in function. Unlike a Python function, it does not become a method in a class."""

    def __init__(self, name, function):
        # type: (str, Callable[..., Any]) -> None
        self.__name__, self.__module__, self.function = name, "time", function

    def __call__(self, *arguments):
        # type: (*Any) -> Any
        return self.function(*arguments)

    def __reduce__(self):
        # type: () -> Any
        import pydoc

        return pydoc.locate, ("time." + self.__name__,)


class _Readings(object):
    are_told = False


def _speed():
    # type: () -> Any
    """Return how fast the clock runs, and tell envcheck the first time that the program reads it."""
    if not _Readings.are_told and _is_read_for_the_program():
        _Readings.are_told = True
        session.emit("clock")
    return session.JOB["clock"]["stretch"]


def _is_read_for_the_program():
    # type: () -> bool
    """envcheck reads the clock too, and so do libraries while they are imported. Neither leads to a result."""
    frame = sys._getframe(1)  # type: Any
    while frame.f_back and frame.f_globals is globals():
        frame = frame.f_back
    if frame.f_code.co_filename.startswith(session.FOLDER) and frame.f_globals is not globals():
        return False
    while frame and not session.is_own_frame(frame):
        if frame.f_code.co_name == "<module>" and frame.f_globals.get("__name__") != "__main__":
            return False
        frame = frame.f_back
    return True


def _now():
    # type: () -> float
    clock, started = session.JOB["clock"], session.JOB["started"]
    return float(started + clock["shift"] + (_real_time() - started) * _speed())


def _stretched(counter):
    # type: (Callable[[], Any]) -> Callable[[], Any]
    return lambda: counter() * _speed()


def _stretched_outside_python(counter):
    # type: (Callable[[], Any]) -> Callable[[], Any]
    def read():
        # type: () -> Any
        running_loop = getattr(sys.modules.get("asyncio.events"), "_get_running_loop", None)
        if session.is_standard(sys._getframe(2)) or (running_loop and running_loop()):
            return counter()
        return counter() * _speed()

    return read


def _of_now(name, function, usual):
    # type: (str, Any, int) -> Callable[..., Any]
    def moved(*arguments):
        # type: (*Any) -> Any
        if len(arguments) > usual:
            return function(*arguments)
        now = time.localtime() if name in ("asctime", "strftime") else _now()
        return function(*(arguments + (now,)))

    return moved


def _move_datetime():
    # type: () -> None
    """`datetime.now` is compiled and asks the system itself. Its class takes no attribute, but its dictionary does."""
    import datetime

    attributes = gc.get_referents(vars(datetime.datetime))[0]
    if isinstance(attributes, dict) and "now" in attributes:
        attributes["now"] = classmethod(lambda cls, tz=None: cls.fromtimestamp(_now(), tz))
        attributes["utcnow"] = classmethod(lambda cls: cls(1970, 1, 1) + datetime.timedelta(seconds=_now()))


def start():
    # type: () -> None
    if not session.JOB.get("clock"):
        return
    moved = {"time": _now, "time_ns": lambda: int(_now() * 1e9)}  # type: dict[str, Any]
    for name in dir(time):
        if name.replace("_ns", "") in _COUNTERS:
            moved[name] = _stretched(getattr(time, name))
        elif name.replace("_ns", "") == "monotonic":
            moved[name] = _stretched_outside_python(getattr(time, name))
        elif name in _OF_NOW:
            moved[name] = _of_now(name, getattr(time, name), _OF_NOW[name])
    for name, function in moved.items():
        if hasattr(time, name):
            setattr(time, name, _Clock(name, function))
    _move_datetime()
