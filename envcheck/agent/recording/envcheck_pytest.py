"""Tell how each of pytest's tests ends, and which test is running."""

import os
import sys

import envcheck_session as session
from envcheck_imports import after_import

MYPY = False
if MYPY:
    from typing import Any, Iterator


class Running(object):
    """The test or the shared fixture that runs now. Its statements are counted afresh, in `runs`."""

    name = ""
    runs = {}  # type: dict[Any, int]


def _place_of(report, root):
    # type: (Any, str) -> tuple[str | None, int]
    """Return the project's line at which a test has failed or was skipped, and else its first one."""
    ending = report.longrepr
    entries = getattr(getattr(ending, "reprtraceback", None), "reprentries", ())
    locations = [getattr(entry, "reprfileloc", None) for entry in entries] + [getattr(ending, "reprcrash", None)]
    places = [(item.path, item.lineno) for item in reversed(locations) if item]
    if isinstance(ending, tuple):
        places.append(ending[:2])
    start = getattr(report, "location", None) or (report.nodeid, 0)
    places.append((os.path.join(root, start[0]), (start[1] or 0) + 1))
    named = ((session.own_name(str(path)), line) for path, line in places)
    return next((place for place in named if place[0]), (None, 0))


def _outcome_of(report):
    # type: (Any) -> str
    if hasattr(report, "wasxfail"):
        return "passed unexpectedly" if report.passed else "failed as expected"
    if not report.failed:
        return str(report.outcome)
    return "failed" if getattr(report, "when", "") == "call" else "error"


def _plugin():
    # type: () -> Any
    hookimpl = sys.modules["_pytest.config"].hookimpl

    class Plugin(object):
        root = ""

        def pytest_configure(self, config):
            # type: (Any) -> None
            self.root = str(config.rootdir)

        def pytest_runtest_logstart(self, nodeid):
            # type: (str) -> None
            Running.name, Running.runs = nodeid, {}

        @hookimpl(hookwrapper=True)  # type: ignore[untyped-decorator,misc,unused-ignore]
        def pytest_fixture_setup(self, fixturedef, request):
            # type: (Any, Any) -> Iterator[None]
            """Which test is the first to ask for a shared fixture is a matter of chance."""
            before = Running.name, Running.runs
            if fixturedef.scope != "function":
                which = getattr(request, "param_index", 0)
                Running.name, Running.runs = "%s %s %s" % (request.node.nodeid, fixturedef.argname, which), {}
            yield
            Running.name, Running.runs = before

        def pytest_runtest_logreport(self, report):
            # type: (Any) -> None
            if report.when == "call" or not report.passed:
                self._tell(report)

        def pytest_collectreport(self, report):
            # type: (Any) -> None
            if not report.passed:
                self._tell(report)

        def _tell(self, report):
            # type: (Any) -> None
            if hasattr(report, "node"):  # One of xdist's workers has told of it already.
                return
            file, line = _place_of(report, self.root)
            error = getattr(getattr(report.longrepr, "reprcrash", None), "message", "").partition("\n")[0][:200]
            session.emit("test", text=report.nodeid, mode=_outcome_of(report), trace=error, file=file, line=line)

    return Plugin()


def _register():
    # type: () -> None
    manager = sys.modules["_pytest.config"].PytestPluginManager
    plain = manager.__init__

    def __init__(self, *arguments, **keywords):  # noqa: N807
        # type: (Any, *Any, **Any) -> None
        plain(self, *arguments, **keywords)
        if not Running.name:  # A test may run pytest itself.
            self.register(_plugin(), "envcheck")

    manager.__init__ = __init__


def start():
    # type: () -> None
    after_import("_pytest.config", _register)
