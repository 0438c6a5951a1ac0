"""Hurt when one of several keys has nulls, and a trial returns some key twice. That depends on the CPU."""

import pyarrow as pa
from envcheck_probe import expect_equal

LARGE = 100000


def hurt(call):
    groups = call["args"][0]
    table, keys = groups._table, groups.keys
    if len(keys) < 2 or not any(table.column(key).null_count for key in keys):
        return False
    if table.num_rows > LARGE:
        return None
    found = table.group_by(keys, use_threads=groups._use_threads).aggregate([])
    rows = list(zip(*[column.to_pylist() for column in found.columns]))
    return len(set(rows)) < len(rows)


def harmless():
    table = pa.table({"shop": pa.array([0] * 100, pa.uint8()), "day": [3] * 100, "sales": [1] * 100})
    expect_equal(table.group_by(["shop", "day"]).aggregate([("sales", "sum")]).num_rows, 1)
