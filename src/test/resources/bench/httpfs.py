"""DuckDB over a bucket. Each line of input is a query for one integer. Each line of output is that
integer, the elapsed milliseconds and those of processor time."""

import sys
import time
from pathlib import Path

import duckdb

endpoint, access_key, secret_key, caches = sys.argv[1:]
extension = next(Path(sys.prefix).glob("duckdb/extensions/*/*/httpfs.duckdb_extension"))
database = duckdb.connect(
    config={"allow_unsigned_extensions": True, "autoinstall_known_extensions": False}
)
database.load_extension(str(extension))
database.execute(
    f"""CREATE SECRET (TYPE s3, ENDPOINT '{endpoint}', KEY_ID '{access_key}', SECRET '{secret_key}',
    REGION 'us-east-1', URL_STYLE 'path', USE_SSL false)"""
)
for cache in (
    "enable_external_file_cache",
    "enable_http_metadata_cache",
    "parquet_metadata_cache",
):
    database.execute(f"SET {cache} = {caches}")
database.execute("SET enable_progress_bar = false")

for sql in sys.stdin:
    start, busy = time.perf_counter(), time.process_time()
    [(answer,)] = database.execute(sql).fetchall()
    print(
        answer,
        1e3 * (time.perf_counter() - start),
        1e3 * (time.process_time() - busy),
        flush=True,
    )
