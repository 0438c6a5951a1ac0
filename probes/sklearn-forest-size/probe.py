"""Count the trees of a default forest."""

from envcheck_probe import expect_equal
from sklearn.ensemble import RandomForestClassifier


def probe():
    # type: () -> None
    forest = RandomForestClassifier(random_state=0).fit([[0.0], [1.0]], [0, 1])
    expect_equal(len(forest.estimators_), 10, "trees")
