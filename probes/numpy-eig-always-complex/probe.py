"""Look at the type of the eigenvalues of a symmetric matrix."""

import numpy as np
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    values = np.linalg.eig(np.array([[2.0, 1.0], [1.0, 2.0]]))[0]
    expect_equal(values.dtype.name, "float64")
