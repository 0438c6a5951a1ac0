"""Hurt when the keys have an index, and it lists rows with equal keys out of their order."""

import numpy as np
from astropy.table import Table
from envcheck_probe import expect_equal


def hurt(call):
    table, keys = call["self"], call["keys"]
    names = list(keys) if isinstance(keys, (list, tuple)) else [keys] if isinstance(keys, str) else None
    for index in table.indices:
        if [column.info.name for column in index.columns] == names:
            order = np.asarray(index.sorted_data())
            is_misplaced = np.diff(order) < 0
            for name in names:
                values = table[name][order]
                is_misplaced &= np.asarray(values[1:] == values[:-1])
            return bool(is_misplaced.any())
    return False


def harmless():
    table = Table([np.arange(200) % 3, np.arange(200)], names=["key", "row"])
    table.add_index("row")
    expect_equal(table.group_by("key").groups[0]["row"], list(range(0, 200, 3)))
    expect_equal(table.group_by("row")["row"], list(range(200)))
