"""Hurt when there are more than two variables, and the first or the second is constant."""

import numpy as np
from envcheck_probe import expect_close
from scipy import stats


def hurt(call):
    if call["axis"] is None:
        return False
    variables = []
    for table in (call["a"], call["b"]):
        if table is not None:
            table = np.asarray(table)
            variables.extend(np.atleast_2d(table.T if call["axis"] == 0 else table))
    if len(variables) < 3 or len(variables[0]) < 2:
        return False
    return any((values == values[0]).all() for values in variables[:2])


def harmless():
    table = np.array([[1.0, 9.0, 1.0], [2.0, 5.0, 3.0], [3.0, 4.0, 2.0], [4.0, 0.0, 4.0]])
    expect_close(stats.spearmanr(table)[0][0], [1.0, -1.0, 0.8])
    expect_close(stats.spearmanr(table[:, 0], table[:, 1])[0], -1.0)
