"""Tell from a traceback which package changed, where, and which way to move."""

import re
from collections.abc import Mapping

from packaging.version import Version

from envcheck.base.platforms import series
from envcheck.base.values import replace
from envcheck.check.history import Cause, Histories
from envcheck.check.tracebacks.names import name_cause
from envcheck.check.tracebacks.syntax import syntax_causes
from envcheck.check.tracebacks.tracebacks import LoggedError, failures_in
from envcheck.check.tracebacks.version_messages import stated_cause

_GIVES_WAY_TO_NAMES = ("stated", "syntax")
_CARRIERS = ("numpy", "joblib", "torch", "google")  # They load or check what another package has made.


def causes_in(log: str, histories: Histories, versions: Mapping[str, str] | None = None) -> list[Cause]:
    """Return a cause for each error of a log that is a matter of versions, the last error first."""
    found: dict[tuple[str, str | None], Cause] = {}
    for error in failures_in(log):
        if cause := _cause_of(error, histories, versions or {}):
            found.setdefault((cause.package, cause.boundary), cause)
    # numpy's vaguest message gives way to what a more exact one has said.
    return sorted(found.values(), key=lambda cause: not cause.certain)


def _cause_of(error: LoggedError, histories: Histories, versions: Mapping[str, str]) -> Cause | None:
    stated = _of_a_saved_estimator(error) or stated_cause(error, histories) or next(syntax_causes(error), None)
    if stated and (stated.kind not in _GIVES_WAY_TO_NAMES):
        return replace(stated, user=next((module for module in error.modules if module not in _CARRIERS), None))
    named = name_cause(error, histories, versions)
    # A package's own word on a removal comes first: a stub that only raises this error looks like the real thing.
    agrees = named and stated and (stated.package, stated.direction) == (named.package, named.direction)
    if named and stated and agrees and "." in (stated.boundary or ""):
        return replace(named, boundary=series(stated.boundary or ""))
    return named or stated


def _of_a_saved_estimator(error: LoggedError) -> Cause | None:
    """scikit-learn warns of the two versions, often long before the error."""
    pattern = r"unpickle estimator (\w+) from version (\d+(?:\.\d+)+) when using version (\d+(?:\.\d+)+)"
    match = re.search(pattern, error.trace + error.message)
    if match is None:
        return None
    saved = Version(match[2])
    subject = f"a {match[1]} that version {saved} saved"
    if saved < Version(match[3]):
        return Cause("pickle", "scikit-learn", subject, f"{saved.major}.{saved.minor + 1}", "older", certain=False)
    return Cause("pickle", "scikit-learn", subject, series(match[2]), "newer", certain=False)
