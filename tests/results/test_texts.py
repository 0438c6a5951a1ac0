"""Texts and numbers, on made-up values."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from envcheck.results.comparing.parts import compare_parts
from envcheck.results.comparing.rules import Rules
from envcheck.results.comparing.texts import as_text
from envcheck.results.comparison import Tolerance
from envcheck.results.records import Leaf, Part, Record, hidden

RUN = Record((), 0, "3.10.1", {"numpy": "1.26.4"}, "", started=1.7e9, pids=(4100,))
OTHER = Record((), 0, "3.13.0", {"numpy": "2.2.4"}, "", started=1.7e9)
CONTROL = Record((), 0, "3.10.1", {}, "", started=1.73e9, stretch=1000, pids=(4200,))


def agreement(a, b, control=None, **known):
    parts = [as_text(*item.split("\n")) if isinstance(item, str) else item for item in (a, b, control)]
    return compare_parts(*parts, Rules(Tolerance(), (RUN, OTHER), CONTROL, **known)).agreement


def numbers(*items, bits=64, form="float64"):
    return Part(Leaf("numbers", form, (len(items),), bits, items))


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        (numbers(0.1 + 0.2), numbers(0.3), "noise"),
        (numbers(1.0), numbers(1.000001), "differs"),
        (numbers(1.0, bits=32), numbers(1.000001, bits=32), "noise"),
        (numbers(5.0, 1e-17), numbers(5.0, -3e-16), "noise"),
        (numbers(1.7e18, 270.5), numbers(1.7e18, 14.5), "differs"),
        (numbers(1e-30), numbers(2e-30), "differs"),
        (numbers("nan"), numbers(0.0), "differs"),
        (numbers(10**17, bits=0), numbers(10**17 + 1, bits=0), "differs"),
        (numbers(1, 0, bits=0, form="uint8"), numbers(1, 0, bits=0, form="bool"), "form"),
        (numbers(0.1), numbers(0.10000000149011612, bits=32), "precision"),
        (numbers(1.0), numbers(1.0, 1.0), "differs"),
        ("[1.5, 2]", "[np.float64(1.5), np.int64(2)]", "form"),
        ("x 0.30000000000000004", "x 0.3", "noise"),
        ("0.333333333333", "0.3333333333333333", "noise"),
        ("[1. 2.\n 3.]", "[1.0 2.0 3.0]", "form"),
        ("took <hidden> s, 5", "took 3.1 s, 5", "unchecked"),
        (f"it is {hidden('normal')}, 5", "it is normal, 5", "form"),
        (f"it is {hidden('normal')}, 5", "it is formal, 5", "differs"),
        ("took <hidden> s, 5", "took 3.1 s, 6", "differs"),
        ("numpy 1.26.4", "numpy 2.2.4", "form"),
        ("a    2\nb    1\nName: x, dtype: int64", "x\na    2\nb    1\nName: count, dtype: int64", "form"),
        ("converged", "failed", "differs"),
        ("n = 1000000000001", "n = 1000000000002", "differs"),
        ("-1.5", "1.5", "differs"),
        ("1\n2", "1\n2\n3", "differs"),
    ],
)
def test_agreement(a, b, expected):
    assert agreement(a, b) == expected


@pytest.mark.parametrize(
    ("a", "b", "control", "expected"),
    [
        ("took 0.12, got 5", "took 0.31, got 5", "took 131.5, got 5", "clock"),
        ("took 0.12, got 5", "took 0.31, got 6", "took 131.5, got 5", "differs"),
        ("12 ms, got 5", "14 ms, got 6", "1min 3s, got 5", "differs"),
        ("took 0.0", "took 0.1", "took 31.5", "clock"),
        ("ties 0", "ties 1", "ties 1", "random"),
        ("score 0.91", "score 0.93", "score 0.92", "random"),
        ("it is a cat", "it is a dog", "it is a hen", "random"),
        ("pid 4100", "pid 4150", "pid 4200", "clock"),
        ("2023-11-14 22:13:20,001 done", "2023-11-14 22:13:25,720 done", "2024-10-27 03:33:20,310 done", "clock"),
    ],
)
def test_a_control_run_excuses_only_the_token_that_the_clock_moves(a, b, control, expected):
    assert agreement(a, b, control) == expected


def test_a_remainder_of_rounding_is_bounded_by_its_inputs():
    assert agreement(numbers(3e-13), numbers(5e-13), residue=1e-11) == "noise"
    assert agreement(numbers(3e-13), numbers(3.003e-13), residue=1e-11) == "differs"
    assert agreement(numbers(3e-9), numbers(5e-9), residue=1e-11) == "differs"


def test_a_librarys_wording_may_change_and_its_numbers_may_not():
    assert agreement("Fitting 5 folds", "Fitted 5 folds in all", is_library=True) == "form"
    assert agreement("loss 0.5", "loss 0.6", is_library=True) == "differs"


ROWS = st.lists(
    st.lists(st.sampled_from(["a", "loss", "1", "2.5", "-7", ":", "True"]), min_size=1, max_size=5),
    min_size=1,
    max_size=12,
)


@given(ROWS, ROWS)
def test_texts_agree_only_if_their_words_and_numbers_do(first, second):
    a, b = ("\n".join(map(" ".join, rows)) for rows in (first, second))
    assert (agreement(a, b) == "differs") == (a.split() != b.split())
