"""Centre the values of two interleaved groups with apply."""

import pandas as pd
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    frame = pd.DataFrame({"site": [1, 2, 1, 2], "mass": [1.0, 10.0, 3.0, 30.0]})
    centred = frame.groupby("site")["mass"].apply(lambda mass: mass - mass.mean())
    expect_equal(centred.tolist(), [-1.0, -10.0, 1.0, 10.0])
