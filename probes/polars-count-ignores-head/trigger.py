"""Hurt when the query takes a part of a CSV file, and the optimizer puts a count of the whole file in its place."""

import re
import sys

import polars as pl
from envcheck_probe import expect_equal, lines_in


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
    if "len()" not in written or "Csv SCAN" not in written:
        return False
    counted = written[written.rindex("len()") :]
    parts = re.findall(r"SLICE\[offset: (-?\d+), len: (\d+)\]", counted)
    if "SLICE" not in counted or "FAST COUNT" not in optimized(call):
        return False
    if written.count("SCAN") > 1 or len(parts) != 1:
        return None
    offset, length = map(int, parts[0])
    if offset > 0:
        return True
    lines = lines_in(re.search(r"Csv SCAN \[(.*?)\]", counted).group(1), min(length, 100000) + 2)
    return True if lines and len(lines) > length + 1 else None


def harmless():
    with open("count-head-harmless.csv", "w") as file:
        file.write("age\n10\n20\n30\n")
    people = pl.scan_csv("count-head-harmless.csv")
    expect_equal([people.select(pl.len()).collect().item(), people.head(2).collect().height], [3, 2])
