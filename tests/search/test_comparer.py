"""Which runs a comparison spends, and what it makes of them, on made-up programs."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pytest
from support.made_up import stack_of
from support.made_up_runs import CONTROL_CLOCK, START, Line, Whole, blamed, run_of

from envcheck.base.errors import InstallFailed
from envcheck.base.values import replace
from envcheck.results.comparison import Tolerance
from envcheck.results.records import Look, Suspects
from envcheck.search.comparer import Comparer
from envcheck.search.session import Session
from envcheck.search.trials import Outcome
from envcheck.solve.candidates import Candidate

A, B = (Candidate(name, stack_of({"alpha": version})) for name, version in (("A", "1.0"), ("B", "2.0")))
USUAL, CONTROL = Look(), Look(stretch=1000)


@dataclass(frozen=True)
class Setting:
    """What a made-up program knows of one of its runs."""

    side: str = "A"
    look: Look = USUAL
    hidden: tuple = ()

    def pick(self, on_a, on_b):
        return on_a if self.side == "A" else on_b

    def run(self, *lines, **more):
        if self.look.stretch:
            more |= CONTROL_CLOCK | {"stretch": self.look.stretch}
        return run_of(*lines, **more)


class Lab:
    """A sandbox that installs nothing, and the list of the runs that were asked of a program."""

    def __init__(self, program):
        self.program = program
        self.runs = []

    def comparer(self, **more):
        return Comparer(Session(self), partial(Recording, self), Tolerance(), **more)

    def prepare(self, candidate, supply, seconds=None):
        if candidate.stack not in (A.stack, B.stack):
            raise InstallFailed("it does not build")
        return candidate


@dataclass(frozen=True)
class Recording:
    lab: Lab
    look: Look

    def judge(self, candidate):
        setting = Setting("A" if candidate.stack == A.stack else "B", self.look, candidate.tree.without)
        self.lab.runs.append(setting)
        return Outcome("good", evidence=self.lab.program(setting))


def printing(value_in):
    """A program that computes one value, and prints it."""

    def program(setting):
        value = value_in(setting)
        return setting.run(Line("x = f()", {"x": value}), Line("print(x)", prints=str(value)))

    return program


steady = printing(lambda setting: 5)
changed = printing(lambda setting: setting.pick(270, 14))
random = printing(lambda setting: 0.4 if setting.look.stretch else setting.pick(0.3, 0.7))


def test_sides_that_agree_run_once_each():
    lab = Lab(steady)
    assert lab.comparer().compare(A, B).comparison.is_same
    assert lab.runs == [Setting("A"), Setting("B")]


@pytest.mark.parametrize(("program", "kind"), [(changed, "value"), (random, "random")])
def test_one_control_run_tells_a_difference_from_chance(program, kind):
    lab = Lab(program)
    assert blamed(lab.comparer().compare(A, B).comparison) == [(1, kind, ["stdout"])]
    assert lab.runs == [Setting("A"), Setting("B"), Setting("A", CONTROL)]


@pytest.mark.parametrize(("in_control", "is_same"), [(CONTROL_CLOCK["started"], True), (START + 5, False)])
def test_a_printed_number_that_looks_like_the_time_is_one_only_if_the_control_moves_it(in_control, is_same):
    def program(setting):
        number = in_control if setting.look.stretch else START + setting.pick(5, 900)
        return setting.run(Line("report()", prints=f"at {number:.0f}"))

    assert Lab(program).comparer().compare(A, B).comparison.is_same == is_same


def test_the_control_runs_again_at_the_usual_speed_if_the_fast_clock_ends_the_program():
    lab = Lab(lambda setting: setting.run(exit_code=1) if setting.look == CONTROL else changed(setting))
    assert blamed(lab.comparer().compare(A, B).comparison) == [(1, "value", ["stdout"])]
    assert [setting.look.stretch for setting in lab.runs] == [None, None, 1000, 1]


def test_against_a_record_the_live_side_has_the_control():
    lab = Lab(changed)
    [error] = lab.comparer().compare(changed(Setting("A")), B).comparison.errors
    assert (error.gap.measure.a, error.gap.measure.b, error.is_random) == ("270", "14", False)
    assert lab.runs == [Setting("B"), Setting("B", CONTROL)]


def test_two_records_are_compared_without_a_run():
    lab = Lab(changed)
    found = lab.comparer().compare(changed(Setting("A")), changed(Setting("B")))
    assert (blamed(found.comparison), lab.runs) == ([(1, "value", ["stdout"])], [])


@pytest.mark.parametrize(("program", "errors"), [(changed, []), (random, [(1, "random", ["stdout"])])])
def test_a_side_differs_from_itself_only_by_chance(program, errors):
    assert blamed(Lab(program).comparer().with_itself(A).comparison) == errors


def test_a_side_that_does_not_install_is_an_error_and_no_difference():
    with pytest.raises(InstallFailed):
        Lab(steady).comparer().compare(A, Candidate("C", stack_of({"alpha": "3.0"})))


def long_loop(setting):
    """The sides part in a pass that only a closer look records."""
    x = setting.pick(1, 2)
    late_pass = [Line("x = f()", {"x": x}), Line("total = add(total, x)", {"total": 1 + x})]
    return setting.run(
        Line("x = f()", {"x": 1}),
        Line("total = add(total, x)", {"total": 1}),
        *late_pass * (setting.look.detail > 1),
        Line("total = add(total, x)", {"total": 100 + x}, step={"run": -1}),
        Line("print(total)", prints=str(100 + x)),
        has_slept=True,
    )


@pytest.mark.parametrize(("locates", "line", "runs"), [(True, 1, 6), (False, 2, 3)])
def test_a_closer_look_finds_the_line_in_a_late_pass_of_a_loop(locates, line, runs):
    lab = Lab(long_loop)
    assert blamed(lab.comparer(locates=locates).compare(A, B).comparison) == [(line, "value", ["stdout"])]
    assert len(lab.runs) == runs


def test_a_difference_outside_the_loops_needs_no_closer_look():
    lab = Lab(lambda setting: setting.run(Line("x = f()", {"x": setting.pick(1, 2)}, prints="done"), has_slept=True))
    assert (lab.comparer().compare(A, B).look, len(lab.runs)) == (USUAL, 3)


def test_a_closer_look_finds_the_item_of_a_large_array():
    def program(setting):
        array = np.linspace(1.1, 1.9, 1000)
        array[3] = setting.pick(1.5, 2.5)
        is_whole = ("main.py", 1) in setting.look.whole
        return setting.run(Line("x = f()", {"x": Whole(array) if is_whole else array}), Line("g()", prints="done"))

    comparison = Lab(program).comparer().compare(A, B).comparison
    assert ([error.gap.name for error in comparison.errors], comparison.unchecked) == (["x[3]"], [])


def keeping(on_b):
    """A program that loads `fit.txt` where it exists. The file has 270, as side A computes it."""

    def program(setting):
        is_hidden = "fit.txt" in setting.hidden
        value = setting.pick(270, on_b) if is_hidden else 270
        return setting.run(
            Line("if not exists('fit.txt'):", step={"taken": is_hidden}),
            Line("save('fit.txt', fit())", writes={"fit.txt": str(value)}, has_run=is_hidden),
            Line("x = load('fit.txt')", {"x": value}, opens=() if is_hidden else ("fit.txt",)),
            Line("print(x)", prints=str(value)),
            suspects=() if is_hidden else (Suspects(("fit.txt",), is_read=True, is_by_name=True),),
        )

    return program


@pytest.mark.parametrize("on_b", [270, 14])
def test_both_sides_run_without_a_kept_result(on_b):
    found = Lab(keeping(on_b)).comparer().compare(A, B)
    assert (found.computed_again, found.comparison.is_same) == (("fit.txt",), on_b == 270)


def test_in_place_nothing_is_hidden_and_a_kept_result_leaves_a_doubt():
    lab = Lab(keeping(14))
    comparison = lab.comparer(is_in_place=True).compare(A, B).comparison
    assert comparison.unchecked == ["fit.txt: it may be a kept result, by which the program has skipped work"]
    assert lab.runs == [Setting("A"), Setting("B")]


@pytest.mark.parametrize("is_record_first", [True, False])
@pytest.mark.parametrize(("hidden", "doubts"), [((), 1), (("fit.txt",), 0)])
def test_a_record_that_has_loaded_a_kept_result_leaves_a_doubt_and_no_error(hidden, doubts, is_record_first):
    program = keeping(270)
    sides = [program(Setting("A", hidden=hidden)), B]
    comparison = Lab(program).comparer().compare(*(sides if is_record_first else sides[::-1])).comparison
    assert (comparison.errors, len(comparison.unchecked)) == ([], doubts)


def test_a_stand_in_for_a_hidden_input_does_not_hide_a_difference():
    def program(setting):
        if setting.hidden:
            return setting.run(Line("make_sample()", writes={"data.csv": "0"}), Line("report()", prints="0"))
        suspects = (Suspects(("data.csv",), is_read=True, is_by_name=True),)
        return setting.run(Line("report()", prints=setting.pick("270", "14")), suspects=suspects)

    found = Lab(program).comparer().compare(A, B)
    assert (blamed(found.comparison), found.computed_again) == ([(1, "printed", ["stdout"])], ())


def with_folder(inputs, outputs, complaint):
    """A program that lists a folder, needs the inputs in it, and makes each output that it does not find there."""

    def program(setting):
        if lacking := [name for name in inputs if name in setting.hidden]:
            return replace(setting.run(exit_code=1), said=complaint.format(lacking[0]))
        made = {name: "1" for name in outputs if name in setting.hidden}
        present = tuple(name for name in (*outputs, *inputs) if name not in setting.hidden)
        return setting.run(Line("work()", writes=made, prints="done"), suspects=(Suspects(present),))

    return program


@pytest.mark.parametrize("complaint", ["there is no {}", "something is wrong"])
@pytest.mark.parametrize("inputs", [["a.csv"], ["a.csv", "b.csv"], ["a.csv", "b.json", "c.txt"]])
def test_the_kept_results_in_a_folder_are_told_from_its_inputs(inputs, complaint):
    kept = Lab(with_folder(inputs, ["fit.pkl", "other.pkl"], complaint)).comparer().kept_results(A)
    assert (sorted(kept.files), kept.doubts) == (["fit.pkl", "other.pkl"], ())


def test_among_files_of_one_kind_the_newest_is_tried_as_a_kept_result():
    program = with_folder(["a.csv", "b.csv"], ["sum.csv"], "something is wrong")
    assert Lab(program).comparer().kept_results(A).files == ("sum.csv",)


@pytest.mark.parametrize(
    ("line", "error", "is_doubted"),
    [
        (2, "TypeError: fit() has changed", True),
        (2, "FileNotFoundError: fit.txt", False),  # It says that the file is an input.
        (3, "TypeError: nothing was loaded", False),  # This line has run with the file too, so no work was skipped.
    ],
)
def test_a_file_without_which_skipped_code_fails_leaves_a_doubt(line, error, is_doubted):
    def program(setting):
        if not setting.hidden:
            return keeping(270)(setting)
        traceback = f'Traceback (most recent call last):\n  File "main.py", line {line}, in <module>\n{error}\n'
        return replace(setting.run(exit_code=1, error=error), traceback=traceback)

    found = Lab(program).comparer().compare(A, B)
    doubt = f"fit.txt: it may be a kept result, and without it the program fails: {error}"
    assert (found.computed_again, found.comparison.unchecked) == ((), [doubt] * is_doubted)


@pytest.mark.parametrize(("second_time", "is_same"), [(640.0, True), (0.5, False)])
def test_a_number_that_only_its_growth_shows_to_be_a_duration_must_grow_twice(second_time, is_same):
    by_speed = {1000: 310.0, 2000: second_time}
    lab = Lab(printing(lambda setting: by_speed.get(setting.look.stretch) or setting.pick(0.3, 0.7)))
    assert lab.comparer().compare(A, B).comparison.is_same == is_same
    assert [setting.look.stretch for setting in lab.runs] == [None, None, 1000, 2000]
    assert lab.comparer().with_itself(A).comparison.is_same == is_same
