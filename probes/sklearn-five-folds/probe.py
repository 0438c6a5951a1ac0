"""Count the scores from a default cross-validation."""

from envcheck_probe import expect_equal
from sklearn.dummy import DummyRegressor
from sklearn.model_selection import cross_val_score


def probe():
    # type: () -> None
    targets = [float(row) for row in range(15)]
    scores = cross_val_score(DummyRegressor(), [[value] for value in targets], targets)
    expect_equal(len(scores), 3, "folds")
