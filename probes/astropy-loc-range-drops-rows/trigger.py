"""Hurt when a range leaves out some of the rows that hold its upper bound."""

from astropy.table import Table
from envcheck_probe import expect_equal


def hurt(call):
    index, lower, upper = call["self"], call["lower"], call["upper"]
    if upper is None or type(upper[0]).__name__ == "MaxValue" or not call["bounds"][1]:
        return False
    last = index.find(upper)
    if len(last) < 2 or (lower is not None and lower > upper):
        return False
    return not set(last) <= set(index.range(lower, upper, call["bounds"]))


def harmless():
    table = Table({"night": [1, 2, 2, 2, 3]})
    table.add_index("night")
    expect_equal([len(table.loc[1:3]), len(table.loc[2:])], [5, 4])
