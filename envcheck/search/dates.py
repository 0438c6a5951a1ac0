"""When code was written, and which Python people had then."""

import datetime

from msgspec import Struct

from envcheck.base.python_series import MODERN_PYTHONS, PYTHON_DAYS

FIRST_DAY = datetime.date(2016, 10, 1)  # Before this, few packages have wheels that still install.
FIRST_DAY_OF_3_6 = datetime.date(2017, 3, 1)  # The same for Python 3.6.
_DAYS_FOR_WHEELS = 270  # How long the packages take to follow a new Python.


class Dating(Struct, frozen=True):
    """The day on which a project is thought to have worked."""

    day: datetime.date | None = None
    evidence: str = ""
    python: str | None = None  # The series that it names.
    printed: tuple[tuple[str, str], ...] = ()  # Each package whose version a notebook has saved, and that version.


def python_on(day: datetime.date) -> str:
    """Return the newest series of Python that had wheels on a day."""
    ready = str(day - datetime.timedelta(_DAYS_FOR_WHEELS))
    return next((name for name in reversed(MODERN_PYTHONS) if PYTHON_DAYS[name] <= ready), "3.6")


def last_day_without(series: str) -> datetime.date:
    """Return the last day for which `python_on` gives an older series than this one."""
    return datetime.date.fromisoformat(PYTHON_DAYS[series]) + datetime.timedelta(_DAYS_FOR_WHEELS - 1)


def day_of_python(series: str, patch: int) -> datetime.date | None:
    """Return a day on which a release of Python was in common use. Patches come some months apart."""
    first = PYTHON_DAYS.get(series)
    if first is None:
        return None
    months = {"2.7": 6.5, "3.6": 3.3}.get(series, 2 if series in MODERN_PYTHONS else 5)
    return datetime.date.fromisoformat(first) + datetime.timedelta(30 * months * patch + 180)


def end_of_day(day: datetime.date) -> datetime.datetime:
    return datetime.datetime.combine(day, datetime.time(23, 59, 59), datetime.UTC)
