"""Take the first row of the modes of a table."""

from envcheck_probe import expect_equal
from scipy import stats


def probe():
    # type: () -> None
    expect_equal(stats.mode([[1, 5], [1, 5], [2, 6]])[0][0], [1, 5])
