"""The search by days, on made-up stacks."""

import datetime
from types import SimpleNamespace

import pytest
from support.made_up import stack_of

from envcheck.base.python_series import MODERN_PYTHONS
from envcheck.base.values import replace
from envcheck.check.catalog.history import ShippedHistories
from envcheck.check.reasons import Reason, Why
from envcheck.check.tracebacks.causes import causes_in
from envcheck.check.tracebacks.other_causes import other_cause
from envcheck.commands.revive.days import DatedSearch, DayTried
from envcheck.commands.revive.release_days import day_by_own_needs, day_by_pins
from envcheck.project.requirements import Requirement
from envcheck.search.dates import Dating
from envcheck.search.name_needs import NameNeeds
from envcheck.search.trials import Failure
from envcheck.search.working_stack import Attempt, NoStackWorks

TODAY = datetime.date(2026, 6, 1)
RELEASE_DAY = datetime.date(2022, 12, 18)
CALENDAR = SimpleNamespace(first_day=lambda package, version: RELEASE_DAY)


def searched(error_on, day=TODAY, own=(), pythons=("2.7", "3.6", "3.7", "3.8", "3.10", "3.13")):
    """`error_on` gives the last line of the traceback for a day and a Python, or nothing where the program works."""
    histories = ShippedHistories()

    def try_day(day, python, limits):
        error = error_on(day, python)
        log = f'Traceback (most recent call last):\n  File "main.py", line 7, in <module>\n{error}\n'
        failures = (Failure(Reason(Why.COMMAND_FAILED, found=error), log, ()),) * bool(error)

        def give_up():
            raise NoStackWorks(failures[0])

        attempt = Attempt(stack_of({}), failures)
        revival = SimpleNamespace(limits={}, python=python, revive=give_up)
        revival.causes_of = lambda failure, _: causes_in(failure.log, histories)
        revival.last_attempt_with = lambda _: None
        revival.obstacle_in = lambda failure: other_cause(failure.log, own)
        return DayTried(day, attempt, revival)

    days = SimpleNamespace(try_day=try_day, try_lock=lambda day, python: None)
    search = DatedSearch(days, CALENDAR, NameNeeds(histories, (), None), Dating(day), TODAY, pythons, own)
    return search, search.run()


def test_the_projects_own_day_comes_first_with_its_python():
    search, found = searched(lambda day, python: "", datetime.date(2019, 8, 1))
    assert (found.day, found.revival.python, len(search.stops)) == (datetime.date(2019, 8, 1), "3.7", 1)


def test_a_traceback_leads_to_the_day_before_its_release():
    error = "AttributeError: module 'numpy' has no attribute 'float'"
    search, found = searched(lambda day, python: error * (day >= RELEASE_DAY))
    assert (found.day, len(search.stops)) == (RELEASE_DAY - datetime.timedelta(1), 2)


def test_a_failure_that_points_nowhere_leads_to_other_years():
    _, found = searched(lambda day, python: "ValueError: odd shape" * (day.year > 2018), datetime.date(2020, 5, 1))
    assert found.day.year == 2018


@pytest.mark.parametrize(
    "error, problem",
    [
        ("FileNotFoundError: [Errno 2] No such file or directory: 'data.csv'", "a file is missing"),
        ("urllib.error.URLError: <urlopen error timed out>", "a download fails"),
        ("RuntimeError: Found no NVIDIA driver on your system", "needs a GPU"),
        ("InvocationException: GraphViz's executables not found", "a program that it starts"),
        ("NameError: name 'reslt' is not defined", "has a bug"),
        (
            '  File "/site-packages/IPython/core/extensions.py", line 8, in load_extension\n'
            "ModuleNotFoundError: No module named 'ourmagics'",
            "nothing says which package",
        ),
        ("ImportError: attempted relative import with no known parent package", "is run as a script"),
        ("ModuleNotFoundError: No module named 'ourlabtools'", "nothing says which package"),
    ],
)
def test_what_no_stack_would_mend_ends_the_search_after_one_trial(error, problem):
    search, found = searched(lambda day, python: error)
    assert (found, len(search.stops), search.obstacle.line) == (None, 1, 7)
    assert problem in search.obstacle.problem


@pytest.mark.parametrize(
    "error",
    [
        "ModuleNotFoundError: No module named 'layers'",
        "  File \"layers/__init__.py\", line 1\n    from layers import Dense\nImportError: cannot import name 'Dense'",
    ],
)
def test_an_import_of_a_sibling_leads_to_python_2(error):
    _, found = searched(lambda day, python: error * (python != "2.7"), datetime.date(2017, 5, 1), {"layers"})
    assert found.revival.python == "2.7"


@pytest.mark.parametrize("error", ["TabError: inconsistent use of tabs", "TypeError: list indices must be integers"])
def test_an_unexplained_error_in_code_of_its_time_earns_python_2_one_trial(error):
    search, found = searched(lambda day, python: error * (python != "2.7"), datetime.date(2019, 5, 1))
    assert (found.revival.python, found.day) == ("2.7", datetime.date(2019, 5, 1))
    search, found = searched(lambda day, python: error * (day.year > 2017), datetime.date(2019, 5, 1))
    assert found.revival.python == "3.6"
    assert [stop.revival.python for stop in search.stops].count("2.7") == 1


def test_the_search_goes_on_to_published_numbers_and_to_the_newest_stack():
    search, found = searched(lambda day, python: "ValueError: no" * (day.year > 2022), datetime.date(2020, 5, 1))
    assert search.closest(found, lambda stop: int(stop.day.year != 2018)).day.year == 2018
    assert datetime.date(2022, 10, 1) < search.newest(found, lambda stop: 0).day < datetime.date(2023, 1, 1)


def test_pins_date_a_project_unless_its_last_change_is_near():
    pins = [Requirement("numpy", "pip", "numpy==1.24.0", "requirements.txt", 3, "==1.24.0")]
    assert "requirements.txt:3" in day_by_pins(Dating(TODAY), pins, CALENDAR).evidence
    near = Dating(datetime.date(2023, 4, 1), "git")
    assert day_by_pins(near, pins, CALENDAR) == near


def test_a_package_is_dated_no_earlier_than_what_it_needs():
    need = Requirement("base", "pip", "base<2,>=1.0", "pyproject.toml", 7, "<2,>=1.0")
    early = Dating(datetime.date(2021, 1, 1), "a name")
    moved = day_by_own_needs(early, [need], CALENDAR)
    assert moved.day > RELEASE_DAY and "pyproject.toml:7" in moved.evidence
    assert day_by_own_needs(Dating(TODAY), [need], CALENDAR) == Dating(TODAY)
    for other in (replace(need, marker='python_version >= "3.12"'), replace(need, version="<2")):
        assert day_by_own_needs(early, [other], CALENDAR) == early


def test_a_module_that_only_python_2_has_outweighs_the_scan():
    error = "ModuleNotFoundError: No module named 'cPickle'"
    search, found = searched(lambda day, python: error * (python != "2.7"), datetime.date(2017, 6, 1), pythons=["3.6"])
    assert (found.revival.python, found.day, len(search.stops)) == ("2.7", datetime.date(2017, 6, 1), 2)


def test_a_module_of_a_later_python_leads_to_that_python():
    error = "ModuleNotFoundError: No module named 'zoneinfo'"
    old = ("3.6", "3.7", "3.8")
    search, found = searched(lambda day, python: error * (python in old), datetime.date(2019, 6, 1), (), MODERN_PYTHONS)
    assert (found.revival.python, len(search.stops)) == ("3.9", 2)


def test_the_history_knows_the_same_pythons():
    assert [item.series for item in ShippedHistories().of_package("python").series] == ["2.7", *MODERN_PYTHONS]
