"""Hurt when a pattern starts with `^`, and a later alternative is found in a row that does not start with a match."""

import pandas as pd
from envcheck_probe import expect_equal
from pyarrow import compute

SAMPLE = 100000


def hurt(call):
    array, texts = call["self"], call["self"]._pa_array
    pattern = getattr(call["pat"], "pattern", call["pat"])
    if not pattern.startswith("^") or "|" not in pattern or call["flags"]:
        return False
    if array._is_re_pattern_with_flags(call["pat"]) or array._has_unsupported_regex(call["pat"]):
        return False
    found, expected = [
        compute.match_substring_regex(texts[:SAMPLE], form, ignore_case=not call["case"])
        for form in (pattern, "^(%s)" % pattern)
    ]
    return True if not found.equals(expected) else None if len(texts) > SAMPLE else False


def harmless():
    expect_equal(pd.Series(["xb", "b"]).str.match("a|b").tolist(), [False, True])
    expect_equal(pd.Series(["xb", "b"]).str.match("^(a|b)").tolist(), [False, True])
