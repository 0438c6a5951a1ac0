"""Hurt when a class such as `\\w` gives another result on some row once it knows only ASCII."""

import re

import pandas as pd
from envcheck_probe import expect_equal
from pyarrow import compute

SAMPLE = 10000


def result(call, pattern, text):
    if "repl" in call:
        return pattern.sub(call["repl"], text, max(call["n"], 0))
    return bool(pattern.search(text)) if "na" in call else len(pattern.findall(text))


def hurt(call):
    array, pattern = call["self"], getattr(call["pat"], "pattern", call["pat"])
    if not call.get("regex", True) or call["flags"] or not re.search(r"\\[wWsSdDbB]", pattern):
        return False
    if not isinstance(array.dtype, pd.StringDtype) or array._has_unsupported_regex(call["pat"]):
        return False
    texts = array._pa_array.filter(compute.invert(compute.string_is_ascii(array._pa_array)))
    if len(texts) and not call.get("case", True):
        return None
    full, narrow = re.compile(pattern), re.compile(pattern, re.ASCII)
    if any(result(call, full, text) != result(call, narrow, text) for text in texts[:SAMPLE].to_pylist()):
        return True
    return None if len(texts) > SAMPLE else False


def harmless():
    expect_equal(pd.Series([u"cafe!"]).str.replace(r"\W", "", regex=True).tolist(), [u"cafe"])
    expect_equal(pd.Series([u"caf\xe9 1"]).str.replace(r"\s\d", "", regex=True).tolist(), [u"caf\xe9"])
