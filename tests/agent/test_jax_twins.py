"""Which of a primitive's several answers the audit takes for right, on made-up values."""

import importlib

import numpy as np
import pytest

from envcheck.base.files import agent_script


@pytest.fixture
def twins(monkeypatch):
    monkeypatch.syspath_prepend(agent_script("auditing"))
    return importlib.import_module("envcheck_jax_twins")


def is_right(twins, name, settings, inputs, *own):
    inputs = [np.array(item) for item in inputs]
    reference = twins.in_numpy(name, settings, inputs)
    return twins.is_as_right(name, settings, inputs, [np.array(item) for item in own], reference)


def test_top_k_may_name_any_of_equal_items_once(twins):
    answers = [([3.0, 3.0], [2, 0]), ([3.0, 3.0], [2, 2]), ([3.0, 3.0], [0, 1]), ([3.0, 1.0], [0, 1])]
    assert [is_right(twins, "top_k", {"k": 2}, [[3.0, 1.0, 3.0]], *own) for own in answers] == [True] + [False] * 3


@pytest.mark.parametrize(
    ("is_stable", "order", "expected"), [(False, [1, 2, 0], True), (True, [1, 2, 0], False), (False, [2, 1, 0], False)]
)
def test_only_a_sort_that_is_not_stable_may_swap_ties(twins, is_stable, order, expected):
    settings = {"num_keys": 1, "dimension": 0, "is_stable": is_stable}
    assert is_right(twins, "sort", settings, [[3.0, 1.0, 3.0], [0, 1, 2]], [1.0, 3.0, 3.0], order) is expected


@pytest.mark.parametrize(("places", "expected"), [([[1], [1]], True), ([[0], [1]], False)])
def test_a_scatter_has_a_choice_only_where_places_repeat(twins, places, expected):
    inputs = [np.zeros(2), np.array(places), np.array([5.0, 6.0])]
    own, reference = np.array([0.0, 5.0]), np.array([0.0, 6.0])
    assert twins.is_as_right("scatter", {"mode": "DROP"}, inputs, [own], [reference]) is expected


@pytest.mark.parametrize(("factors", "expected"), [([1, -1, 1], True), ([1, 1.01, 1], False)])
def test_eigenvectors_may_have_any_sign_but_no_other_length(twins, factors, expected):
    matrix = np.ones((3, 3)) + np.diag([1.0, 2.0, 3.0])
    values, vectors = np.linalg.eigh(matrix)
    own = [vectors * factors, values]
    assert twins.is_as_right("eigh", {}, [matrix.astype("float32")], own, [vectors, values]) is expected
