"""What a folder knows of its date."""

import datetime
import json
from types import SimpleNamespace

import pytest

from envcheck.check.catalog.history import ShippedHistories
from envcheck.commands.revive.dating import dating_of
from envcheck.commands.revive.release_days import day_by_printed

DAYS = {("numpy", "1.19.5"): datetime.date(2021, 1, 5), ("pandas", "1.3.5"): datetime.date(2021, 12, 12)}
CALENDAR = SimpleNamespace(first_day=lambda *release: DAYS.get(release))


@pytest.mark.parametrize(
    "source, saved, day",
    [
        ("import pandas as table\ntable.__version__", "'1.3.5'", "2021-12-13"),
        ("print(pandas.__version__, numpy.__version__)", "1.3.5 1.19.5\n", "2021-12-13"),
        ("%watermark -p numpy", "CPython 3.8.5\n\nnumpy: 1.19.5\n", "2021-01-06"),
        ("print('numpy', seconds)", "numpy 1.19.5\n", "None"),
    ],
)
def test_a_printed_version_dates_a_notebook(tmp_path, source, saved, day):
    cell = {"cell_type": "code", "source": source, "outputs": [{"output_type": "stream", "text": saved}]}
    path = tmp_path / "a.ipynb"
    path.write_text(json.dumps({"cells": [cell]}))
    dating = dating_of(tmp_path, SimpleNamespace(imports={}), ShippedHistories(), path)
    assert str(day_by_printed(dating, CALENDAR).day) == day
