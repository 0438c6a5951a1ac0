"""Hurt when `ignore_index` is set, the frame is in order already, and its labels are not 0, 1, 2 and so on."""

import pandas as pd
from envcheck_probe import expect_equal

LARGE = 1000000


def hurt(call):
    data = call["self"]
    if not call["ignore_index"]:
        return False
    numbered = pd.RangeIndex(len(data._get_axis(call["axis"])))
    if data._get_axis(call["axis"]).equals(numbered):
        return False
    if call["key"] is not None or data.size > LARGE:
        return None
    options = {name: call[name] for name in ("by", "axis", "ascending", "kind", "na_position")}
    return not data.sort_values(ignore_index=True, **options)._get_axis(call["axis"]).equals(numbered)


def harmless():
    expect_equal(list(pd.DataFrame({"a": [2, 1]}, index=[5, 7]).sort_values("a", ignore_index=True).index), [0, 1])
    expect_equal(list(pd.DataFrame({"a": [1, 2]}).sort_values("a", ignore_index=True).index), [0, 1])
