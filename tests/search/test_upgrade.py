"""The search for an upgrade, on made-up stacks."""

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from support.made_up import Rule, World, minor, none_twice, numbered, stack_of

from envcheck.base.values import replace
from envcheck.check.reasons import Reason, Why
from envcheck.check.verdict.severity import Policy
from envcheck.commands.upgrade.findings import Judgement, Proposal
from envcheck.commands.upgrade.holding_back import NewestStacks, UpgradeSearch
from envcheck.commands.upgrade.porting.porter import Porter
from envcheck.project.requirements import Requirement
from envcheck.search.budget import Budget
from envcheck.search.session import BudgetSpent
from envcheck.search.steering import KnownFaults
from envcheck.search.trials import Failure
from envcheck.solve.candidates import Tree

NAMES = [f"p{number}" for number in range(60)]


def search_in(world, causes, *, hints=False, fixed=(), bounds=None, budget=None):
    """`causes` has the first bad minor release of each package. An edit that is called after one lifts it."""
    trials = world.session(budget=budget or Budget())
    oracle = Rule(lambda versions: False)

    def judge(candidate):
        trials.run(candidate, oracle)
        versions, ported = candidate.stack.versions, dict(candidate.tree.edits)
        bad = [
            name for name, first in causes.items() if minor(versions[name]) >= first and ported.get(name) != b"right"
        ]
        reasons = {name: Reason(Why.DIFFERS, subject=name) for name in bad}
        places = {name: (list(causes).index(name), 0) for name in bad}
        failures = [Failure(reasons[name], "", (name,) if hints else (), position=places[name]) for name in bad]
        return Judgement(candidate, tuple(failures))

    reference = stack_of({name: versions[0] for name, versions in world.releases.items()})
    wanted = tuple(Requirement(name, "pip", name, "", None, (bounds or {}).get(name, "")) for name in world.releases)
    known = KnownFaults((), Policy(), None, {})
    stacks = NewestStacks(trials, reference, wanted, known, [("pip", name) for name in fixed], ["3.12"])
    return UpgradeSearch(stacks, world, judge)


def minors(found):
    return {item.key: minor(item.version) for item in found.candidate.stack.packages}


@settings(max_examples=10, phases=[Phase.generate])
@given(st.data())
@pytest.mark.parametrize("hints, releases", [(False, 4), (True, 60)])
def test_three_causes_among_sixty_take_at_most_thirty_trials(hints, releases, data):
    firsts = st.integers(1, releases - 1)
    causes = data.draw(st.dictionaries(st.sampled_from(NAMES), firsts, min_size=3, max_size=3))
    world = World({name: numbered(releases if name in causes else 3) for name in NAMES})
    search = search_in(world, causes, hints=hints)
    assert minors(search.run()) == dict.fromkeys(NAMES, 2) | {name: first - 1 for name, first in causes.items()}
    assert {hold.name: minor(hold.first_bad) for hold in search.holds.values()} == causes
    assert len(world.prepared) <= 30 and none_twice(world)


def test_where_nothing_differs_one_trial_is_enough():
    world = World({name: numbered(4) for name in NAMES})
    assert set(minors(search_in(world, {}).run()).values()) == {3}
    assert len(world.prepared) == 1


def test_a_package_that_only_drags_the_cause_along_is_not_held():
    world = World({"frame": numbered(4), "array": numbered(6)}, {("frame", "1.0"): {"array": "<1.2"}})
    search = search_in(world, {"array": 3})
    assert minors(search.run()) == {"frame": 3, "array": 2}
    assert list(search.holds) == [("pip", "array")]


def test_what_needs_a_bad_release_stays_below_that():
    world = World({"frame": numbered(4), "array": numbered(6)}, {("frame", "1.3"): {"array": ">=1.4"}})
    assert minors(search_in(world, {"array": 3}).run()) == {"frame": 2, "array": 2}


def test_bounds_and_fixed_packages_hold():
    world = World({name: numbered(5) for name in "abc"})
    assert minors(search_in(world, {}, fixed="a", bounds={"b": "<1.3"}).run()) == {"a": 0, "b": 2, "c": 4}


def test_at_the_limit_the_best_stack_is_a_good_one():
    world = World({name: numbered(30) for name in "abc"})
    search = search_in(world, {"a": 9}, hints=True, budget=Budget(3))
    with pytest.raises(BudgetSpent):
        search.run()
    assert minors(search.best)["a"] < 9 and minors(search.best)["b"] == 29


def test_only_edits_that_give_the_results_are_kept():
    def proposals(found):
        name = found.failures[0].reason.subject
        return [Proposal("wrong", {name: b"wrong"}), *[Proposal("right", {name: b"right"})] * (name != "b")]

    search = search_in(World({name: numbered(8) for name in "abc"}), {"a": 2, "b": 4, "c": 6}, hints=True)
    search = replace(search, porter=Porter(search.judge, proposals))
    found = search.run()
    assert minors(found) == {"a": 7, "b": 3, "c": 7}
    assert found.candidate.tree == Tree(edits=(("a", b"right"), ("c", b"right")))
