"""Hurt when a character outside ASCII stands between the start of the search and the match."""

import pandas as pd
from envcheck_probe import expect_equal
from pyarrow import compute

SAMPLE = 10000


def hurt(call):
    texts = call["self"]._pa_array
    texts = texts.filter(compute.invert(compute.string_is_ascii(texts)))
    is_whole = not call["start"] and call["end"] is None
    for text in texts[:SAMPLE].to_pylist() if call["sub"] or is_whole else ():
        part = text[call["start"] : call["end"]]
        if not part[: max(part.find(call["sub"]), 0)].isascii():
            return True
    return None if len(texts) > SAMPLE else False


def harmless():
    expect_equal(pd.Series([u"ab-", u"-\xf1", u"\xfc"]).str.find(u"-").tolist(), [2, 0, -1])
