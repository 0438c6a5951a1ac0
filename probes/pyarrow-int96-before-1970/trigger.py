"""Hurt when a timestamp before 1970, other than a midnight, is written as INT96."""

import datetime

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from envcheck_probe import expect_equal


def hurt(call):
    is_int96 = call["use_deprecated_int96_timestamps"]
    if not (is_int96 or is_int96 is None and "spark" in (call["flavor"] or "")):
        return False
    answer = False
    for column in call["table"].columns:
        if pa.types.is_timestamp(column.type):
            counts = column.cast(pa.int64())
            day = 86400 * {"s": 1, "ms": 10 ** 3, "us": 10 ** 6, "ns": 10 ** 9}[column.type.unit]
            early = counts.filter(pc.less(counts, 0))
            if any(count % day for count in early[:10000].to_pylist()):
                return True
            answer = None if len(early) > 10000 else answer
        elif "timestamp" in str(column.type):
            answer = None
    return answer


def harmless():
    table = pa.table({"time": [datetime.datetime(1980, 1, 1, 12)]})
    pq.write_table(table, "recent.parquet", use_deprecated_int96_timestamps=True)
    expect_equal(pq.read_table("recent.parquet", coerce_int96_timestamp_unit="us").equals(table), True)
