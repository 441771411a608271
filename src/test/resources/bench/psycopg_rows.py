"""The postgres benchmark's client: psycopg, the same for both servers.

Reads one request a line, `PORT text|binary rows|bytes SQL`. With `rows` it makes a tuple of each
row; with `bytes` it stops once libpq has the whole result. Answers with a digest of the result, then
the elapsed and the processor milliseconds.
"""

import gc
import sys
import time
from functools import cache

import psycopg


@cache
def connection(port: str) -> psycopg.Connection:
    return psycopg.connect(host="127.0.0.1", port=port, user="bench", dbname="isinglass", autocommit=True)


def answer(port: str, form: str, wanted: str, sql: str) -> str:
    with connection(port).cursor(binary=form == "binary") as cursor:
        start, start_processor = time.perf_counter(), time.process_time()
        cursor.execute(sql.encode(), prepare=False)
        rows = cursor.fetchall() if wanted == "rows" else []
        elapsed, processor = time.perf_counter() - start, time.process_time() - start_processor
        digest = (sum(map(hash, rows)) + cursor.rowcount) % 2**62
    return f"{digest} {1000 * elapsed} {1000 * processor}"


def main() -> None:
    # Collecting a million live tuples again and again would only hide the servers' difference.
    gc.disable()
    for request in sys.stdin:
        print(answer(*request.split(maxsplit=3)), flush=True)


if __name__ == "__main__":
    main()
