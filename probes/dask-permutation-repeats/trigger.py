"""Hurt when a generator is asked again from the state that it was last asked from."""

import numbers

import dask.array as da
from envcheck_probe import expect_equal

REQUESTS = {}


def hurt(call):
    size = call["x"] if isinstance(call["x"], numbers.Integral) else len(call["x"])
    generator = call["self"]
    request = (id(generator), repr(generator._bit_generator.state), size)
    earlier = REQUESTS.get(request)
    if len(REQUESTS) < 1000:
        REQUESTS[request] = generator  # Kept alive, so that no later generator gets its id.
    elif earlier is None:
        return None
    return earlier is not None and size > 1


def harmless():
    order = da.random.default_rng(1).permutation(5).compute(scheduler="sync")
    expect_equal(sorted(order.tolist()), [0, 1, 2, 3, 4])
