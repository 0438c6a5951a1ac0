"""Count the cells of a mesh whose coordinates are as long as its data."""

import numpy as np
from envcheck_probe import expect_equal
from matplotlib.figure import Figure


def probe():
    # type: () -> None
    mesh = Figure().add_subplot(111).pcolormesh(np.arange(3.0), np.arange(3.0), np.ones((3, 3)))
    expect_equal(mesh.get_array().size, 4, "cells")
