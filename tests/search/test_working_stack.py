"""The search for the newest stack that works, on made-up releases with planted breaks."""

import datetime
from dataclasses import dataclass, field
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from packaging.specifiers import SpecifierSet
from packaging.version import Version
from support.cases import fault
from support.made_up import World, minor, none_twice, numbered

from envcheck.base.errors import InstallFailed, NoSolution
from envcheck.base.usage import FileUsage, Usage
from envcheck.base.values import replace
from envcheck.check.history import History, Series
from envcheck.check.reasons import Reason, Why
from envcheck.check.verdict.severity import Policy
from envcheck.project.formats.notes import Line
from envcheck.project.formats.pip_spec import read_pip_spec
from envcheck.search.budget import Budget
from envcheck.search.name_needs import NameNeeds
from envcheck.search.session import BudgetSpent
from envcheck.search.steering import KnownFaults
from envcheck.search.trials import Failure, Outcome
from envcheck.search.working_stack import NoStackWorks, WorkingStackSearch
from envcheck.solve.solution import Limit

TODAY = datetime.datetime(2025, 7, 1, tzinfo=datetime.UTC)
PYTHONS = ("2.7", "3.8", "3.9", "3.10", "3.11", "3.12")
NAMES = ("alpha", "beta", "gamma", "delta")
NEWEST = dict.fromkeys(NAMES, "1.9") | {"python": "3.12.1"}


def pip_line(text):
    return read_pip_spec(text, Line("requirements.txt", 1, []), Path())


def released(version):
    """A package has one release a year, from 1.0 in 2016 to 1.9 in 2025."""
    return datetime.datetime(2016 + minor(version), 1, 1, tzinfo=datetime.UTC)


def mask(positions):
    return sum(1 << position for position in positions)


class Histories:
    """What is known of Python and of `alpha`, whose releases before 1.3 have no wheels after Python 3.9."""

    def __init__(self):
        alpha = [
            Series(name, name, str(released(name).date()), PYTHONS[:3] if minor(name) < 3 else PYTHONS[1:])
            for name in numbered(10)
        ]
        names = {"alpha": range(10), "alpha.ancient": range(3), "alpha.old": range(6), "alpha.new": range(8, 10)}
        pythons = [Series(name, f"{name}.1", f"{2018 + index}-10-01", ()) for index, name in enumerate(PYTHONS)]
        self.known = {
            "alpha": History("alpha", tuple(alpha), lambda: {name: mask(where) for name, where in names.items()}),
            "python": History("python", tuple(pythons), lambda: {"imp": mask(range(5))}),
        }

    def of_package(self, package):
        return self.known.get(package)

    def of_name(self, name):
        root = name.partition(".")[0]
        return self.known.get("python" if root == "imp" else root)

    def distribution_of(self, module):
        return module if module in (*NAMES, "extra") else None

    def mentioning(self, text):
        return []


@dataclass(eq=False)
class DatedWorld(World):
    """A world whose solver also heeds the day, the limits on Python and the packages that a limit asks for."""

    releases: dict = field(default_factory=lambda: {name: numbered(10) for name in (*NAMES, "extra")})

    def solve_request(self, request):
        clauses = SpecifierSet(",".join(item.clause for item in request.limits if item.name == "python"))
        pythons = list(clauses.filter(f"{name}.1" for name in PYTHONS if request.python in (None, name)))
        if not pythons:
            raise NoSolution("no such Python")
        releases = {
            name: [version for version in versions if released(version) <= (request.day or TODAY)]
            for name, versions in self.releases.items()
        }
        lines = (*request.requirements, *(pip_line(item.name) for item in request.limits if item.is_needed))
        return World(releases, self.needs).solve_request(replace(request, requirements=lines, python=pythons[-1]))

    def prepare(self, candidate, supply, seconds=None):
        versions = super().prepare(candidate, supply, seconds)
        versions["python"] = candidate.stack.python
        return versions


@dataclass(frozen=True)
class Program:
    """An oracle that asks a function for the failures on some versions."""

    failures_on: object

    def judge(self, versions):
        failures = tuple(self.failures_on(versions))
        return Outcome("bad" if failures else "good", failures=failures)


class NoExplainer:
    def causes_in(self, log, versions):
        return []

    def syntax_bug(self, log):
        return None


def crash(error, *suspects, **more):
    log = f'Traceback (most recent call last):\n  File "main.py", line 3, in <module>\n    run()\n{error}\n'
    return Failure(Reason(Why.COMMAND_FAILED, found=error), log, suspects, **more)


def breaking(planted, *, is_in_traceback=True):
    """A program that fails from a certain minor version of each planted package on."""

    def failures_on(versions):
        broken = [name for name, first in planted.items() if minor(versions[name]) >= first]
        if not is_in_traceback:
            return [crash("RuntimeError: it went wrong")] * bool(broken)
        return [crash(f"RuntimeError: {name} went wrong", name) for name in broken]

    return failures_on


def using(**names_by_file):
    files = {f"{file}.py": FileUsage(names=dict.fromkeys(names, (7,))) for file, names in names_by_file.items()}
    return Usage(files)


def search_in(
    world, failures_on=lambda versions: [], lines=NAMES, usage=None, trials=None, python_is=None, faults=(), **more
):
    requirements = tuple(map(pip_line, lines))
    needs = NameNeeds(Histories(), requirements, python_is)
    session, known = world.session(budget=Budget(trials)), KnownFaults(faults, Policy(), None, {})
    oracles = [Program(failures_on)]
    search = WorkingStackSearch(session, requirements, needs, known, oracles, TODAY, NoExplainer(), **more)
    search.gather_needs(usage or Usage(), lambda file: False)
    return search


def held_back(search):
    """Search, and return the versions that are not the newest."""
    solution, _ = search.revive()
    return {name: version for name, version in solution.versions.items() if version != NEWEST.get(name)}


def last_good(planted):
    """The release before each planted break. One of `alpha` before 1.3 takes Python back to where it has wheels."""
    versions = {name: f"1.{first - 1}" for name, first in planted.items()}
    return versions | ({"python": "3.9.1"} if planted.get("alpha", 9) <= 3 else {})


PLANTED = st.dictionaries(st.sampled_from(NAMES), st.integers(1, 9), min_size=1, max_size=3)


def test_a_project_that_works_gets_the_newest_releases_in_one_trial():
    world = DatedWorld()
    solution, held = search_in(world).revive()
    assert (solution.versions, held, world.prepared) == (NEWEST, [], [NEWEST])


@given(PLANTED)
@settings(max_examples=40)
def test_each_package_in_a_traceback_is_held_at_its_last_good_release(planted):
    world = DatedWorld()
    solution, held = search_in(world, breaking(planted)).revive()
    assert solution.versions == NEWEST | last_good(planted) and none_twice(world)
    assert {(item.name, item.instead_of, item.version, item.reason.found) for item in held} == {
        (name, "1.9", last_good(planted)[name], f"RuntimeError: {name} went wrong") for name in planted
    }


@given(PLANTED)
@settings(max_examples=40)
def test_packages_that_no_traceback_names_are_found_by_going_back_in_time(planted):
    world = DatedWorld()
    assert held_back(search_in(world, breaking(planted, is_in_traceback=False))) == last_good(planted)
    assert none_twice(world)


def test_an_innocent_package_in_the_traceback_stays_the_newest():
    def failures_on(versions):
        return [crash("RuntimeError: no", "alpha", "beta")] * (minor(versions["beta"]) >= 4)

    assert held_back(search_in(DatedWorld(), failures_on)) == {"beta": "1.3"}


def test_a_series_is_held_at_its_last_patch():
    world = DatedWorld({"beta": ["1.0.0", "1.1.0", "1.1.1", "1.1.2", "1.2.0", "1.2.1", "1.3.0"]})
    assert held_back(search_in(world, breaking({"beta": 2}), ["beta"])) == {"beta": "1.1.2"}


def test_a_release_that_does_not_build_is_passed_over():
    world = DatedWorld(unbuildable={("beta", "1.6")})
    assert held_back(search_in(world, breaking({"beta": 6}))) == {"beta": "1.5"}


def test_a_python_that_breaks_the_program_is_held_like_a_package():
    def failures_on(versions):
        return [crash("RuntimeError: no", "python")] * (Version(versions["python"]) >= Version("3.11"))

    assert held_back(search_in(DatedWorld(), failures_on)) == {"python": "3.10.1"}


def test_the_last_good_release_is_passed_over_if_it_has_a_known_fault():
    faults = [fault("wrong-sums", "beta==1.5", reach="everyone")]
    assert held_back(search_in(DatedWorld(), breaking({"beta": 6}), faults=faults)) == {"beta": "1.4"}


def test_a_release_whose_proof_has_failed_is_not_tried_again():
    world = DatedWorld()
    search = search_in(world)
    search.known.learn(Reason(Why.IMPORT, "beta"), search.solve()[0])
    assert (held_back(search), len(world.prepared)) == ({"beta": "1.8"}, 1)


def lacks_old_name(versions):
    return [crash("AttributeError: module 'alpha' has no attribute 'old'")] * (minor(versions["alpha"]) >= 6)


def lacks_imp(versions):
    return [crash("ModuleNotFoundError: No module named 'imp'")] * (minor(versions["python"]) >= 12)


def lacks_extra(versions):
    return [crash("ModuleNotFoundError: No module named 'extra'", "beta")] * ("extra" not in versions)


@pytest.mark.parametrize(
    ("failures_on", "expected"),
    [(lacks_old_name, {"alpha": "1.5"}), (lacks_imp, {"python": "3.11.1"}), (lacks_extra, {"extra": "1.9"})],
)
def test_a_traceback_that_names_its_remedy_costs_one_more_trial(failures_on, expected):
    world = DatedWorld()
    assert (held_back(search_in(world, failures_on)), len(world.prepared)) == (expected, 2)


def test_a_remedy_that_needs_another_python_than_the_projects_names_those_that_would_do():
    world = DatedWorld()
    with pytest.raises(NoStackWorks) as caught:
        search_in(world, lacks_imp, python_is="3.12").revive()
    assert (tuple(caught.value.pythons), len(world.prepared)) == (PYTHONS[:-1], 1)


@pytest.mark.parametrize(
    ("usage", "expected"),
    [
        (using(main=["alpha.old"]), {"alpha": "1.5"}),
        (using(main=["alpha.new"]), {}),
        (using(main=["imp"]), {"python": "3.11.1"}),
        (using(main=["alpha.ancient"]), {"alpha": "1.2", "python": "3.9.1"}),
        (Usage({"main.py": FileUsage(names={"alpha": (1,)}, python_2=True)}), {"python": "2.7.1"}),
    ],
)
def test_the_names_in_the_code_set_limits_before_the_first_trial(usage, expected):
    world = DatedWorld()
    assert (held_back(search_in(world, usage=usage)), len(world.prepared)) == (expected, 1)


def test_a_package_that_a_name_holds_back_has_that_line_as_its_reason():
    _, [held] = search_in(DatedWorld(), usage=using(main=["alpha.old"])).revive()
    assert (held.reason.file, held.reason.line, held.reason.cause.clause) == ("main.py", 7, "<1.6")


@pytest.mark.parametrize(
    ("usage", "more", "why"),
    [
        (using(a=["alpha.old"], b=["alpha.new"]), {}, Why.UNAVAILABLE),
        (using(a=["alpha.old"]), {"lines": ["alpha>=1.7"]}, Why.UNAVAILABLE),
        (using(a=["imp"]), {"python_is": "3.12"}, Why.NEEDS_PYTHON),
    ],
)
def test_a_stale_file_that_cannot_run_with_the_rest_is_set_aside(usage, more, why):
    search = search_in(DatedWorld(), usage=usage, **more)
    assert (held_back(search), [(item.file, item.why) for item in search.needs.set_aside]) == ({}, [("a.py", why)])


def test_a_file_gives_way_where_only_the_solver_knows_that_its_release_does_not_fit():
    world = DatedWorld(needs={("beta", version): {"alpha": ">=1.4"} for version in numbered(10)})
    search = search_in(world, usage=using(a=["alpha.ancient"], b=["alpha.old"]))
    assert (held_back(search), [item.file for item in search.needs.set_aside]) == ({"alpha": "1.5"}, ["a.py"])


@pytest.mark.parametrize(("lines", "needed"), [(NAMES, ["alpha.old"]), (["beta"], [])])
def test_a_module_of_the_project_does_not_hide_a_declared_package_of_its_name(lines, needed):
    usage = replace(using(main=["alpha.old"]), local=frozenset({"alpha"}))
    assert [need.name for need in search_in(DatedWorld(), lines=lines, usage=usage).needs.needs] == needed


def test_a_failure_that_is_no_matter_of_versions_ends_the_search_at_once():
    world, failure = DatedWorld(), crash("ModuleNotFoundError: No module named 'mine'", "alpha")
    with pytest.raises(NoStackWorks) as caught:
        search_in(world, lambda versions: [failure], own_modules={"mine"}).revive()
    assert (caught.value.obstacle.problem, len(world.prepared)) == ("the project's own `mine` is not installed", 1)


def test_a_failure_on_every_stack_is_reported_and_holds_nothing_back():
    failure = crash("RuntimeError: always", "alpha")
    search = search_in(DatedWorld(), lambda versions: [failure])
    with pytest.raises(NoStackWorks) as caught:
        search.revive()
    assert (caught.value.failure, caught.value.obstacle, search.limits) == (failure, None, {})
    assert search.last_attempt_with(failure).solution.versions == NEWEST


def test_a_typo_that_no_release_mends_does_not_hide_a_real_break():
    typo = crash("AttributeError: no such thing", "gamma", may_be_typo=True)
    search = search_in(DatedWorld(), lambda versions: [typo, *breaking({"beta": 5})(versions)])
    assert held_back(search) == {"beta": "1.4"}


def test_a_stack_that_builds_on_no_python_ends_with_the_installers_error():
    with pytest.raises(InstallFailed, match="it does not build"):
        search_in(DatedWorld(unbuildable={("beta", "1.9")})).revive()


def test_an_older_python_is_taken_where_the_newest_has_no_solution():
    class OnlyOlder(DatedWorld):
        def solve_request(self, request):
            solution = super().solve_request(request)
            if minor(solution.python) > 10:
                raise NoSolution("no wheels")
            return solution

    assert held_back(search_in(OnlyOlder())) == {"python": "3.10.1"}


@pytest.mark.parametrize("trials", range(5))
def test_the_budget_holds_and_the_last_failure_is_shown(trials):
    world = DatedWorld()
    with pytest.raises(BudgetSpent) as caught:
        search_in(world, breaking({"beta": 2}), trials=trials).revive()
    assert len(world.prepared) == trials and "a stack that works may still exist" in caught.value.message
    assert ("beta went wrong" in (caught.value.detail or "")) == (trials > 0)


def test_a_search_on_a_given_day_takes_nothing_from_after_it():
    search = search_in(DatedWorld(), breaking({"beta": 3}), ["alpha", "beta"], day=released("1.5"), python="3.9")
    assert held_back(search) == {"alpha": "1.5", "beta": "1.2", "python": "3.9.1"}
    assert search.session.history[0].label == "the stack of 2021-01-01 on Python 3.9"


def test_trying_a_stack_as_it_is_adds_what_is_missing_and_holds_nothing_back():
    search = search_in(DatedWorld(), lambda versions: lacks_extra(versions) or lacks_old_name(versions))
    attempt = search.try_as_it_is()
    assert (attempt.solution.versions, list(attempt.failures)) == (NEWEST | {"extra": "1.9"}, lacks_old_name(NEWEST))
    assert list(search.limits) == [Limit("extra", "", is_needed=True)]
