"""Hurt when a slice of a concatenation stands in another, and the optimizer merges the two and keeps no such slice."""

import re
import sys

import polars as pl
from envcheck_probe import expect_equal

NESTED = re.compile(r"PLAN \d+:\n\s*SLICE\[[^\n]*\n\s*UNION")


def is_inner_call():
    """Whether polars runs the query itself, unoptimized, for a method of a frame in memory."""
    frame = sys._getframe()
    while frame is not None and not frame.f_globals.get("__name__", "").startswith("polars.dataframe."):
        frame = frame.f_back
    return frame is not None


def optimized(call):
    pushdowns = ["predicate_pushdown", "projection_pushdown", "slice_pushdown"]
    options = {name: call[name] for name in (["optimizations"] if "optimizations" in call else pushdowns)}
    return call["self"].explain(optimized=not call.get("no_optimization"), **options)


def hurt(call):
    if is_inner_call():
        return False
    written = call["self"].explain(optimized=False)
    if written.count("END UNION") < 2 or "SLICE" not in written:
        return False
    plan = optimized(call)
    if plan.count("END UNION") + plan.count("END SLICED UNION") >= written.count("END UNION"):
        return False
    return True if NESTED.search(written) and "SLICED UNION" not in plan and not NESTED.search(plan) else None


def harmless():
    first, second, third = [pl.DataFrame({"n": [start, start + 1]}).lazy() for start in (10, 20, 30)]
    expect_equal(pl.concat([pl.concat([first, second]), third]).collect().height, 6)
    expect_equal(pl.concat([first.head(1), third]).collect()["n"].to_list(), [10, 30, 31])
