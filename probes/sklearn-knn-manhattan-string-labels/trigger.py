"""Hurt when the fast path of the brute-force search is taken, and the labels cannot be read as integers."""

import numpy as np
from envcheck_probe import expect_equal
from sklearn import neighbors


def hurt(call):
    model, module = call["self"], neighbors._classification
    if model.weights != "uniform" or model._fit_method != "brute" or model.outputs_2d_:
        return False
    metric = module._adjusted_metric(model.metric, model.metric_params, model.p)[0]
    if not module.ArgKminClassMode.is_usable_for(call["X"], model._fit_X, metric):
        return False
    try:
        np.array(model.classes_, dtype=np.intp)
    except ValueError:
        return True
    return False


def harmless():
    for algorithm, labels in (("brute", [0, 1]), ("kd_tree", ["far", "near"])):
        model = neighbors.KNeighborsClassifier(n_neighbors=1, algorithm=algorithm, p=1)
        expect_equal(model.fit(np.array([[0.0], [5.0]]), labels).predict_proba(np.array([[4.0]])), [[0.0, 1.0]])
