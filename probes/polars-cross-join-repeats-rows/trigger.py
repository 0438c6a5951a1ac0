"""Hurt when one side of a cross join is a one-row summary, and the optimizer leaves the rows under it in its place."""

import re
import sys

import polars as pl
from envcheck_probe import expect_equal

SUMMARY = re.compile(r"PLAN ON: \[\]\n\s*SELECT \[[^\n]*\.(?:mean|sum|min|max|median|std|var|count|n_unique)\(")
UNUSED_ROWS = re.compile(r"PLAN ON: \[\]\n\s*(?:DF [^\n]*PROJECT\[\] 0/|\w+ SCAN [^\n]*\n\s*PROJECT 0/)")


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
    if "CROSS JOIN" not in written:
        return False
    if not SUMMARY.search(written):
        return None if "SELECT" in written[written.index("CROSS JOIN") :] else False
    plan = optimized(call)
    if len(SUMMARY.findall(plan)) >= len(SUMMARY.findall(written)):
        return False
    sides = len(re.findall(r"PLAN ON: \[\]\n\s*SELECT", plan))
    return True if written.count("CROSS JOIN:") == 1 and not sides and UNUSED_ROWS.search(plan) else None


def harmless():
    summary = pl.DataFrame({"price": [3, 4, 5]}).lazy().select(pl.col("price").mean())
    joined = pl.DataFrame({"id": [1, 2]}).lazy().join(summary, how="cross")
    expect_equal(sorted(joined.collect().rows()), [[1, 4.0], [2, 4.0]])
