"""Hurt when the optimizer counts the lines of a file that is scanned with `skip_lines` or `skip_rows`."""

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
    if written.count("SCAN") > 1 or "DF [" in written:
        return None
    # The printed plan leaves out the reader's options.
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return bool(re.search(r'"skip_(lines|rows)":[1-9]', call["self"].serialize(format="json")))


def harmless():
    with open("count-skip-harmless.csv", "w") as file:
        file.write("survey\nof 2020\nage\n10\n20\n")
    expect_equal(pl.scan_csv("count-skip-harmless.csv", skip_lines=2).collect().height, 2)
    expect_equal(pl.scan_csv("count-skip-harmless.csv").select(pl.len()).collect().item(), 4)
