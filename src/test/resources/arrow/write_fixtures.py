"""Writes the Arrow files beside it with pyarrow. ArrowTest states their values."""

import datetime as dt
import uuid
from decimal import Decimal
from pathlib import Path
from typing import Any

import pyarrow as pa

LONG = "a string too long to sit in its view"


def column(kind: pa.DataType, first: Any, last: Any) -> pa.Array:
    return pa.array([first, None, last], kind)


def every_type() -> pa.Table:
    noon = dt.datetime(2024, 3, 4, 12, 0, 1)
    before = dt.datetime(1969, 12, 31, 23, 59, 59)
    codes = column(pa.uint8(), 1, 0)
    columns = {
        "nothing": pa.nulls(3),
        "bool": column(pa.bool_(), True, False),
        "float16": column(pa.float32(), 1.5, -0.25).cast(pa.float16()),
        "float32": column(pa.float32(), 1.5, float("nan")),
        "float64": column(pa.float64(), 0.1, float("-inf")),
        "date32": column(pa.date32(), noon.date(), before.date()),
        "date64": column(pa.date64(), noon.date(), before.date()),
        "zoned": column(pa.timestamp("ms", "Asia/Tokyo"), 1, -1),
        "calendar": column(pa.month_day_nano_interval(), (1, 2, 3), (-1, 0, 0)),
        "fixed_binary": column(pa.binary(2), b"ab", b"\xff\x00"),
        "uuid": column(pa.uuid(), uuid.UUID(int=1).bytes, b"\xff" * 16),
        "fixed_list": column(pa.list_(pa.int32(), 2), [1, None], [3, 4]),
        "struct": pa.array([{"a": 1, "b": ["x"]}, None, {"a": None, "b": None}]),
        "map": column(pa.map_(pa.string(), pa.int64()), [("k", 1), ("l", None)], []),
        "word_codes": pa.DictionaryArray.from_arrays(codes, ["x", "y"]),
        "number_codes": pa.DictionaryArray.from_arrays(codes, [None, 7]),
        "coded_list": column(pa.list_(pa.dictionary(pa.int8(), pa.string())), ["p", "q"], ["p"]),
        "runs": pa.RunEndEncodedArray.from_arrays([2, 3], ["r", None]),
    }
    for bits in (8, 16, 32, 64):
        top = 2 ** (bits - 1)
        columns[f"int{bits}"] = column(getattr(pa, f"int{bits}")(), -top, top - 1)
        columns[f"uint{bits}"] = column(getattr(pa, f"uint{bits}")(), 0, 2 * top - 1)
    for bits, digits in ((32, 9), (64, 18), (128, 9), (128, 38), (256, 38)):
        kind = getattr(pa, f"decimal{bits}")(digits, 2)
        columns[f"decimal{bits}_{digits}"] = column(kind, Decimal("1.25"), Decimal("-9999999.99"))
    for unit in ("s", "ms", "us", "ns"):
        time = pa.time32(unit) if unit in ("s", "ms") else pa.time64(unit)
        columns[f"time_{unit}"] = column(time, noon.time(), before.time())
        columns[f"timestamp_{unit}"] = column(pa.timestamp(unit), noon, before)
        columns[f"duration_{unit}"] = column(pa.duration(unit), dt.timedelta(seconds=90), dt.timedelta(seconds=-1))
    for name in ("string", "large_string", "string_view"):
        columns[f"text_{name}"] = column(getattr(pa, name)(), "Ægir", LONG)
    for name in ("binary", "large_binary", "binary_view"):
        columns[f"bytes_{name}"] = column(getattr(pa, name)(), b"\xff", b"")
    for name in ("list_", "large_list", "list_view", "large_list_view"):
        columns[f"lists_{name}"] = column(getattr(pa, name)(pa.int64()), [1, None], [])
    return pa.table(columns)


def write(name: str, batches: list[pa.RecordBatch], **options: Any) -> None:
    writer = pa.ipc.new_stream if name.endswith(".arrows") else pa.ipc.new_file
    path = str(Path(__file__).with_name(name))
    with writer(path, batches[0].schema, options=pa.ipc.IpcWriteOptions(**options)) as out:
        for batch in batches:
            out.write_batch(batch)


def words(entries: list[str], codes: list[int]) -> pa.RecordBatch:
    return pa.record_batch({"word": pa.DictionaryArray.from_arrays(codes, entries)})


def main() -> None:
    batches = every_type().to_batches()
    write("plain.arrow", batches)
    write("lz4.arrow", batches, compression="lz4")
    write("zstd.arrows", batches, compression="zstd")
    changing = [words(["a"], [0]), words(["a", "b"], [1, 0]), words(["c"], [0])]
    write("dictionaries.arrows", changing, emit_dictionary_deltas=True)
    write("legacy.arrows", changing, use_legacy_format=True)
    rows = range(20_000)
    cycle = {"n": [None if i % 7 == 0 else i % 10 for i in rows], "odd": [i % 2 == 1 for i in rows]}
    write("linked_lz4.arrow", [pa.record_batch(cycle)], compression="lz4")
    union = pa.UnionArray.from_sparse(pa.array([0], pa.int8()), [pa.array([1]), pa.array(["x"])])
    write("union.arrow", [pa.record_batch({"either": union, "id": [5]})])


if __name__ == "__main__":
    main()
