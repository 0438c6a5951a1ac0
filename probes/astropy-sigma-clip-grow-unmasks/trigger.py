"""Hurt when the mask hides finite values, and clipping gives another result once they are NaN."""

import copy
import warnings

import numpy as np
from astropy import stats
from envcheck_probe import expect_close

LARGE = 200000


def hurt(call):
    data = call["data"]
    if not np.ma.is_masked(data) or not np.isfinite(np.asarray(data)[np.ma.getmaskarray(data)]).any():
        return False
    if data.size > LARGE:
        return None
    clipper = copy.copy(call["self"])
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        found, expected = [
            np.ma.getmaskarray(clipper._sigmaclip_withaxis(values, call["axis"], call["masked"]))
            if call["masked"]
            else np.isnan(clipper._sigmaclip_withaxis(values, call["axis"], False))
            for values in (data, data.astype(float).filled(np.nan))
        ]
    return True if (found != expected).any() else None if call["return_bounds"] else False


def harmless():
    expect_close(stats.sigma_clipped_stats(np.ma.array([1.0, 2.0, 3.0], mask=False), grow=1)[0], 2.0)
