"""Varying, holding and finding conditions, on made-up machines."""

import random

import pytest
from support.made_up_machine import NEW, OLD, Machine, by, computing, racing
from support.made_up_runs import Line, blamed, generator

from envcheck.base.values import replace
from envcheck.search.budget import Budget
from envcheck.search.condition_cause import ConditionSearch
from envcheck.search.holding import compare_held, with_itself_held
from envcheck.search.session import BudgetSpent
from envcheck.search.varying import Variation

SWITCHABLE = ["blas-kernel", "threads", "hash-seed", "file-order", "timezone"]


def varied(machine, **more):
    variation = Variation(machine.comparer(), OLD, **more)
    variation.run()
    return variation


def having(status, variation):
    return [name for name in variation.names if variation.verdicts[name].status == status]


def test_a_steady_program_runs_three_times():
    machine = Machine(computing(by()))
    variation = varied(machine)
    assert (having("same", variation), variation.held(), len(machine.runs)) == (SWITCHABLE, None, 3)


@pytest.mark.parametrize("seed", range(12))
def test_the_conditions_that_were_planted_are_found_at_their_lines(seed):
    draw = random.Random(seed)
    planted = draw.sample(SWITCHABLE, draw.randint(1, 4))
    variation = varied(Machine(computing(*map(by, planted))))
    lines = {name: [item.gap.line for item in variation.verdicts[name].differences] for name in planted}
    assert lines == {name: [number] for number, name in enumerate(planted, 1)}
    assert set(having("same", variation)) == set(SWITCHABLE) - set(planted)


def test_conditions_that_move_a_result_only_together_are_both_named():
    program = computing(lambda values: int(values["threads"] == "1" and values["blas-kernel"] == "Nehalem") + 1)
    assert having("different", varied(Machine(program))) == ["blas-kernel", "threads"]


def test_a_switch_that_has_no_effect_is_unavailable():
    variation = varied(Machine(computing(by("threads")), ignored=("OMP_NUM_THREADS",)))
    verdict = variation.verdicts["threads"]
    assert (verdict.status, verdict.detail) == ("unavailable", "the switch had no effect: it stayed 4 (OpenMP)")


def test_a_program_that_needs_its_gpu_is_not_blamed_for_that():
    machine = Machine(lambda values: None if values["device"] == "cpu" else computing(by())(values), has_gpu=True)
    verdicts = varied(machine).verdicts
    assert (verdicts["device"].status, verdicts["gpu-order"].status) == ("unavailable", "same")


def test_nothing_is_the_same_for_a_program_that_is_random():
    variation = varied(Machine(computing(lambda values: 0.1 * values["run"])))
    assert (having("same", variation), having("different", variation), bool(variation.by_chance)) == ([], [], True)


def test_a_racing_sum_is_held_so_that_the_other_conditions_can_be_judged():
    variation = varied(Machine(computing(racing, by("device")), has_gpu=True))
    assert (having("different", variation), having("same", variation)) == (["gpu-order", "device"], SWITCHABLE)


def test_holding_goes_on_until_no_switch_moves_a_result():
    """The threads matter only for the kernel that is held, which this machine does not take by itself."""

    def value(values):
        return by("blas-kernel", "threads")(values) if values["blas-kernel"] == "Haswell" else by("blas-kernel")(values)

    variation = varied(Machine(computing(value), "AVX512F", "SkylakeX"))
    held = variation.held()
    assert having("different", variation) == ["blas-kernel"]
    assert [switch.wanted for switch in held.switches] == [(("OpenBLAS", "Haswell"),), (("OpenMP", "1"),)]
    assert not held.keeps_results


def test_what_is_known_stays_when_the_budget_is_spent():
    variation = Variation(Machine(computing(by())).comparer(budget=Budget(trials=2)), OLD)
    with pytest.raises(BudgetSpent):
        variation.run()
    assert list(variation.verdicts) == SWITCHABLE


def test_another_hash_seed_costs_a_steady_program_no_run():
    machine = Machine(computing(by()))
    found = compare_held(machine.comparer(), OLD, NEW)
    assert (found.comparison.is_same, found.unsteady) == (True, ())
    assert [run["hash-seed"] for run in machine.runs] == ["0", "1"]


@pytest.mark.parametrize(("second", "errors"), [(by(), []), (by("release"), [(2, "value", ["stdout"])])])
@pytest.mark.parametrize(("first", "condition"), [(by("hash-seed"), "hash-seed"), (racing, "gpu-order")])
def test_the_stacks_are_judged_with_the_condition_held(first, condition, second, errors):
    found = compare_held(Machine(computing(first, second)).comparer(), OLD, NEW)
    assert blamed(found.comparison) == errors
    assert [(item.hold.condition, item.difference.gap.line) for item in found.unsteady] == [(condition, 1)]


def test_a_real_difference_is_not_laid_to_the_hash_seed():
    found = compare_held(Machine(computing(by("release"))).comparer(), OLD, NEW)
    assert (blamed(found.comparison), found.unsteady) == ([(1, "value", ["stdout"])], ())


def test_an_unseeded_generator_is_not_taken_for_a_racing_sum():
    def program(values):
        drawn = {"x": 0.1 * values["run"], "torch (global)": generator(str(values["run"]))}
        return [Line("x = rand()", drawn), Line("print(x)", prints=str(drawn["x"]))]

    machine = Machine(program, has_gpu=True)
    found = compare_held(machine.comparer(), OLD, NEW)
    assert (blamed(found.comparison), found.unsteady) == ([(1, "random", ["stdout"])], ())
    assert {run["gpu-order"] for run in machine.runs} == {"free"}


def test_an_operation_that_torch_cannot_fix_does_not_stop_the_holding():
    machine = Machine(lambda values: None if values["gpu-order"] == "fixed" else computing(racing)(values))
    [held] = with_itself_held(machine.comparer(), OLD).unsteady
    assert (held.hold.wanted, held.operations) == ((("torch", "mostly-fixed"),), ("index_add_",))


def test_a_live_side_takes_the_hash_seed_of_a_record():
    machine = Machine(computing(by("hash-seed")))
    record = machine.record(replace(OLD, variables=(("PYTHONHASHSEED", "7"),)))
    found = compare_held(machine.comparer(), record, OLD)
    assert (found.comparison.is_same, found.unsteady[0].hold.variables) == (True, (("PYTHONHASHSEED", "7"),))


def cause_of(program, theirs, stack=OLD, variables=()):
    """What this machine finds of a record that another has made."""
    record = Machine(program, **theirs).record(replace(stack, variables=variables))
    comparer = Machine(program).comparer()
    sought = comparer.compare(record, OLD).comparison.errors[0]
    return ConditionSearch(comparer, OLD, record, sought, None if stack is OLD else lambda: stack.stack).run()


def test_of_the_conditions_that_differ_the_one_that_gives_the_other_results_is_the_cause():
    variables = (("TZ", "Asia/Tokyo"), ("OMP_NUM_THREADS", "2"))
    cause = cause_of(computing(by("blas-kernel")), {"kernel": "Nehalem"}, variables=variables)
    assert (cause.conditions, cause.variables) == (("blas-kernel",), (("OPENBLAS_CORETYPE", "Nehalem"),))
    assert not cause.is_likely


@pytest.mark.parametrize(
    ("value", "conditions", "needs_stack"),
    [(by("threads"), ("threads",), False), (by("release"), (), True), (by("threads", "release"), ("threads",), True)],
)
def test_conditions_and_packages_are_searched_together(value, conditions, needs_stack):
    cause = cause_of(computing(value), {"kernel": "Nehalem"}, NEW, (("OMP_NUM_THREADS", "2"),))
    assert (cause.conditions, cause.stack is not None, cause.is_likely) == (conditions, needs_stack, False)


@pytest.mark.parametrize(
    ("name", "theirs", "sensitive"),
    [
        ("blas-kernel", {"processor": "AVX512F", "kernel": "SkylakeX"}, ("blas-kernel",)),
        ("device", {"has_gpu": True}, ()),
    ],
)
def test_a_condition_that_this_machine_cannot_take_is_only_likely(name, theirs, sensitive):
    cause = cause_of(computing(by(name)), theirs, variables=(("TZ", "Asia/Tokyo"),))
    assert (cause.conditions, cause.is_likely, cause.sensitive, cause.variables) == ((name,), True, sensitive, ())
