"""Write noon of a day in 1960 as INT96, and read it in microseconds."""

import datetime

import pyarrow as pa
import pyarrow.parquet as pq
from envcheck_probe import expect_equal, skip


def probe():
    # type: () -> None
    noon = datetime.datetime(1960, 1, 1, 12)
    table = pa.Table.from_arrays([pa.array([noon], pa.timestamp("us"))], ["time"])
    pq.write_table(table, "int96.parquet", use_deprecated_int96_timestamps=True)
    try:
        read = pq.ParquetFile("int96.parquet", coerce_int96_timestamp_unit="us").read()
    except TypeError:
        skip("this version reads INT96 in nanoseconds only")
    expect_equal(str(read.column(0).to_pylist()[0]), str(noon))
