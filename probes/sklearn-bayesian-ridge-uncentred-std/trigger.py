"""Hurt when centring the features would change a predicted standard deviation by more than 1%."""

import numpy as np
from envcheck_probe import expect_close
from sklearn import linear_model

MOST_WORK = 10000000


def hurt(call):
    model = call["self"]
    if not call.get("return_std") or not model.fit_intercept:
        return False
    features = np.asarray(call["X"], dtype=float)
    if getattr(model, "normalize", False) is True or features.size * len(model.sigma_) > MOST_WORK:
        return None
    kept = model.lambda_ < model.threshold_lambda if hasattr(model, "threshold_lambda") else slice(None)
    found, right = (deviation(model, rows[:, kept]) for rows in (features, features - model.X_offset_))
    error = abs(found / right - 1).max()
    if error < 1e-6:
        return False
    return True if error > 0.01 else None


def deviation(model, rows):
    return np.sqrt((np.dot(rows, model.sigma_) * rows).sum(axis=1) + 1.0 / model.alpha_)


def harmless():
    targets = np.arange(8.0) + [1, -1, -1, 1, 1, -1, -1, 1]
    model = linear_model.BayesianRidge().fit(np.arange(-3.5, 4.0).reshape(-1, 1), targets)
    expect_close(model.predict([[0.0]], return_std=True)[1], [1.0], rel=0.5)
    model = linear_model.BayesianRidge().fit(np.arange(1000.0, 1008.0).reshape(-1, 1), targets)
    expect_close(model.predict([[1003.5]]), [3.5])
