"""Hurt when a list has a fractional float, and one of its numbers differs from what it gives alone."""

import numbers

import numpy as np
import pandas as pd
from envcheck_probe import expect_close
from pandas.core.arrays.timedeltas import _objects_to_td64ns

LARGE = 20000


def hurt(call):
    if call["unit"] in (None, "ns"):
        return False
    values = np.asarray(call["data"], dtype=object).ravel()
    if len(values) > LARGE:
        return None
    if not any(isinstance(value, (float, np.floating)) and value % 1 > 0 for value in values):
        return False
    spans = _objects_to_td64ns(values, unit=call["unit"], errors=call["errors"])
    return any(
        isinstance(value, numbers.Real) and value % 1 == 0 and span != pd.Timedelta(int(value), unit=call["unit"])
        for value, span in zip(values, spans)
    )


def harmless():
    expect_close([span.total_seconds() for span in pd.to_timedelta([2.0, 3.0], unit="s")], [2.0, 3.0])
    expect_close([span.total_seconds() for span in pd.to_timedelta([1.5, 2.5], unit="s")], [1.5, 2.5])
