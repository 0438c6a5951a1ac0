"""Draw two permutations of twenty numbers from one generator."""

import dask.array as da
from envcheck_probe import expect, require


def probe():
    # type: () -> None
    generator = require(da, "random.default_rng")(0)
    first, second = [generator.permutation(20).compute(scheduler="sync").tolist() for _ in range(2)]
    expect(first != second, "two different orders", "the same order twice")
