import json
import math
import os
import pickle
import signal
import socket
import subprocess
import sys
import threading
import time
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from importlib.resources import files
from urllib.request import urlopen

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import isinglass

ENDLESS = "SELECT sum(sin(a.depth * b.depth)) FROM casts a, casts b"
VAST = "SELECT a.id, b.depth FROM casts a, casts b"
FAILS_LATE = "SELECT n, 1 / (n - 3000000) FROM generate_series(1, 4000000) g(n)"


def report_at_end(server, query_id):
    for _ in range(600):
        with urlopen(f"{server[0]}/queries/{query_id}") as response:
            report = json.load(response)
        if report["state"] != "RUNNING":
            break
        time.sleep(0.05)
    return report


def test_it_is_installed_with_its_type_hints():
    assert "site-packages" in isinglass.__file__
    assert files(isinglass).joinpath("py.typed").is_file()


def test_a_result_comes_in_each_library(db):
    result = db.query("SELECT id, depth FROM casts WHERE id BETWEEN ? AND ? ORDER BY id", 5, 6)
    expected = {"id": [5, 6], "depth": [0.5, 0.6]}
    assert result.arrow().to_pydict() == expected
    assert result.pandas().to_dict("list") == expected
    assert result.polars().to_dict(as_series=False) == expected
    assert pa.table(result).to_pydict() == expected
    assert (result.report["state"], result.report["rows"]) == ("FINISHED", 2)


def test_an_empty_result_keeps_its_columns(db):
    table = db.query("FROM casts WHERE id < 0").arrow()
    assert (table.num_rows, table.schema.types) == (0, [pa.int64(), pa.float64()])


def test_pandas_keeps_large_integers_beside_nulls(db):
    column = db.query("SELECT unnest([9007199254740993, NULL]) AS n").pandas()["n"]
    assert column.tolist() == [9007199254740993, pd.NA]


@pytest.mark.parametrize(
    ("value", "literal"),
    [
        (None, "NULL"),
        (True, "true"),
        (2**63 - 1, "9223372036854775807"),
        (0.1, "1e-1"),
        (-math.inf, "'-Infinity'::double"),
        (math.nan, "'NaN'::double"),
        ("it's Å'; --", "'it''s Å''; --'"),
        (Decimal("12345678901234567.891"), "12345678901234567.891"),
        (date(2024, 2, 29), "DATE '2024-02-29'"),
        (datetime(2024, 2, 29, 6, tzinfo=UTC), "TIMESTAMPTZ '2024-02-29 07:00:00+01'"),
        (timedelta(days=-1, seconds=1), "INTERVAL '-86399 seconds'"),
        ((1, 2), "[1, 2]"),
        (np.int32(7), "7"),
        (np.array([1, 2]), "[1, 2]"),
        (
            np.datetime64("2024-02-29T06:00:00.000000001"),
            "TIMESTAMP '2024-02-29 06:00:00.000000001'",
        ),
    ],
)
def test_a_parameter_equals_its_literal(db, value, literal):
    result = db.query(f"SELECT ? IS NOT DISTINCT FROM {literal} AS same", value)
    assert result.arrow().to_pylist() == [{"same": True}]


def test_other_parameters_are_refused(db):
    with pytest.raises(TypeError, match="cannot be a dict"):
        db.query("SELECT ?", {})


def test_a_stream_gives_batches_and_then_its_report(db):
    with db.stream("FROM casts", compression="zstd") as stream:
        assert stream.schema.names == ["id", "depth"]
        sizes = [batch.num_rows for batch in stream]
    assert len(sizes) > 1
    assert sum(sizes) == stream.report["rows"] == 100_000
    assert pl.DataFrame(db.stream("FROM casts")).height == 100_000


def test_an_early_failure_has_its_place(db):
    with pytest.raises(isinglass.ServerError, match="VALIDATION: .*Did you mean depth") as caught:
        db.query("SELECT id,\n  dept FROM casts")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.code, error.line, error.column) == ("VALIDATION", 2, 3)


def test_a_late_failure_has_the_servers_cause(db):
    with pytest.raises(isinglass.ServerError, match="ARITHMETIC"):
        db.query(FAILS_LATE)
    stream = db.stream(FAILS_LATE)
    assert next(stream).num_rows > 0
    with pytest.raises(isinglass.ServerError, match="(?i)division by zero") as caught:
        list(stream)
    assert caught.value.query_id == stream.id
    with pytest.raises(isinglass.Error, match="incomplete"):
        list(stream)


def test_options_reach_the_server(db):
    with pytest.raises(isinglass.ServerError, match="TIMEOUT"):
        db.query(ENDLESS, timeout_ms=50)
    with pytest.raises(isinglass.ServerError, match="BAD_REQUEST.*colour"):
        db.query("SELECT 1", colour="red")


def test_leaving_a_stream_cancels_it(db, server):
    with db.stream(VAST) as stream:
        assert stream.report["state"] == "RUNNING"
    assert report_at_end(server, stream.id)["state"] == "CANCELLED"
    dropped = db.stream(VAST).id
    assert report_at_end(server, dropped)["state"] == "CANCELLED"


@pytest.mark.parametrize("work", [f"db.query({ENDLESS!r})", f"for _ in db.stream({VAST!r}): pass"])
def test_progress_shows_until_ctrl_c_cancels(server, work):
    script = (
        "import isinglass, signal\n"
        # A shell's background job starts with the signal ignored.
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        f"db = isinglass.connect({server[0]!r}, progress=True)\n{work}"
    )
    with subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.PIPE) as child:
        try:
            assert child.stderr.read(14) == b"\rRUNNING after"
            with urlopen(f"{server[0]}/queries") as response:
                newest = json.load(response)[0]
            child.send_signal(signal.SIGINT)
            assert child.communicate(timeout=60)[1].endswith(b"KeyboardInterrupt\n")
        finally:
            child.kill()
    assert report_at_end(server, newest["id"])["error"]["code"] == "CANCELLED"


def test_a_function_gets_the_live_report(server):
    reports = []
    seen = threading.Event()
    db = isinglass.connect(server[0], progress=lambda report: (reports.append(report), seen.set()))
    with db.stream(VAST):
        assert seen.wait(60)
    assert reports[0]["state"] == "RUNNING"
    assert 0 < reports[0].progress < 1


def test_a_notebook_shows_text_as_text(db):
    result = db.query("SELECT '<script>' AS \"<b>\" FROM casts WHERE id = 7")
    page = result._repr_html_()
    assert "<td>&lt;script&gt;</td>" in page
    assert "<script>" not in page and "<b>" not in page
    assert "<td>casts</td><td>1 of 1</td>" in page
    assert "casts | 1 of 1" in repr(result)


def test_explain_and_tables(db):
    assert db.tables() == ["casts"]
    report = db.explain("FROM casts WHERE id = ?", 1)
    assert report["state"] == "PLANNED"
    assert "Scan casts" in report["plan"]


def test_the_admin_uploads_a_plugin(db, server):
    jar = os.environ["PLUGIN"]
    admin = isinglass.connect(*server)
    assert server[1].strip() not in repr(vars(admin))
    with pytest.raises(isinglass.ServerError, match="UNAUTHORIZED"):
        db.upload_plugin(jar)
    name = admin.upload_plugin(jar, dry_run=True)["name"]
    with pytest.raises(isinglass.ServerError, match="NOT_FOUND"):
        admin.remove_plugin(name)
    admin.upload_plugin(jar)
    sql = "SELECT count(*) FROM casts WHERE floods(depth)"
    report = db.query(sql).report
    assert report["plugins"][0]["name"] == name
    assert "floods" in repr(report) and "EXACT" in repr(report)
    admin.remove_plugin(name)
    with pytest.raises(isinglass.ServerError, match="VALIDATION"):
        db.query(sql)


def test_a_body_that_ends_cleanly_but_early_is_no_result():
    """As from a proxy that hides the broken connection."""
    batch = pa.record_batch({"n": [1]})
    body = b"--b\r\n\r\n" + batch.schema.serialize().to_pybytes() + batch.serialize().to_pybytes()

    def answer_once(listener):
        with listener, listener.accept()[0] as peer:
            peer.sendall(b"HTTP/1.1 200 OK\r\nContent-Type: multipart/mixed; boundary=b\r\n\r\n")
            peer.sendall(body)
            listener.close()
            peer.shutdown(socket.SHUT_WR)
            while peer.recv(4096):
                pass

    listener = socket.create_server(("127.0.0.1", 0))
    db = isinglass.connect(f"http://127.0.0.1:{listener.getsockname()[1]}")
    threading.Thread(target=answer_once, args=[listener], daemon=True).start()
    with pytest.raises(isinglass.TransportError, match="broke off"):
        db.query("SELECT 1")
    with pytest.raises(isinglass.TransportError, match="No answer"):
        db.query("SELECT 1")


def test_only_http_is_spoken():
    with pytest.raises(ValueError, match="http://"):
        isinglass.connect("localhost:8080")
