"""Follow a missing value down a tree that learnt to send it left."""

from envcheck_probe import expect_equal, skip
from sklearn import tree


def probe():
    # type: () -> None
    features = [[float("nan")], [0.0], [1.0], [5.0], [6.0]]
    try:
        model = tree.DecisionTreeRegressor(max_depth=1, random_state=0).fit(features, [0, 0, 0, 1, 1])
    except ValueError:
        skip("this version's trees do not accept missing values")
    expect_equal(model.decision_path(features[:1]).indices, [0, 1])
