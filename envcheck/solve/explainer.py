"""Find out more about a failed trial than its log says: from the releases on the index, and from other Pythons."""

import contextlib
import os
from collections.abc import Mapping

from msgspec import Struct

from envcheck.base import processes
from envcheck.base.errors import CouldNotTell, EnvcheckError
from envcheck.base.names import module_name
from envcheck.base.python_series import MODERN_PYTHONS
from envcheck.base.report import Target
from envcheck.check.history import Cause, Histories
from envcheck.check.tracebacks.other_causes import OtherCause
from envcheck.check.tracebacks.tracebacks import failures_in
from envcheck.solve.resolver import Resolver

_SYNTAX_ERRORS = ("SyntaxError", "IndentationError", "TabError")
_OLDER_GRAMMARS = ("3.6", "2.7")  # Each takes something that all later Pythons refuse.
_FIRST_BAD_LINE = """
import sys
try:
    compile(open(sys.argv[1], "rb").read(), "file", "exec")
except SyntaxError as error:
    print(error.lineno or 1)
"""


class Explainer(Struct, frozen=True):
    """Asks with the settings of one resolver."""

    histories: Histories
    resolver: Resolver

    def causes_in(self, log: str, versions: Mapping[str, str]) -> list[Cause]:
        """Return the changes that explain a log. A search goes on without any if the index cannot be read."""
        from envcheck.solve.releases.searching import Searcher  # Its HTTP client is slow to load.

        resolver = self.resolver
        providers = {module_name(name): name for name in versions}
        try:
            searcher = Searcher(self.histories, resolver.options, resolver.progress, resolver.cache, providers)
            return searcher.causes_in(log, versions)
        except (EnvcheckError, CouldNotTell):
            return []

    def syntax_bug(self, log: str) -> OtherCause | None:
        """Return the cause, if a program has failed on a file of its own that no Python can parse."""
        error = failures_in(log)[0]
        if error.type not in _SYNTAX_ERRORS or not error.is_in_own_code or not error.own_frames:
            return None
        frame = error.own_frames[-1]
        if not frame.file.endswith(".py") or not os.path.isfile(frame.file):
            return None
        try:
            pythons = [self._newest_python(), *map(self.resolver.pythons.find, _OLDER_GRAMMARS)]
        except EnvcheckError:
            return None
        lines = []
        for target in pythons:
            finished = processes.run([target.python, "-E", "-S", "-c", _FIRST_BAD_LINE, frame.file])
            if finished.status != 0 or not finished.stdout.strip():
                return None
            lines.append(int(finished.stdout))
        on_newest, on_python_3, on_python_2 = lines
        line = on_python_2 if on_python_2 > on_python_3 else on_newest  # The newest knows best where an error begins.
        return OtherCause("the file has a syntax error on every Python", "mend the line", frame.file, line)

    def _newest_python(self) -> Target:
        for name in reversed(MODERN_PYTHONS[1:]):
            with contextlib.suppress(EnvcheckError):
                return self.resolver.pythons.find(name)
        return self.resolver.pythons.find(MODERN_PYTHONS[0])
