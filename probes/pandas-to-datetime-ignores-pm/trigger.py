"""Hurt when the inferred format has both a 24-hour clock and AM or PM, and some time is not the same on both clocks."""

import re
import warnings

import pandas as pd
from envcheck_probe import expect_equal
from pandas._libs.tslibs.parsing import guess_datetime_format

SAMPLE = 100000
TIME = re.compile(r"(\d\d?)(?::\d\d?){0,2}(?:\.\d+)?\s*([AP])M\b", re.IGNORECASE)


def hurt(call):
    values = call["arr"]
    first = next((value for value in values if not pd.isna(value) and value not in ("", "NaT", "nan")), None)
    if not isinstance(first, str) or not TIME.search(first):
        return False
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        form = guess_datetime_format(first, dayfirst=call["dayfirst"]) or ""
    if "%H" not in form or "%p" not in form:
        return False
    for value in values[:SAMPLE]:
        time = isinstance(value, str) and TIME.search(value)
        if time and (int(time.group(1)) < 12 if time.group(2) in "Pp" else int(time.group(1)) == 12):
            return True
    return None if len(values) > SAMPLE else False


def harmless():
    expect_equal(pd.to_datetime(["01/02/2020 09:00:00 AM", "01/02/2020 12:00:00 PM"]).hour, [9, 12])
    expect_equal(pd.to_datetime(["01/02/2020 09:00:00", "01/02/2020 21:00:00"]).hour, [9, 21])
