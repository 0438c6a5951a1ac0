"""Hurt when `any` or `all` is asked of a sliced column with nulls, and a fresh copy of it gives another result."""

import pyarrow as pa
from envcheck_probe import expect_equal

BATCH = 32768


def hurt(call):
    groups = call["args"][0]
    table = groups._table
    for item in call["args"][1] if len(call["args"]) > 1 else call["aggregations"]:
        if item[1] not in ("any", "all", "hash_any", "hash_all"):
            continue
        name = item[0] if isinstance(item[0], str) else item[0][0]
        column = table.column(name)
        if not column.null_count:
            continue
        # The engine slices a long column itself.
        if len(column) > BATCH:
            return None
        if not any(chunk.offset for chunk in column.chunks):
            continue
        fresh = table.set_column(table.column_names.index(name), name, pa.array(column.to_pylist(), column.type))
        found, expected = [source.group_by(groups.keys).aggregate([item]).to_pylist() for source in (table, fresh)]
        if sorted(map(repr, found)) != sorted(map(repr, expected)):
            return True
    return False


def harmless():
    table = pa.table({"key": [1, 1, 1], "flag": [False, None, False]})
    expect_equal(table.group_by("key").aggregate([("flag", "any")]).column("flag_any").to_pylist(), [False])
