"""Count the trials that RANSAC makes when its first model fits few of the points."""

import numpy as np
from envcheck_probe import expect
from skimage import measure


class Model(object):
    """A model that fits only the first of the points, whatever it is given."""

    trials = 0
    params = 0

    @classmethod
    def from_estimate(cls, data):
        model = cls()
        model.estimate(data)
        return model

    def estimate(self, data):
        Model.trials += 1
        return True

    def residuals(self, data):
        return data[:, 0].astype(float)


def probe():
    # type: () -> None
    Model.trials = 0
    measure.ransac(np.arange(1000).reshape(-1, 1), Model, 8, 0.5, max_trials=20)
    expect(Model.trials >= 20, "20 trials", "%d" % Model.trials)
