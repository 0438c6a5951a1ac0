"""What leaves a program: its exit status, streams, files and figures, on made-up runs."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.made_up_runs import CONTROL_CLOCK, OPAQUE, Line, blamed, compared, run_of

from envcheck.base.values import replace
from envcheck.results.comparing.kept import likely_kept
from envcheck.results.comparing.runs import compare_runs, takes_the_same_course
from envcheck.results.comparison import Tolerance
from envcheck.results.records import Leaf

EXIT = "the exit status"
REPORT = Line("report()", prints="done")


def printing(*texts, **more):
    return run_of(*(Line(f"print(part{index})", prints=text) for index, text in enumerate(texts)), **more)


def writing(files, **more):
    return run_of(Line("save()", writes=files), REPORT, **more)


def statuses(comparison):
    return {item.name: item.status for item in comparison.results if item.status != "same"}


@given(st.lists(st.lists(st.integers(0, 99), min_size=1, max_size=3), min_size=1, max_size=5), st.data())
@settings(max_examples=60)
def test_a_changed_row_of_the_output_is_blamed_on_the_line_that_printed_it(blocks, data):
    line = data.draw(st.integers(0, len(blocks) - 1))
    row = data.draw(st.integers(0, len(blocks[line]) - 1))
    other = [list(block) for block in blocks]
    other[line][row] += 100

    def run(blocks):
        rows = iter("abcdefghijklmno")
        return printing(*("\n".join(f"{next(rows)} is {number}" for number in block) for block in blocks))

    comparison = compared(run(blocks), run(other))
    assert blamed(comparison) == [(line + 1, "printed", ["stdout"])]
    assert comparison.results[-1].measure.where == f", line {sum(map(len, blocks[:line])) + row + 1}"


@pytest.mark.parametrize(
    ("second", "is_unordered", "is_same"),
    [("elm 2\noak 1", True, True), ("elm 2\noak 1", False, False), ("elm 1\noak 2", True, False)],
)
def test_only_threads_may_print_their_rows_in_another_order(second, is_unordered, is_same):
    assert compared(printing("oak 1\nelm 2"), printing(second, is_unordered=is_unordered)).is_same == is_same


@pytest.mark.parametrize(
    ("second", "is_library", "is_same"),
    [("entries: 5", True, True), ("rows: 6", True, False), ("entries: 5", False, False)],
)
def test_a_librarys_numbers_count_and_its_wording_does_not(second, is_library, is_same):
    runs = (run_of(Line("table.info()", prints=text, is_library=is_library)) for text in ("rows: 5", second))
    assert compared(*runs).is_same == is_same


@pytest.mark.parametrize(
    ("text", "is_library", "is_same"), [("careful", False, False), ("careful", True, True), ("  ", False, True)]
)
def test_output_on_one_side_counts_unless_it_is_blank_or_a_librarys(text, is_library, is_same):
    runs = (run_of(Line("f()", prints=said, is_library=is_library)) for said in (text, ""))
    assert compared(*runs).is_same == is_same


def failing(error, **more):
    """A run that raises inside a function, before it has saved its file."""
    step = {"raised": error.partition(":")[0]} if error else {}
    return run_of(
        Line("return library.top()", scope="top", step=step),
        Line("y = top()", step=step),
        Line("save(y)", writes={"out.txt": "1"}, has_run=not error),
        exit_code=int(bool(error)),
        error=error,
        **more,
    )


@pytest.mark.parametrize("side", ["a", "b"])
def test_a_crash_is_one_error_at_its_innermost_line_with_all_that_it_has_kept_from_being_written(side):
    runs = [failing("KeyError: 'top'"), failing("")]
    comparison = compared(*(runs if side == "a" else runs[::-1]))
    assert blamed(comparison) == [(1, "crash", [EXIT, "out.txt"])]
    assert getattr(comparison.errors[0].gap.measure, side) == "KeyError: 'top'"


@pytest.mark.parametrize(("error", "expected"), [("KeyError: 'other'", {}), ("TypeError: no", {EXIT: "different"})])
def test_two_crashes_are_alike_if_their_errors_have_one_type(error, expected):
    assert statuses(compared(failing("KeyError: 'top'"), failing(error))) == expected


def test_a_crash_that_the_control_has_too_is_random():
    comparison = compared(failing(""), failing("KeyError: 1"), failing("KeyError: 1", **CONTROL_CLOCK))
    assert statuses(comparison) == {EXIT: "random", "out.txt": "random"}
    assert blamed(comparison) == [(1, "random", [EXIT, "out.txt"])]


def test_a_crash_is_blamed_on_the_value_that_has_led_to_it():
    works = run_of(Line("x = load()", {"x": 1}), Line("check(x)"))
    fails = run_of(
        Line("x = load()", {"x": 0}), Line("check(x)", step={"raised": "ValueError"}), exit_code=1, error="ValueError"
    )
    assert blamed(compared(works, fails)) == [(1, "value", [EXIT])]


def test_a_crash_in_a_line_that_only_one_side_has_is_shown_at_that_line():
    new = run_of(REPORT, Line("import extra", step={"raised": "ImportError"}), exit_code=1, error="ImportError: no")
    assert blamed(compared(run_of(REPORT), new)) == [(2, "crash", [EXIT])]


def test_a_process_that_dies_without_an_error_is_blamed_on_its_last_line():
    lines = REPORT, Line("library.solve()")
    assert blamed(compared(run_of(*lines), run_of(*lines, exit_code=139))) == [(2, "crash", [EXIT])]


@pytest.mark.parametrize(
    ("name", "record", "status"),
    [
        ("out.txt", {}, "different"),
        ("~/.settings", {}, "different"),
        ("out.txt", {"watched": "project"}, "different"),
        ("out.txt", {"watched": "visible"}, "different"),
        ("~/.settings", {"watched": "visible"}, "unchecked"),
        ("out.txt", {"has_only_stdout": True}, "unchecked"),
    ],
)
def test_a_file_on_one_side_differs_if_the_other_record_would_have_seen_it(name, record, status):
    comparison = compared(writing({name: "1"}), writing({}, **record))
    assert statuses(comparison) == {name: status} and not comparison.is_same


def test_files_with_the_same_content_and_other_names_differ():
    comparison = compared(writing({"oak.txt": "1"}), writing({"elm.txt": "1"}))
    assert statuses(comparison) == {"oak.txt": "different"} and comparison.results[-1].measure.where == ", its name"


def test_a_name_does_not_count_where_the_command_gave_it():
    assert compared(*(writing({name: "1"}, command=("run", name)) for name in ("oak.txt", "elm.txt"))).is_same


def test_a_digest_in_a_name_does_not_count_and_the_content_still_does():
    first = writing({f"fit-{'a1' * 8}.txt": "1"})
    assert [compared(first, writing({f"fit-{'b2' * 8}.txt": text})).is_same for text in "12"] == [True, False]


@pytest.mark.parametrize(
    ("first", "second", "status"),
    [
        ({"x": 1, "y": 2}, {"x": 1}, "different"),
        ({"x": 1}, {"x": 1, "y": 2}, "different"),
        ({"fit": OPAQUE, "fit.x": 1}, {"fit": OPAQUE, "fit.x": 1, "fit.new": 2}, "same"),
        ({"fit": OPAQUE, "fit.x": 1}, {"fit": OPAQUE, "fit.x": 2}, "different"),
        ({"fit": OPAQUE}, {"fit": Leaf("opaque", "Other")}, "unchecked"),
        ({"": Leaf("cut", "an unknown format")}, {"": 1}, "unchecked"),
    ],
)
def test_a_file_is_compared_part_by_part(first, second, status):
    assert compared(writing({"out.pkl": first}), writing({"out.pkl": second})).results[-1].status == status


def test_a_figure_is_blamed_on_the_line_that_drew_the_changed_curve():
    def run(top):
        curves = np.array([1.0, 2.0]), np.array([1.0, top])
        return run_of(*(Line(f"plot(curve{index})", draws={f"line {index}": y}) for index, y in enumerate(curves)))

    assert blamed(compared(run(3.0), run(4.0))) == [(2, "figure", ["figure 1"])]


@pytest.mark.parametrize(
    ("first", "second", "words"),
    [
        (run_of(REPORT), run_of(REPORT, unread=("a child's files",)), "a child's files"),
        (run_of(REPORT), run_of(REPORT, sources={}), "no line of the project ran"),
        (run_of(Line("f()")), run_of(Line("f()")), "the program has no result"),
        (
            run_of(Line("x = f()", {"x": 1}), Line("y = f()", {"y": 1})),
            run_of(Line("x = f()", {"x": 1})),
            "main.py:2, which only one side has",
        ),
        (
            run_of(Line("print(clock())", prints="7", step={"is_timed": True})),
            run_of(Line("print(clock())", prints="8", step={"is_timed": True})),
            "`7` may differ from `8` by the clock alone",
        ),
    ],
)
def test_what_could_not_be_compared_is_named_and_is_no_error(first, second, words):
    comparison = compared(first, second)
    [doubt] = comparison.unchecked
    assert words in doubt and not comparison.errors and not comparison.is_same


def test_the_sides_keep_their_order_when_the_control_repeats_the_second():
    first, second = (run_of(Line("x = f()", {"x": x}), Line("save(x)", writes={f"{x}.txt": "done"})) for x in (1, 2))
    comparison = compare_runs(first, second, Tolerance(), second, repeats_b=True)
    [error] = comparison.errors
    assert (error.gap.measure.a, error.gap.measure.b, error.is_random) == ("1", "2", False)
    assert (comparison.gaps[0].measure.a, comparison.results[-1].names) == ("1", ("1.txt", "2.txt"))


@pytest.mark.parametrize(
    ("taken", "is_aside", "exit_code", "expected"),
    [(True, False, 0, True), (False, False, 0, False), (False, True, 0, True), (True, False, 1, False)],
)
def test_a_control_keeps_its_course_if_it_ends_and_branches_alike_in_the_main_thread(
    taken, is_aside, exit_code, expected
):
    run = run_of(Line("if is_late():", step={"taken": True, "is_aside": is_aside}))
    control = run_of(Line("if is_late():", step={"taken": taken, "is_aside": is_aside}), exit_code=exit_code)
    assert takes_the_same_course(run.record, control.record) == expected


@pytest.mark.parametrize("name", ["path", "'fit.pkl'"])
def test_a_file_that_skipped_code_would_have_written_is_likely_a_kept_result(name):
    before = Line("path = choose()", {"path": "fit.pkl"}), Line("data = load('data.csv')", opens=("data.csv",))
    save, load = Line(f"save(fit(data), {name})"), Line(f"model = load({name})", opens=("fit.pkl",))
    assert likely_kept(run_of(*before, replace(save, has_run=False), load).record) == ["fit.pkl"]
    assert likely_kept(run_of(*before, save, load).record) == []


def jobs(samples, scale=1):
    """A run in which one script is started for each sample, with no arguments."""
    lines = []
    for process, sample in enumerate(samples):
        step = {"process": process, "run": 1}
        lines += [Line("name = job()", {"name": sample}, step=step)]
        lines += [Line("size = work(name)", {"size": scale * len(sample)}, step=step)]
    return run_of(*lines, REPORT, processes=("",) * len(samples))


def test_jobs_are_paired_in_whatever_order_a_runner_starts_them():
    assert not compared(jobs(["oak", "beech"]), jobs(["beech", "oak"])).differences
    changed = compared(jobs(["oak", "beech"]), jobs(["beech", "oak"], 2), jobs(["beech", "oak"]))
    assert blamed(changed) == [(2, "value", [])]
