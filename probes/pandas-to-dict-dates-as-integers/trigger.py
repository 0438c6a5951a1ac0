"""Hurt when lists are asked of a frame with dates or spans in nanoseconds and without a time zone."""

import datetime

import pandas as pd
from envcheck_probe import expect_equal


def hurt(call):
    frame = call["self"]
    if call["orient"].lower() != "list":
        return False
    places = [place for place, dtype in enumerate(frame.dtypes) if str(dtype) in ("datetime64[ns]", "timedelta64[ns]")]
    return bool(places) and bool(frame.iloc[:, places].notna().to_numpy().any())


def harmless():
    day = datetime.datetime(2020, 1, 1)
    expect_equal(pd.DataFrame({"day": [day]}).to_dict("records")[0]["day"], day)
    expect_equal(pd.DataFrame({"n": [1]}).to_dict("list")["n"], [1])
