"""When a number in a test is an error though chance or the order of calls is near, on made-up runs."""

import pytest
from support.made_up_runs import CONTROL_CLOCK, Line, blamed, compared, generator, run_of

from envcheck.base.values import replace
from envcheck.results.records import Result

CALLED_BACK = {"is_aside": True, "is_called_back": True}


def suite(*tests, **more):
    """A run of some tests that pass, each a list of lines. A line's own `given` stands for a call's arguments."""
    lines = [
        replace(line, step={"run": 1, **line.step, "given": f"test{number:04}{line.step.get('given', '')}"})
        for number, test in enumerate(tests)
        for line in test
    ]
    run = run_of(*lines, **more)
    return replace(run, record=replace(run.record, results=(Result("test_it", "test", outcome="passed"),)))


def errors(first, second, control, **more):
    comparison = compared(suite(*first, **more), suite(*second, **more), suite(*control, **more, **CONTROL_CLOCK))
    return [line for line, _, _ in blamed(comparison)]


def draw(state, x=None):
    return Line("x = draw()", {"x": x or state / 7, "random (global)": generator(str(state))})


def after_a_draw(code, values, tests=1):
    """Three runs, in which each test draws anew and then gives `y` that run's value."""
    return [[[draw(state), Line(code, {"y": y})]] * tests for state, y in enumerate(values, 1)]


@pytest.mark.parametrize(
    ("code", "values", "tests", "expected"),
    [
        ("y = width()", (2.0, 2.02, 2.0), 1, [2]),
        ("y = width()", (270, 14, 270), 1, [2]),
        ("y = width()", (1, 0, 1), 1, []),
        ("y = width()", (2.0, 2.02, 2.04), 1, []),
        ("y = width(x)", (2.0, 2.02, 2.0), 4, []),
        ("y = width(x)", (2.0, 2.02, 2.0), 5, [2]),
    ],
)
def test_a_draw_hides_only_what_it_could_explain(code, values, tests, expected):
    assert errors(*after_a_draw(code, values, tests)) == expected


@pytest.mark.parametrize(
    ("offsets", "expected"), [((0.1, 0.2, 0.3, 0.4, 0.5), [2]), ((0.5,) * 5, []), (range(1, 6), [])]
)
def test_five_passes_of_one_test_count_if_each_is_off_by_another_fraction(offsets, expected):
    def run(state, values):
        return [[draw(state), *(Line("y = f(x)", {"y": y}, step={"run": n}) for n, y in enumerate(values, 1))]]

    ones = [1.0] * 5
    assert errors(run(1, ones), run(2, [1.0 + offset for offset in offsets]), run(3, ones)) == expected


def test_five_tests_prove_nothing_of_a_line_that_the_control_moves_in_a_sixth():
    five, sixth = after_a_draw("y = width(x)", (1, 2, 1), 5), after_a_draw("y = width(x)", (1, 1, 2))
    assert errors(*(a + b for a, b in zip(five, sixth, strict=True))) == []


def test_what_follows_a_lucky_coin_is_no_error():
    runs = [[[draw(state, coin), Line("y = unseen()", {"y": coin / 3})]] for state, coin in enumerate((1, 2, 1), 1)]
    assert errors(*runs) == []


def test_a_later_pass_through_what_was_drawn_is_no_error():
    def loop(state, order):
        generators = [{"random (global)": generator(state)}, {}]
        return [Line("for i in shuffled():", {"i": order[n] / 3, **generators[n]}, step={"run": n + 1}) for n in (0, 1)]

    assert errors([loop("a", (0, 1))], [loop("b", (0, 2))], [loop("c", (0, 1))]) == []


def test_two_records_agree_where_one_test_seeds_a_generator_and_the_next_does_not():
    assert compared(suite([draw(1)], [draw(2)]), suite([draw(1)], [draw(3)])).is_same


def test_a_draw_that_the_control_has_not_recorded_is_still_one():
    assert errors([[draw(1)]], [[draw(2)]], [[]]) == []


def test_without_a_control_such_a_number_is_no_error_and_asks_for_one():
    first, second, _ = after_a_draw("y = width()", (2.0, 2.02, 2.0))
    comparison = compared(suite(*first), suite(*second))
    assert comparison.may_be_luck and not comparison.errors
    assert not compared(suite(*first), suite(*first)).may_be_luck


def calls(values, step=CALLED_BACK):
    """A test in which a library calls a function with some arguments, and what each call has computed."""
    return [[Line("y = work()", {"y": y}, scope="f", step={**step, "given": given}) for given, y in values.items()]]


@pytest.mark.parametrize(
    ("second", "step", "expected"),
    [
        ({"a": 1.0, "b": 2.5}, CALLED_BACK, [1]),
        ({"b": 1.0, "a": 2.0}, CALLED_BACK, []),
        ({"a": 1.0, "c": 2.0, "b": 3.0}, CALLED_BACK, []),
        ({"a": 1.0, "b": 2.5}, {"is_aside": True}, []),
    ],
)
def test_a_callbacks_number_counts_while_the_calls_come_alike(second, step, expected):
    first = calls({"a": 1.0, "b": 2.0}, step)
    assert errors(first, calls(second, step), first) == expected


def worker(*values):
    """A test that runs one line several times."""
    return [[Line("y = work()", {"y": y}, step={"run": run}) for run, y in enumerate(values, 1)]]


@pytest.mark.parametrize(("second", "expected"), [((2.0,), []), ((1.5,), [1])])
def test_a_line_that_one_worker_has_run_less_often_counts_only_for_a_new_value(second, expected):
    first = worker(1.0, 2.0)
    assert errors(first, worker(*second), first, processes=("one", "two")) == expected
