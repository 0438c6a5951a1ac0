"""Look for the zeros of the start, which multiplicative updates keep."""

import numpy as np
from envcheck_probe import expect, require
from sklearn.decomposition import NMF


def probe():
    # type: () -> None
    require(NMF(), "beta_loss")  # It came with the multiplicative solver.
    data = np.array([[4.0, 1.0, 1.0], [1.0, 4.0, 2.0], [2.0, 1.0, 5.0], [3.0, 3.0, 1.0]])
    weights = NMF(n_components=2, solver="mu", max_iter=5, random_state=0).fit_transform(data)
    expect((weights == 0).any(), "weights that stay at zero", "none")
