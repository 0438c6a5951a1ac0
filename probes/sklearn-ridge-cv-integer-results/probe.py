"""Look at the stored leave-one-out errors of a fit to integer features."""

import numpy as np
from envcheck_probe import expect, skip
from sklearn import linear_model


def probe():
    # type: () -> None
    try:
        model = linear_model.RidgeCV(alphas=[1.0], store_cv_results=True)
    except TypeError:
        skip("this version has no store_cv_results")
    errors = model.fit(np.array([[1], [2], [4], [5]]), [0.1, 0.3, 0.2, 0.6]).cv_results_
    expect(errors.any(), "errors above 0", "only zeros")
