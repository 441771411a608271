"""Writes files beside it, with pyarrow 25, fastparquet 2025.12, Polars 1.44 and DuckDB 1.5.

The other four are pyarrow's, with faults put in: legacy, overfull, shapes and twice.
"""

import io
from pathlib import Path

import duckdb
import fastparquet
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

HERE = Path(__file__).parent

duckdb.sql(
    f"""COPY (FROM (VALUES
      (1, TIME '00:00', TIMESTAMP '-infinity', DATE '-infinity'),
      (2, TIME '12:00', TIMESTAMP '2024-01-01', DATE '2024-01-01'),
      (3, TIME '24:00', TIMESTAMP 'infinity', DATE 'infinity')) v(k, t, ts, d)
    ) TO '{HERE}/duckdb_ends.parquet'"""
)
ends = duckdb.sql(f"FROM '{HERE}/duckdb_ends.parquet'").to_arrow_table()
with pa.ipc.new_file(HERE / "duckdb_ends_ipc.arrow", ends.schema) as file:
    file.write(ends)

hours = np.array([192, -2], "m8[h]")
fastparquet.write(
    str(HERE / "timedeltas.parquet"),
    pd.DataFrame({unit: hours.astype(f"m8[{unit}]") for unit in ("s", "us", "ns")}),
)

categories = pd.Categorical([5, 100, 7], categories=[5, 100, 7])
fastparquet.write(str(HERE / "categories.parquet"), pd.DataFrame({"x": categories}), stats=True)

wide = pl.DataFrame({"w": pl.Series([-1, 2**100], dtype=pl.Int128), "k": [1, 2]})
wide.write_parquet(HERE / "int128.parquet")
wide.write_ipc(HERE / "int128_ipc.arrow")

union = pa.UnionArray.from_sparse(pa.array([0, 0], pa.int8()), [pa.array([5, 6])])
old = pa.table({"w": union, "k": [1, 2]})
options = pa.ipc.IpcWriteOptions(metadata_version=pa.ipc.MetadataVersion.V4)
with pa.ipc.new_file(HERE / "old_union.arrow", old.schema, options=options) as file:
    file.write(old)

# No writer here has ALP, so BYTE_STREAM_SPLIT (9) is renumbered to it (10), in the page's header
# and in both of the footer's lists.
buffer = io.BytesIO()
floats = pa.table({"w": [1.5, 2.5], "k": [1, 2]})
pq.write_table(floats, buffer, use_dictionary=False, use_byte_stream_split=["w"], store_schema=False)
split = buffer.getvalue()
assert split.count(b"\x15\x12") == 2 and split.count(b"\x25\x06\x12") == 1
alp = split.replace(b"\x15\x12", b"\x15\x14").replace(b"\x25\x06\x12", b"\x25\x06\x14")
(HERE / "alp.parquet").write_bytes(alp)

# Its first pages have codes, and then the dictionary is full and the rest are plain.
texts = [f"w{i % 7}" if i < 5000 else "x" * 100 + str(i) for i in range(9000)]
pq.write_table(
    pa.table({"s": [text if i % 9 else None for i, text in enumerate(texts)]}),
    HERE / "fallback.parquet",
    compression="zstd",
    dictionary_pagesize_limit=4096,
    max_rows_per_page=1000,
)
