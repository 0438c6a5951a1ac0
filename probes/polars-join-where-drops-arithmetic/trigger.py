"""Hurt when a comparison computes on columns of the right side, and the planned join compares them as they are."""

import re
import sys

import polars as pl
from envcheck_probe import expect_equal


def is_inner_call():
    """Whether polars runs the join itself, unoptimized, for frames in memory."""
    frame = sys._getframe()
    while frame is not None and not frame.f_globals.get("__name__", "").startswith("polars.dataframe."):
        frame = frame.f_back
    return frame is not None


def hurt(call):
    if is_inner_call():
        return False
    left, predicates = call["self"], []
    for item in call["predicates"]:
        if not isinstance(item, (pl.Expr, list, tuple)):
            return None
        predicates += [item] if isinstance(item, pl.Expr) else item
    names, computed = set(left.collect_schema()), 0
    while predicates:
        predicate = predicates.pop()
        sides = predicate.meta.pop()
        if len(sides) != 2:
            continue
        if predicate.meta.eq(sides[1] & sides[0]):
            predicates += sides
        elif all(side.meta.root_names() for side in sides):
            on_right = [side for side in sides if names.isdisjoint(side.meta.root_names())]
            computed += len(on_right) == 1 and not on_right[0].meta.is_column()
    if not computed:
        return False
    plan = left.join_where(call["other"], *call["predicates"], suffix=call["suffix"]).explain()
    keys = re.findall(r"^\s*RIGHT PLAN ON: \[(.*)\]$", plan, re.MULTILINE)
    if len(keys) != 1 or "FILTER" in plan[: plan.index("RIGHT PLAN ON")]:
        return None
    return True if re.match(r'(col\("[^"]*"\)(, )?)+$', keys[0]) else None


def harmless():
    today, before = pl.DataFrame({"day": [10, 11]}).lazy(), pl.DataFrame({"day": [10]}).lazy()
    pairs = today.join_where(before, pl.col("day") - 1 == pl.col("day_right")).collect()
    expect_equal(pairs["day"].to_list(), [11])
