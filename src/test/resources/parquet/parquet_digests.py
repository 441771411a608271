"""Prints pyarrow-digests.csv for a folder of Parquet files, as Digests.java computes them."""

import hashlib
import math
import struct
import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

NANOS = {"s": 10**9, "ms": 10**6, "us": 10**3, "ns": 1}
NAN_BITS = 0x7FF8000000000000


def joined(parts: list[pa.Scalar]) -> str:
    return "[" + ",".join(text(part) for part in parts) + "]"


def text(value: pa.Scalar) -> str:
    kind = value.type
    if not value.is_valid:
        return "null"
    if pa.types.is_struct(kind):
        return joined([value[i] for i in range(kind.num_fields)])
    if pa.types.is_nested(kind):
        return joined(list(value.values))
    if pa.types.is_timestamp(kind):
        return "%ds%d" % divmod(value.value * NANOS[kind.unit], 10**9)
    if pa.types.is_time(kind):
        return str(value.value * NANOS[kind.unit])
    if pa.types.is_date(kind):
        return str(value.value)
    plain = value.as_py()
    if pa.types.is_floating(kind):
        bits = struct.unpack("<q", struct.pack("<d", plain))[0]
        return str(NAN_BITS if math.isnan(plain) else bits)
    if pa.types.is_decimal(kind):
        return format(plain, "f")
    if isinstance(plain, bool):
        return str(plain).lower()
    return "0x" + plain.hex() if isinstance(plain, bytes) else str(plain)


def digest(table: pa.Table) -> str:
    lines = "".join(joined(list(row)) + "\n" for row in zip(*table.columns))
    return f"{table.num_rows} {hashlib.sha256(lines.encode()).hexdigest()[:16]}"


if __name__ == "__main__":
    print(f"# Rows and digest of each file, by parquet_digests.py with pyarrow {pa.__version__}")
    for path in sorted(Path(sys.argv[1]).glob("*.parquet")):
        # pyarrow wraps this file's years 9999 and 290000 around; its published values are tested.
        if path.stem != "int96_from_spark":
            print(f"{path.stem},{digest(pq.ParquetFile(path).read())}")
