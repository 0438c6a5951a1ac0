"""Where a difference begins, on made-up runs."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.made_up_runs import CONTROL_CLOCK, OPAQUE, Line, blamed, compared, generator, run_of


@st.composite
def programs(draw):
    """For each line of a program, the earlier lines whose values it adds up. Lines are counted from 1."""
    count = draw(st.integers(1, 8))
    return {
        line: draw(st.sets(st.integers(1, line - 1), max_size=2)) if line > 1 else set() for line in range(1, count + 1)
    }


def sums(program, errors):
    """A run in which some lines are off by a share of their value. Each value is then saved in a file of its own."""
    values, lines = {}, []
    for line, inputs in program.items():
        values[line] = (line + 0.1 + sum(values[other] for other in inputs)) * (1 + errors.get(line, 0))
        code = f"v{line} = add({', '.join(f'v{other}' for other in sorted(inputs))})"
        lines.append(Line(code, {f"v{line}": values[line]}))
    return run_of(*lines, *(Line(f"save(v{line})", writes={f"{line}.txt": repr(values[line])}) for line in program))


def downstream(program, start):
    reached = [start]
    for line, inputs in program.items():
        if inputs.intersection(reached):
            reached.append(line)
    return reached


@given(programs())
@settings(max_examples=30)
def test_a_run_is_the_same_as_itself(program):
    comparison = compared(sums(program, {}), sums(program, {}))
    assert comparison.is_same and not comparison.differences
    assert [item.status for item in comparison.results] == ["same"] * (len(program) + 1)


@given(programs(), st.data())
@settings(max_examples=80)
def test_each_independent_change_is_blamed_on_its_line_with_the_results_that_it_reaches(program, data):
    planted = data.draw(st.sets(st.sampled_from(list(program)), min_size=1, max_size=3))
    errors = blamed(compared(sums(program, {}), sums(program, dict.fromkeys(planted, 0.01))))
    explained = {line for start in planted for line in downstream(program, start)[1:]}
    assert errors == [
        (start, "value", [f"{line}.txt" for line in downstream(program, start)])
        for start in sorted(planted - explained)
    ]


@given(programs(), st.data())
@settings(max_examples=40)
def test_a_change_within_the_tolerance_passes_on_any_line(program, data):
    planted = data.draw(st.sampled_from(list(program)))
    comparison = compared(sums(program, {}), sums(program, {planted: 1e-11}))
    assert comparison.is_same and comparison.gaps[planted - 1].measure.agreement == "noise"


@pytest.mark.parametrize(
    ("a", "b", "is_error"), [(1.1, 1.10001, True), (1.1, 1.1000001, False), (7, 8, True), ("oak", "elm", False)]
)
def test_only_a_large_difference_that_reaches_no_result_is_an_error(a, b, is_error):
    comparison = compared(*(run_of(Line("x = f()", {"x": x}), Line("report()", prints="done")) for x in (a, b)))
    assert [(item.gap.line, item.results, item.is_error) for item in comparison.differences] == [(1, [], is_error)]


def test_a_variable_that_is_assigned_again_forgets_its_difference():
    def run(first, last):
        return run_of(
            Line("model.rate = guess()", {"model.rate[start]": first}),
            Line("model.rate = 2", {"model.rate": 2}),
            Line("y = f(model.rate)", {"y": last}),
            Line("print(y)", prints=str(last)),
        )

    assert blamed(compared(run(1, 5), run(3, 6))) == [(1, "value", []), (3, "value", ["stdout"])]


def test_a_difference_in_one_column_does_not_explain_one_from_another_column():
    def run(price, total):
        return run_of(
            Line("table = load()", {"table[price]": price, "table[count]": 3}),
            Line("total = f(table.count)", {"total": total}),
            Line("print(total)", prints=str(total)),
        )

    assert blamed(compared(run(1, 5), run(2, 6))) == [(1, "value", []), (2, "value", ["stdout"])]


@pytest.mark.parametrize("step", [{}, {"is_aside": True}], ids=["a call", "a thread"])
def test_a_difference_inside_a_function_is_not_blamed_on_its_caller(step):
    def run(x):
        return run_of(
            Line("return library.top()", {"top()": x}, scope="top", step=step),
            Line("y = top()", {"y": 2 * x}),
            Line("print(y)", prints=str(2 * x)),
        )

    assert blamed(compared(run(270), run(14))) == [(1, "value", ["stdout"])]


def test_a_difference_is_followed_through_an_object_that_cannot_be_looked_into():
    def run(x):
        return run_of(
            Line("model = Model()", {"model": OPAQUE}),
            Line("x = load()", {"x": x}),
            Line("model.fit(x)"),
            Line("print(model.score())", prints=str(x + 1)),
        )

    assert blamed(compared(run(1), run(5))) == [(2, "value", ["stdout"])]


def test_a_difference_that_is_read_back_from_a_file_is_blamed_on_its_writer():
    def run(x):
        return run_of(
            Line("export()", writes={"step.txt": str(x)}),
            Line("x = load()", {"x": x}, opens=("step.txt",)),
            Line("print(x)", prints=str(x)),
        )

    assert blamed(compared(run(1), run(2))) == [(1, "file", ["stdout", "step.txt"])]


def test_the_pass_of_a_loop_in_which_a_difference_begins_is_named():
    def run(*totals):
        return run_of(*(Line("total = f(total)", {"total": total}) for total in totals))

    [error] = compared(run(1, 2, 3, 4), run(1, 2, 30, 400)).errors
    assert (error.gap.run, error.gap.measure.a, error.gap.measure.b) == (3, "3", "30")


def branching(is_taken, **more):
    return run_of(
        Line("print(title)", prints="Report"),
        Line("if is_ready():", step={"taken": is_taken}),
        Line("print(word)", prints="ready", has_run=is_taken),
        **more,
    )


@pytest.mark.parametrize(("in_control", "kind"), [(True, "branch"), (False, "random")])
def test_a_branch_is_blamed_for_the_output_that_it_skips(in_control, kind):
    comparison = compared(branching(True), branching(False), branching(in_control, **CONTROL_CLOCK))
    assert blamed(comparison) == [(2, kind, ["stdout"])]
    assert (comparison.errors[0].gap.measure.a, comparison.errors[0].gap.measure.b) == (
        "enters the block",
        "skips the block",
    )


def test_a_branch_that_changes_no_result_is_no_error():
    runs = (run_of(Line("if f():", step={"taken": way}), Line("report()", prints="done")) for way in (True, False))
    assert [(item.gap.kind, item.is_error) for item in compared(*runs).differences] == [("branch", False)]


def drawing(state, draw, **more):
    return run_of(
        Line("rng = default_rng()", {"rng": generator(state)}),
        Line("x = rng.normal()", {"x": draw, "rng": generator(state + " moved")}),
        Line("print(x)", prints=str(draw)),
        **more,
    )


@pytest.mark.parametrize("control", [None, drawing("c", 0.9, **CONTROL_CLOCK)], ids=["alone", "with a control"])
def test_an_unseeded_generator_is_blamed_where_it_is_made(control):
    comparison = compared(drawing("a", 0.3), drawing("b", 0.7), control)
    assert blamed(comparison) == [(1, "random", ["stdout"])] and comparison.results[-1].status == "random"


def test_a_seeded_generator_that_draws_other_numbers_is_a_real_difference():
    comparison = compared(drawing("a", 0.3), drawing("a", 0.7), drawing("a", 0.3, **CONTROL_CLOCK))
    assert blamed(comparison) == [(2, "value", ["stdout"])]


def test_an_unseeded_generator_that_changes_nothing_is_not_reported():
    assert compared(drawing("a", 0.3), drawing("b", 0.3)).differences == []


def timing(seconds, answer, **more):
    return run_of(
        Line("took = clock()", {"took": seconds}, step={"is_timed": True}),
        Line("answer = f()", {"answer": answer}),
        Line("print(took, answer)", prints=f"after {seconds:.2f} it is {answer}"),
        **more,
    )


@pytest.mark.parametrize(("control", "status"), [(None, "unchecked"), (timing(310.7, 5, **CONTROL_CLOCK), "different")])
def test_a_timing_is_set_aside_and_hides_nothing_beside_it(control, status):
    assert compared(timing(0.312, 5), timing(0.457, 5), control).is_same
    comparison = compared(timing(0.312, 5), timing(0.457, 6), control)
    assert ([error.gap.line for error in comparison.errors], comparison.results[-1].status) == ([2], status)


@pytest.mark.parametrize(("a", "b", "is_same"), [(3e-14, -7e-14, True), (3e-6, -7e-6, False)])
def test_what_rounding_leaves_of_a_subtraction_is_noise(a, b, is_same):
    runs = (run_of(Line("x = load()", {"x": 100.1}), Line("rest = x - fit(x)", {"rest": rest})) for rest in (a, b))
    assert compared(*runs).is_same == is_same


@pytest.mark.parametrize(("dtype", "is_same"), [("float32", True), ("float64", False)])
def test_what_is_computed_from_the_noise_of_a_float32_has_its_tolerance(dtype, is_same):
    def run(x, y):
        return run_of(Line("x = load()", {"x": np.array(x, dtype)}), Line("y = f(x)", {"y": y}))

    noise = 1e-6 if dtype == "float32" else 1e-12
    assert compared(run(1.1, 2.2), run(1.1 + noise, 2.20002)).is_same == is_same


def test_an_edited_program_is_paired_by_its_text_and_reported_in_its_new_lines():
    old = run_of(Line("x = load()", {"x": 1}), Line("y = f(x)", {"y": 2}), Line("print(y)", prints="2"))
    new = run_of(
        Line("import extra"),
        Line("x = load( )  # The same.", {"x": 1}),
        Line("z = other()", {"z": 9}),
        Line("y = g(x)", {"y": 3}),
        Line("print(y)", prints="3"),
    )
    comparison = compared(old, new)
    assert blamed(comparison) == [(4, "value", ["stdout"])] and comparison.errors[0].gap.code == "y = g(x)"


@pytest.mark.parametrize(("last", "is_same"), [("y = g(x)", False), ("y = g(x / 10)", True)])
def test_the_value_of_an_edited_line_counts_unless_another_edit_may_make_up_for_it(last, is_same):
    old = run_of(Line("x = f(1)", {"x": 1.5}), Line("y = g(x)", {"y": 0.0}), Line("print(y)", prints="0"))
    new = run_of(Line("x = f(10)", {"x": 15.0}), Line(last, {"y": 0.0}), Line("print(y)", prints="0"))
    assert compared(old, new).is_same == is_same


@pytest.mark.parametrize(
    ("first", "again", "is_same"),
    [
        ([0.1, 0.2, 0.3], [90.5, 210.5, 280.5], True),
        ([0.1], [90.5], True),
        ([0.1, 0.2, 0.3], [90.5, 0.25, 280.5], False),
        ([0.0, 0.0, 0.0], [2.5, 2.5, 2.5], False),
    ],
)
def test_numbers_beside_a_draw_are_durations_only_if_all_grow_with_the_clock(first, again, is_same):
    def run(state, numbers, **more):
        drawn = Line("x = fit(rng)", {"x": np.array(numbers), "rng": generator(state)})
        return run_of(drawn, Line("print('done')", prints="done"), **more)

    other = [number + 0.45 for number in first]
    assert compared(run("a", first), run("b", other), run("c", again, **CONTROL_CLOCK)).is_same == is_same
