"""Writes the Parquet files beside it, which DuckDB cannot write. Needs pyarrow."""

from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq


def write(name, names, *columns):
    table = pa.table(list(columns), names=names)
    pq.write_table(
        table,
        name + ".parquet",
        use_deprecated_int96_timestamps=True,
        store_schema=False,
    )


def timestamp(count, unit):
    return pa.array([count], pa.timestamp(unit))


write("repeated-names", ["v", "v", "V"], [1], [2], [3])
write("decimal-50", ["v"], pa.array([Decimal("1" * 48 + ".25")], pa.decimal256(50, 2)))
write(
    "int96-nanoseconds",
    ["fine", "coarse"],
    timestamp(1700000000123456789, "ns"),
    timestamp(1700000000, "s"),
)
write("int96-year-9999", ["v"], timestamp(253402214400, "s"))
write("int96-year-290000", ["v"], timestamp(9089380393200, "s"))
