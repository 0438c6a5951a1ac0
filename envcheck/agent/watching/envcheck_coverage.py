"""Let coverage measure a program that is being recorded, with the same outcome as it has alone.

Before Python 3.12 a thread has only one trace function, and both want it. So one function passes each event to both.
"""

import functools
import sys

import envcheck_session as session
from envcheck_imports import after_import

MYPY = False
if MYPY:
    from typing import Any


class Shared(object):
    """The trace function of a thread in which coverage runs too."""

    def __init__(self, ours, theirs):
        # type: (Any, Any) -> None
        self.ours, self.theirs = ours, theirs
        self.decisions = getattr(theirs, "should_trace_cache", {})  # type: dict[str, Any]
        if getattr(theirs, "should_start_context", None):  # Then it wants the calls of all files.
            self.decisions = {}

    def __call__(self, frame, event, argument):
        # type: (Any, str, Any) -> Any
        decision = self.decisions.get(frame.f_code.co_filename)
        if decision is not None and not decision.trace:
            return self.ours(frame, event, argument)
        self._tell_coverage(frame, event, argument)
        ours = self.ours(frame, event, argument)
        if ours and hasattr(frame, "f_trace_lines"):  # Coverage turns the lines off in a file that it leaves out.
            frame.f_trace_lines = True
        return functools.partial(self._on_event, ours)

    def _on_event(self, ours, frame, event, argument):
        # type: (Any, Any, str, Any) -> Any
        this = frame.f_trace
        self._tell_coverage(frame, event, argument)
        if ours:
            ours(frame, event, argument)
        return this

    def _tell_coverage(self, frame, event, argument):
        # type: (Any, str, Any) -> None
        """Its tracer takes the thread for itself at each call, and gives it up once it has been stopped."""
        before = sys.gettrace()
        self.theirs(frame, event, argument)
        if sys.gettrace() is not before:
            sys.settrace(before)


def trace_with(tracer):
    # type: (Any) -> Any
    """Install the recorder's trace function, beside the one that this thread has. Returns what is installed."""
    theirs = sys.gettrace()
    if not isinstance(theirs, Shared):
        sys.settrace(Shared(tracer, theirs) if theirs else tracer)
    return sys.gettrace()


def share_with(tracer):
    # type: (Any) -> None
    """Have each tracer that coverage starts from now on run beside the recorder's."""

    def sharing(method):
        # type: (Any) -> Any
        def start_beside(collector):
            # type: (Any) -> Any
            sys.settrace(None)
            method(collector)
            return trace_with(tracer)

        return start_beside

    def patch():
        # type: () -> None
        kind = sys.modules["coverage.collector"].Collector
        kind._start_tracer = sharing(kind._start_tracer)
        kind.resume = sharing(kind.resume)

    after_import("coverage.collector", patch)


def _hide_the_agent():
    # type: () -> None
    kind = sys.modules["coverage.inorout"].InOrOut
    plain = kind.check_include_omit_etc

    def check_include_omit_etc(self, filename, frame):
        # type: (Any, str, Any) -> Any
        if session.is_inside(filename, session.FOLDER):
            return "is part of envcheck"
        return plain(self, filename, frame)

    kind.check_include_omit_etc = check_include_omit_etc


def start():
    # type: () -> None
    """Keep envcheck's own files out of coverage's report."""
    after_import("coverage.inorout", _hide_the_agent)
