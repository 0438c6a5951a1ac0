"""Hurt when the optimizer counts the lines of a file that does not end in a line break."""

import os
import re
import sys
import warnings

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
    if "len()" not in written or "Csv SCAN" not in written or "FAST COUNT" not in optimized(call):
        return False
    path = re.search(r"Csv SCAN \[(.*?)\]", written).group(1)
    if written.count("SCAN") > 1 or not os.path.isfile(path) or not path.lower().endswith((".csv", ".tsv", ".txt")):
        return None
    with open(path, "rb") as file:
        file.seek(max(os.path.getsize(path) - 1000, 0))
        end = file.read()
    if not end or end.endswith(b"\n"):
        return False
    # Lines may end in another character, and comments are counted by other code.
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        options = call["self"].serialize(format="json")
    return True if b"\n" in end and '"comment_prefix":null' in options else None


def harmless():
    for name, text in (("count-ended.csv", "age\n10\n20\n30\n"), ("count-open.csv", "age\n10\n20\n30")):
        with open(name, "w") as file:
            file.write(text)
    expect_equal(pl.scan_csv("count-ended.csv").select(pl.len()).collect().item(), 3)
    expect_equal(pl.scan_csv("count-open.csv").collect().height, 3)
