"""Ask each fault's trigger about the calls of its functions, from the moment that the program imports them."""

import os
import sys
import time

import envcheck_session as session

try:
    from _thread import get_ident
except ImportError:
    from thread import get_ident  # type: ignore[no-redef]

MYPY = False
if MYPY:
    from typing import Any

_SHARE = 0.02  # Of the program's time, which the triggers may take beyond their first calls from each line.
_FIRST_CALLS = 3
_LONGEST_CHAIN = 8
_STARTED = time.time()
_BUSY = set()  # type: set[int]
_WAITING = {}  # type: dict[str, list[tuple[Trigger, str]]]


class Trigger(object):
    """One fault's trigger, and what it has said of each line."""

    spent = -0.05  # Seconds, for all triggers together.

    def __init__(self, fault, script):
        # type: (str, str) -> None
        self.fault, self.script = fault, script
        self.hurt = None  # type: Any
        self.calls = {}  # type: dict[tuple[Any, int], int]
        self.said = set()  # type: set[tuple[Any, int, str]]

    def __call__(self, call):
        # type: (dict[str, Any]) -> None
        if get_ident() in _BUSY:
            return
        _BUSY.add(get_ident())
        began = time.time()
        try:
            self._ask(call, began)
        except Exception:
            pass
        finally:
            Trigger.spent += time.time() - began
            _BUSY.discard(get_ident())

    def _ask(self, call, now):
        # type: (dict[str, Any], float) -> None
        frame = sys._getframe(1)  # type: Any
        while frame is not None and not session.own_name(frame.f_code.co_filename):
            frame = frame.f_back
        place = (session.own_name(frame.f_code.co_filename), frame.f_lineno) if frame else (None, 0)
        if place + ("hurt",) in self.said:
            return
        self.calls[place] = self.calls.get(place, 0) + 1
        answer = "unknown"
        if self.calls[place] <= _FIRST_CALLS or Trigger.spent < _SHARE * (now - _STARTED):
            answer = self._answer(call)
        if place + (answer,) not in self.said:
            self.said.add((place[0], place[1], answer))
            chain = _chain(sys._getframe(1)) if answer == "hurt" else []
            session.emit("call", fault=self.fault, file=place[0], line=place[1], answer=answer, chain=chain)

    def _answer(self, call):
        # type: (dict[str, Any]) -> str
        try:
            with session.Quiet():
                if self.hurt is None:
                    session.load("envcheck_probe")
                    names = {"__name__": "envcheck_trigger"}  # type: dict[str, Any]
                    with open(self.script, "rb") as stream:
                        eval(compile(stream.read(), "<trigger>", "exec", 0, True), names)
                    self.hurt = names["hurt"]
                answer = self.hurt(call)
                return "unknown" if answer is None else "hurt" if answer else "harmless"
        except KeyboardInterrupt:
            raise
        except BaseException:
            return "unknown"


def _chain(frame):
    # type: (Any) -> list[str]
    """Return the calls that led here, from the project's outermost line inwards."""
    calls, end = [], 0
    while frame is not None:
        path, module = frame.f_code.co_filename, frame.f_globals.get("__name__", "?")
        if session.own_name(path):
            calls.append("%s:%d" % (session.own_name(path), frame.f_lineno))
            end = len(calls)
        elif not module.startswith("envcheck_") and not path.startswith("<frozen"):
            calls.append("%s.%s" % (module, frame.f_code.co_name))
        frame = frame.f_back
    calls = calls[: end or None][::-1]
    return calls if len(calls) <= _LONGEST_CHAIN else calls[:3] + ["..."] + calls[4 - _LONGEST_CHAIN :]


def _imported(module):
    # type: (str) -> None
    for trigger, dotted in _WAITING.pop(module, ()):
        try:
            with session.Quiet():
                is_watched = session.load("envcheck_hooks").listen(module, dotted, trigger)
        except Exception:
            is_watched = False
        if not is_watched:
            session.emit("unwatched", fault=trigger.fault)


class _AfterImport(object):
    """An import finder that finds nothing itself. It learns when a module has run."""

    def __init__(self):
        # type: () -> None
        self.loading = set()  # type: set[str]

    def find_spec(self, name, path=None, target=None):
        # type: (str, Any, Any) -> Any
        if name not in _WAITING:
            return None
        finders = [item for item in sys.meta_path if item is not self and hasattr(item, "find_spec")]
        spec = next((found for found in (item.find_spec(name, path, target) for item in finders) if found), None)
        loader = spec and spec.loader  # type: Any
        if loader is not None and not isinstance(loader, type) and "exec_module" not in vars(loader):

            def exec_module(module):
                # type: (Any) -> None
                del loader.exec_module
                loader.exec_module(module)
                _imported(name)

            loader.exec_module = exec_module
        return spec

    def find_module(self, name, path=None):
        # type: (str, Any) -> Any
        """Python 2 asks this."""
        return self if sys.version_info[0] == 2 and name in _WAITING and name not in self.loading else None

    def load_module(self, name):
        # type: (str) -> Any
        self.loading.add(name)
        try:
            __import__(name)
        finally:
            self.loading.discard(name)
        _imported(name)
        return sys.modules[name]


def start():
    # type: () -> None
    for item in session.JOB["triggers"]:
        trigger = Trigger(item["fault"], os.path.join(session.native(item["folder"]), "trigger.py"))
        for name in item["watch"]:
            module, _, dotted = session.native(name).partition(":")
            _WAITING.setdefault(module, []).append((trigger, dotted))
    for module in [name for name in _WAITING if name in sys.modules]:
        _imported(module)
    sys.meta_path.insert(0, _AfterImport())
