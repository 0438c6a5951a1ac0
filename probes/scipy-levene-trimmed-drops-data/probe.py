"""Test two samples of which one has an outlier, around their trimmed means."""

from envcheck_probe import expect_close
from scipy import stats


def probe():
    # type: () -> None
    statistic = stats.levene([1.0, 2, 3, 4, 50], [0.0, 3, 4, 5, 9], center="trimmed", proportiontocut=0.2)[0]
    # The distances from the trimmed means are 2, 1, 0, 1, 47 and 4, 1, 0, 1, 5. This is their F ratio.
    expect_close(float(statistic), 160.0 / ((1694.8 + 18.8) / 8))
