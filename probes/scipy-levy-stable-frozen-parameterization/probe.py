"""Draw from a frozen and an unfrozen distribution in S0, with one seed."""

from envcheck_probe import expect_close, require
from scipy import stats


def probe():
    # type: () -> None
    chosen = require(stats, "levy_stable.parameterization")
    stats.levy_stable.parameterization = "S0"
    try:
        frozen = stats.levy_stable(1.5, 0.5).rvs(random_state=0)
        direct = stats.levy_stable.rvs(1.5, 0.5, random_state=0)
    finally:
        stats.levy_stable.parameterization = chosen
    expect_close(float(frozen - direct), 0.0, absolute=1e-9, unit="apart")
