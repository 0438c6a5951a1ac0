"""Hurt when stripping the given characters from the right should leave only the first character of a string."""

import numpy as np
from envcheck_probe import expect_equal

MOST_STRINGS = 100000


def hurt(call):
    if call["chars"] is None:
        return False
    texts, chars = np.broadcast_arrays(np.asarray(call["a"]), np.asarray(call["chars"]))
    if texts.dtype.kind not in "SU":
        return None
    pairs = zip(texts.flat[:MOST_STRINGS].tolist(), chars.flat[:MOST_STRINGS].tolist())
    if any(len(text) > len(text.rstrip(unwanted)) == 1 for text, unwanted in pairs):
        return True
    return None if texts.size > MOST_STRINGS else False


def harmless():
    expect_equal(np.char.rstrip(np.array(["120", "3400", "00"]), "0"), ["12", "34", ""])
    expect_equal(np.char.strip(np.array(["5  "])), ["5"])
