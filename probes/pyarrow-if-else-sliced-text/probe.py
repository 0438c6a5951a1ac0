"""Choose between a null and the tail of an array of words."""

import pyarrow as pa
from envcheck_probe import expect_equal, require, skip

try:
    import pyarrow.compute as pc
except ImportError:
    pc = None


def probe():
    # type: () -> None
    if_else = require(pc, "if_else")
    words = pa.array([b"a", b"bb", b"ccc", b"dddd"]).slice(1)
    try:
        chosen = if_else(pa.array([True, False, False]), pa.scalar(None, pa.binary()), words)
    except NotImplementedError:
        skip("this version cannot choose between texts")
    expect_equal(chosen.to_pylist(), [None, b"ccc", b"dddd"])
