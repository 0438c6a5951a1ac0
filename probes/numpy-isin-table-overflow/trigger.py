"""Hurt when integers are looked up in a table, and the smallest of the test values does not fit a signed integer."""

import numpy as np
from envcheck_probe import expect_equal


def hurt(call):
    tests = np.asarray(call["ar2"] if "ar2" in call else call["test_elements"])
    if call["kind"] == "sort" or tests.dtype.kind != "u" or not tests.size:
        return False
    lowest = int(tests.min())
    if lowest <= np.iinfo(np.intp).max:
        return False
    values = np.asarray(call["ar1"] if "ar1" in call else call["element"])
    is_dense = int(tests.max()) - lowest <= 6 * (values.size + tests.size)
    return values.dtype.kind in "iub" and (is_dense or call["kind"] == "table")


def harmless():
    ids = np.array([5, 2**63 + 4, 2**63 + 5], dtype=np.uint64)
    expect_equal(np.isin(ids, ids[:2]), [True, True, False])
    expect_equal(np.isin(ids, ids[2:], kind="sort"), [False, False, True])
