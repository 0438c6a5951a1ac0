"""Train a tree on labels that follow whether the feature is missing."""

from envcheck_probe import expect_equal, skip
from sklearn import tree


def probe():
    # type: () -> None
    features = [[1.0], [1.0], [float("nan")], [float("nan")]]
    try:
        model = tree.DecisionTreeClassifier().fit(features, [0, 0, 1, 1])
    except ValueError:
        skip("this version's trees do not accept missing values")
    expect_equal(model.predict(features), [0, 0, 1, 1])
