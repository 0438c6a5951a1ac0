"""Score a clustering of two bits against labels of one bit."""

import math

from envcheck_probe import expect_close
from sklearn.metrics import normalized_mutual_info_score


def probe():
    # type: () -> None
    score = normalized_mutual_info_score([0, 0, 1, 1], [0, 1, 2, 3])
    expect_close(float(score), 1 / math.sqrt(2.0))
