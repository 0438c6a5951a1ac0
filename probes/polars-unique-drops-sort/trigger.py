"""Hurt when a `unique` that keeps the first or last row follows a sort, and the optimizer removes that sort."""

import re
import sys

import polars as pl
from envcheck_probe import expect_equal

KEEPS = r"UNIQUE\[[^\n]*keep_strategy: (?:First|Last)\] BY Some[^\n]*\n"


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
    unique = re.search(KEEPS, written)
    if not unique or "SORT BY" not in written[unique.end() :]:
        return False
    plan = optimized(call)
    if plan.count("SORT BY") >= written.count("SORT BY"):
        return False
    is_direct = re.search(KEEPS + r"\s*SORT BY", written)
    return True if is_direct and "SORT BY" not in plan[plan.find("UNIQUE") :] else None


def harmless():
    orders = pl.DataFrame({"customer": [1, 1, 1], "day": [20, 5, 11]})
    expect_equal(orders.sort("day").lazy().unique(subset="customer", keep="first").collect()["day"].to_list(), [5])
