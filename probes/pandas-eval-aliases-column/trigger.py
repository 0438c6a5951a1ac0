"""Hurt when a column is written in place while another column of the frame lies in the same memory.

The assignment itself is harmless until then. Not every write is seen, so only one that computes new values is cleared.
"""

import re

import numpy as np
import pandas as pd
from envcheck_probe import expect_equal

ASSIGNMENT = re.compile(r"(?<![<>=!])=(?!=)(.*)")
COMPUTES = re.compile(r"[\w`)]\s*[-+*/%<>&|]")


def hurt(call):
    if "expr" in call:
        sources = ASSIGNMENT.findall(call["expr"]) if isinstance(call["expr"], str) else []
        return False if all(COMPUTES.search(re.sub("`[^`]*`", "name", text)) for text in sources) else None
    manager, place = call["self"], call["loc"]
    written = manager.blocks[manager.blknos[place]]
    if not isinstance(written.values, np.ndarray) or not manager._has_no_reference(place):
        return False
    # A whole column is mostly replaced, and not written in place.
    if isinstance(call["idx"], slice) and call["idx"] == slice(None) and not call["inplace_only"]:
        return False
    column = written.values[manager.blklocs[place]]
    others = [block.values for block in manager.blocks if block is not written and block.dtype == written.dtype]
    return any(np.shares_memory(column, values) for values in others)


def harmless():
    frame = pd.DataFrame({"a": [1, 2]}).eval("b = a + 0", engine="python")
    frame.iloc[0, 1] = 9
    expect_equal(frame["a"].tolist(), [1, 2])
