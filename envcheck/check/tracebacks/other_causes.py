"""Know a failure that no other release would mend, so that a search can stop at once."""

import re
from collections.abc import Collection
from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct

from envcheck.base.errors import CouldNotTell
from envcheck.check.tracebacks.tracebacks import LoggedError, failures_in

_END_OF_LOG = 2000


class KnownCause(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """One row of `other_causes.toml`, whose head describes the fields."""

    problem: str
    hint: str
    example: str
    type: str = ""
    message: str = ""
    trace: str = ""
    log: str = ""
    unless: str = ""
    is_in_own_code: bool = False
    is_of_the_network: bool = False

    def problem_in(self, error: LoggedError, log: str) -> str | None:
        """Return the problem, if the row fits a log and its last error."""
        parts = ((self.type, error.type), (self.message, error.message), (self.trace, error.trace))
        in_log = re.search(self.log, log[-_END_OF_LOG:])
        if in_log is None or not all(re.search(pattern, text) for pattern, text in parts):
            return None
        if (self.unless and re.search(self.unless, error.message)) or (
            self.is_in_own_code and not error.is_in_own_code
        ):
            return None
        return self.problem.format_map(in_log.groupdict())


@cache
def known_causes() -> list[KnownCause]:
    content = Path(__file__).with_suffix(".toml").read_bytes()
    return msgspec.toml.decode(content, type=dict[str, list[KnownCause]])["cause"]


class OtherCause(Struct, frozen=True):
    """What is wrong, what to do about it, and the project's own line."""

    problem: str
    hint: str
    file: str | None = None
    line: int | None = None


def missing_module(log: str) -> str | None:
    """Return the top-level module that the project's own code cannot import, or load with IPython's `%load_ext`."""
    error = failures_in(log)[0]
    module = error.absent_module
    if module and "." not in module and (error.is_in_own_code or "load_extension" in error.trace):
        return module
    return None


def is_network_failure(log: str) -> bool:
    """Return whether a program has failed since it could not download something."""
    error = failures_in(log)[0]
    return any(row.is_of_the_network and row.problem_in(error, log) for row in known_causes())


def is_outage(log: str) -> bool:
    """Return whether a program has failed since a server could not be reached, or was in trouble."""
    error = failures_in(log)[0]
    is_an_answer = re.search(r"\b4(?!29)\d\d\b", error.message) and "HTTPError" in error.type
    return is_network_failure(log) and not is_an_answer


def outage_of_the_program(error: str) -> CouldNotTell:
    hint = "check the network, and run this again; or download the data beforehand"
    return CouldNotTell("a download of the program's failed during a trial", detail=error, hint=hint)


def undeclared(log: str, module: str) -> OtherCause:
    """Return the cause for an import that no known package provides. Its name is never guessed on an index."""
    problem = f"nothing says which package `{module}` comes from"
    return _placed(failures_in(log)[0], problem, "add that package to requirements.txt, or to the project's own file")


def other_cause(log: str, own_modules: Collection[str] = ()) -> OtherCause | None:
    """Return why a program fails, if that is no matter of versions."""
    error = failures_in(log)[0]
    if error.absent_module in own_modules:
        hint = "add `-e .` to the requirements if it has a setup.py or a pyproject.toml, or set PYTHONPATH"
        return _placed(error, f"the project's own `{error.absent_module}` is not installed", hint)
    for row in known_causes():
        if problem := row.problem_in(error, log):
            return _placed(error, problem, row.hint)
    return None


def _placed(error: LoggedError, problem: str, hint: str) -> OtherCause:
    if not error.own_frames:
        return OtherCause(problem, hint)
    return OtherCause(problem, hint, error.own_frames[-1].file, error.own_frames[-1].line)
