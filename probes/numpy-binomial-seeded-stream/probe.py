"""Add up ten thousand seeded binomial draws."""

import numpy as np
from envcheck_probe import expect_equal, require


def probe():
    # type: () -> None
    generator = require(np, "random.default_rng")(0)
    expect_equal(int(generator.binomial(200, 0.5, 10000).sum()), 999739, "successes")
