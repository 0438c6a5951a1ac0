"""Decide which calls are checked, keep account of the time that takes, and tell envcheck of each distinct operation."""

import hashlib
import time

import envcheck_session as session

MYPY = False
if MYPY:
    from typing import Any

    Place = tuple[str | None, int]

RANDOM = "it is random"
CUSTOM = "it is a custom kernel"
TOO_LARGE = "it is too large to repeat, and cannot be split"
ONLY_REPEATED = "it has no reference but its own kernel"
_NO_TIME = "the audit had used its share of the time"
_EVERY_CALL = 1.5  # Seconds, in which every call is checked. That covers the whole of a short program.
_FIRST_CALLS = (20.0, 0.15)  # What new shapes may cost: so many seconds, or this share of the program's time.
_LATER_CALLS = (3.0, 0.01)  # What later calls may cost: so many seconds, and this share on top.


class Unchecked(Exception):
    """An operation cannot be checked. The text says why."""


class Spent(object):
    """Seconds that the audit has taken."""

    since = time.time()
    first = later = 0.0


class Calls(object):
    """The calls of one distinct operation from one line."""

    def __init__(self, key, name, place):
        # type: (Any, str, Place) -> None
        self.key, self.name, self.place = key, name, place
        self.count = self.checked_count = 0
        self.checked_at = 0.0
        self.is_closed = False  # It cannot be checked, or has been found wrong.

    def is_due(self):
        # type: () -> bool
        """Count a call. Later ones are checked whenever the number of calls, or the program's age, has doubled."""
        self.count += 1
        if self.is_closed or (self.name, self.place) in WRONG:
            return False
        if self.count == 1:
            return self._is_first_due()
        if Spent.later < _EVERY_CALL:
            return True
        has_doubled = self.count >= 2 * self.checked_count or age() >= 2 * self.checked_at
        return has_doubled and spare_time() > 0

    def _is_first_due(self):
        # type: () -> bool
        is_new_on_its_line = (self.name, self.place) not in _ON_LINES
        _ON_LINES.add((self.name, self.place))
        if is_new_on_its_line or has_time_for_new_shapes():
            return True
        tell_unchecked(self.key, self.name, _NO_TIME)
        return False

    def attempt(self, step, *arguments):
        # type: (Any, *Any) -> Any
        """Take one step of a check, and count its time. If it fails, the program goes on and this returns None."""
        began, within = time.time(), Spent.first + Spent.later
        self.checked_count, self.checked_at = self.count, age()
        try:
            with session.Quiet():
                return step(*arguments)
        except Unchecked as error:
            self.close(str(error))
        except Exception as error:
            self.close("repeating it failed with " + described(error))
        finally:
            seconds = time.time() - began - (Spent.first + Spent.later - within)
            if self.count == 1:
                Spent.first += seconds
            else:
                Spent.later += seconds

    def close(self, reason):
        # type: (str) -> None
        self.is_closed = True
        tell_unchecked(self.key, self.name, reason)


WRONG = set()  # type: set[tuple[str, Place]]
_ON_LINES = set()  # type: set[tuple[str, Place]]
_CALLS = {}  # type: dict[tuple[Any, Place], Calls]
_TOLD = set()  # type: set[tuple[Any, str]]


def calls_of(key, name, place):
    # type: (Any, str, Place) -> Calls
    calls = _CALLS.get((key, place))
    if calls is None:
        calls = _CALLS[key, place] = Calls(key, name, place)
    return calls


def age():
    # type: () -> float
    return time.time() - Spent.since


def has_time_for_new_shapes():
    # type: () -> bool
    return Spent.first < max(_FIRST_CALLS[0], _FIRST_CALLS[1] * age())


def spare_time():
    # type: () -> float
    """Return the seconds that are left for operations which have been checked before."""
    return _LATER_CALLS[0] + _LATER_CALLS[1] * age() - Spent.later


def tell_checked(key, name):
    # type: (Any, str) -> None
    tell_unchecked(key, name, "")


def tell_unchecked(key, name, reason):
    # type: (Any, str, str) -> None
    if (key, reason) not in _TOLD:
        _TOLD.add((key, reason))
        digest = hashlib.sha256(repr(key).encode("utf-8")).hexdigest()[:16]
        session.emit("operation", key=digest, name=name, reason=reason)


def described(error):
    # type: (BaseException) -> str
    return "%s: %s" % (type(error).__name__, " ".join(str(error).split())[:80])
