"""Hurt when a feature that is binned has no observed value with a weight."""

import numpy as np
from envcheck_probe import expect_close
from sklearn import ensemble


def hurt(call):
    is_observed = ~np.isnan(call["col_data"])
    if call.get("sample_weight") is not None:
        is_observed &= call["sample_weight"] != 0
    return not is_observed.any()


def harmless():
    model = ensemble.HistGradientBoostingRegressor(max_iter=1).fit([[0.0, np.nan], [1.0, 5.0]], [1.0, 3.0])
    expect_close(model.predict([[0.0, 5.0]]), [2.0])
