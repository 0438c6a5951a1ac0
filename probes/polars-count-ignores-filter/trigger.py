"""Hurt when the query has a filter, and the optimizer puts a count of the whole file in its place."""

import sys

import polars as pl
from envcheck_probe import expect_equal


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
    if "len()" not in written or "Csv SCAN" not in written or "FILTER" not in written:
        return False
    plan = optimized(call)
    return (True if written.count("SCAN") == 1 and "FILTER" not in plan else None) if "FAST COUNT" in plan else False


def harmless():
    with open("count-filter-harmless.csv", "w") as file:
        file.write("age\n10\n20\n30\n")
    people = pl.scan_csv("count-filter-harmless.csv")
    expect_equal(people.select(pl.len()).collect().item(), 3)
    expect_equal(people.filter(pl.col("age") > 18).collect().height, 2)
