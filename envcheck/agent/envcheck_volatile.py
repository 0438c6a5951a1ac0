"""Keep out of a record what is no result: clock readings, temporary paths, and the values of environment variables."""

import datetime
import os
import re
import sys
import time

import envcheck_session as session

MYPY = False
if MYPY:
    from typing import Any

HIDDEN = u"<hidden>"  # fmt: skip
_SHORTEST_VARIABLE = 6
_MOST_READINGS = 100000
_NUMBER = re.compile(r"\d+(?:\.(\d*))?(?:e[-+]?\d+)?")
_TIME_OF_DAY = re.compile(r"\b(\d\d):(\d\d):\d\d(?:[.,]\d+)?")
_TEXTS = (str, type(HIDDEN))
_READINGS = set()  # type: set[Any]


def _pattern():
    # type: () -> Any
    places = [sys.prefix, session.JOB["root"]]
    values = {session.text_of(item) for item in list(os.environ.values()) + places if len(item) >= _SHORTEST_VARIABLE}
    values = {item for item in values if not re.match(r"[-\d.]+$", item)}  # It would hide the same digits in a result.
    days = [datetime.date.today() + datetime.timedelta(step) for step in (0, 1)]
    dates = [day.strftime(form) for day in days for form in ("%Y-%m-%d", "%a, %d %b %Y")]
    return re.compile(
        "|".join(
            [r"(?:[A-Za-z]:)?[\w./\\~-]*[/\\](?:tmp[\w-]{6,}|pytest-\d+|envcheck-\w{8})", r"(?<= at )0x[0-9a-fA-F]+"]
            + [re.escape(item) + r"(?:[T ]\d\d:\d\d[\d:.,]*)?" for item in dates]
            + [r"(?:%s)[/\\][\w.-]*[a-z0-9_]{8}\b" % re.escape(os.environ.get("TMPDIR", "/tmp").rstrip("/"))]
            + [re.escape(item) for item in sorted(values, key=len, reverse=True)]
        )
    )


_VOLATILE = _pattern()


def masked(text):
    # type: (Any) -> Any
    """Return a text without what belongs to this run or this machine."""
    now = time.localtime()

    def unless_now(match):
        # type: (Any) -> Any
        minutes = (now.tm_hour - int(match.group(1))) * 60 + now.tm_min - int(match.group(2))
        return HIDDEN if 0 <= minutes <= 1 else match.group(0)

    return _TIME_OF_DAY.sub(unless_now, _VOLATILE.sub(HIDDEN, session.text_of(text)))


def is_single(value):
    # type: (Any) -> bool
    """Return whether a value is of a kind that a clock gives."""
    return isinstance(value, _TEXTS + (int, float, datetime.date, datetime.timedelta)) and not isinstance(value, bool)


def note_reading(value):
    # type: (Any) -> None
    """Remember a value that came from a clock, so that it is known wherever it goes."""
    is_common = isinstance(value, (int, float)) and abs(value) < 1e6 and value % 1 == 0
    if not is_common and len(_READINGS) < _MOST_READINGS:
        _READINGS.add((type(value), value))


def is_reading(value):
    # type: (Any) -> bool
    """Return whether a value came from a clock, or is a list that ends with one that did."""
    if type(value) is list and value:
        value = value[-1]
    return bool(_READINGS) and is_single(value) and (type(value), value) in _READINGS


def without_readings(text, results):
    # type: (Any, list[float]) -> Any
    """Return a printed text without its numbers, other than those that are a result, rounded."""

    def unless_result(match):
        # type: (Any) -> Any
        step = 0.51 * 10.0 ** -len(match.group(1) or "")
        return match.group(0) if any(abs(abs(item) - float(match.group(0))) <= step for item in results) else HIDDEN

    return _NUMBER.sub(unless_result, text) if results else re.sub(".+", HIDDEN, text)
