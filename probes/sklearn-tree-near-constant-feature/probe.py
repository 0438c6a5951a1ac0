"""Count the nodes of a tree whose only feature varies by less than the margin."""

from envcheck_probe import expect_equal
from sklearn import tree


def probe():
    # type: () -> None
    model = tree.DecisionTreeClassifier().fit([[0.0], [1e-8], [2e-8], [3e-8]], [0, 0, 1, 1])
    expect_equal(model.tree_.node_count, 1, "nodes")
