"""Hurt when the zone is one of dateutil's that pandas cannot read."""

import datetime

import pandas as pd
from envcheck_probe import expect_equal


def hurt(call):
    zone = call["tz"] if call["tz"] is not None else call["self"].tz
    if not (zone.startswith("dateutil/") if isinstance(zone, str) else type(zone).__module__.startswith("dateutil")):
        return False
    try:
        pd.DatetimeIndex(["2020-07-01 12:00"]).tz_localize(zone)
    except AttributeError:
        return True
    return False


def harmless():
    noon = pd.DatetimeIndex(["2020-07-01 12:00"]).tz_localize(datetime.timezone(datetime.timedelta(hours=2)))
    expect_equal(noon.tz_convert("UTC")[0].hour, 10)
