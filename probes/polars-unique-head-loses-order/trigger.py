"""Hurt when a slice is taken of a `unique` that keeps its order, and the optimizer lets it drop that order."""

import re
import sys

import polars as pl
from envcheck_probe import expect_equal

ORDERED = "UNIQUE[maintain_order: true"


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
    if "SLICE" not in written or ORDERED not in written[written.index("SLICE") :]:
        return False
    plan = optimized(call)
    if plan.count(ORDERED) >= written.count(ORDERED):
        return False
    is_direct = re.search(r"SLICE\[[^\n]*\n\s*" + re.escape(ORDERED + ", keep_strategy: Any"), written)
    # A query that only counts gets the same answer from any rows.
    return True if is_direct and ORDERED not in plan and "len()" not in written else None


def harmless():
    frame = pl.DataFrame({"n": list(range(40))}).lazy()
    top = frame.sort("n", descending=True).unique(maintain_order=True).head(3)
    expect_equal(top.collect()["n"].to_list(), [39, 38, 37])
