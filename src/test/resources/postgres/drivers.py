"""psycopg 3, psycopg2, SQLAlchemy and pandas, against the server that PGPORT names."""

import contextlib
import datetime as dt
import io
import threading
from decimal import Decimal

import pandas as pd
import psycopg
import psycopg2
import pytest
import sqlalchemy

ENDLESS = (
    "SELECT count(*) FROM obs a, obs b, obs c WHERE sin(a.lon * b.lon * c.lat) > 2"
)
FAILS_LATE = "SELECT 1 / (n - 90000) FROM generate_series(1, 100000) n"
VALUES = [
    None,
    True,
    -7,
    2**40,
    10**30,
    0.1,
    float("inf"),
    Decimal("-1234.05600"),
    Decimal("0.00001"),
    "it's 😀",
    b"\x00\xff",
    dt.date(1969, 2, 3),
    dt.time(1, 2, 3, 40),
    dt.datetime.fromisoformat("1999-12-31 23:59:59.999999"),
    dt.datetime(2020, 1, 3, 6, tzinfo=dt.timezone(dt.timedelta(hours=1))),
    dt.timedelta(days=-2, microseconds=5),
    [1, None, 70000],
    [0.5, 1e300],
    [Decimal("1.5"), Decimal("-2.5")],
    [b"\\", b""],
    [dt.date(2020, 1, 1)],
]


@pytest.fixture
def connection():
    with psycopg.connect() as opened:
        yield opened


@pytest.mark.parametrize("mark", ["%t", "%b"])
@pytest.mark.parametrize("binary", [False, True])
def test_values_come_back_as_they_were_bound(connection, mark, binary):
    select = "SELECT " + ", ".join([mark] * len(VALUES))
    assert list(connection.execute(select, VALUES, binary=binary).fetchone()) == VALUES


@pytest.mark.parametrize("binary", [False, True])
def test_nested_values_are_lists_and_dictionaries(connection, binary):
    rows = connection.execute(
        "SELECT tags, pos FROM nested ORDER BY id", binary=binary
    ).fetchall()
    assert rows == [(["a", "b"], {"lon": 1.5}), (None, {"lon": 2.5})]


def test_prepared_statements_savepoints_and_pipelines(connection):
    count = (
        "SELECT count(*) FROM obs WHERE id < %s AND platform <> ALL(%s) AND time > %s"
    )
    for n in range(8):
        assert connection.execute(count, [n, ["none"], "2019-01-01"]).fetchone() == (n,)
    with pytest.raises(psycopg.errors.UndefinedTable), connection.transaction():
        connection.execute("SELECT * FROM nope")
    with connection.pipeline():
        cursors = [connection.execute("SELECT %s + 1", [n]) for n in range(20)]
    assert [cursor.fetchone()[0] for cursor in cursors] == list(range(1, 21))
    connection.rollback()


@pytest.mark.parametrize("binary", [False, True])
def test_a_named_cursor(connection, binary):
    with connection.cursor("ids", binary=binary) as cursor:
        cursor.execute("SELECT id FROM obs WHERE id >= %s ORDER BY id", [200])
        assert cursor.fetchmany(2) == [(200,), (201,)]
        cursor.scroll(98)
        assert [row[0] for row in cursor] == list(range(300, 3200))


def test_a_late_failure_raises(connection):
    with pytest.raises(psycopg.errors.DivisionByZero):
        for _ in connection.cursor().stream(FAILS_LATE):
            pass


def test_cancel(connection):
    ended = threading.Event()

    def cancel_until_ended():
        while not ended.wait(0.1):
            connection.cancel_safe()

    connection.autocommit = True
    canceller = threading.Thread(target=cancel_until_ended)
    canceller.start()
    try:
        with pytest.raises(psycopg.errors.QueryCanceled):
            connection.execute(ENDLESS)
    finally:
        ended.set()
        canceller.join()


def test_psycopg2_writes_its_values_into_the_text():
    connection = psycopg2.connect("")
    values = [value for value in VALUES if not isinstance(value, (bytes, float, list))]
    cursor = connection.cursor()
    cursor.execute("SELECT " + ", ".join(["%s"] * len(values)), values)
    assert list(cursor.fetchone()) == values
    named = connection.cursor("ids")
    named.execute("SELECT id FROM obs WHERE id IN %s ORDER BY id", [(3, 5)])
    assert named.fetchall() == [(3,), (5,)]
    connection.close()


@pytest.mark.parametrize("driver", ["psycopg", "psycopg2"])
def test_sqlalchemy_and_pandas(driver):
    engine = sqlalchemy.create_engine(f"postgresql+{driver}://")
    inspector = sqlalchemy.inspect(engine)
    assert "obs" in inspector.get_table_names()
    assert inspector.get_view_names() == ["deep"]
    assert "depth > 1900" in inspector.get_view_definition("deep")
    assert inspector.get_table_comment("obs") == {"text": "Observations"}
    assert str(inspector.get_columns("money")[1]["type"]) == "NUMERIC(20, 2)"
    frame = pd.read_sql_table("obs", engine, schema="public")
    assert frame.shape == (3200, 7)
    assert frame["time"].min() == pd.Timestamp("2020-01-01")
    obs = sqlalchemy.Table("obs", sqlalchemy.MetaData(), autoload_with=engine)
    select = (
        sqlalchemy.select(obs.c.id)
        .where(obs.c.lon > 10.5, obs.c.platform.like("x%"))
        .limit(5)
    )
    expected = frame[(frame["lon"] > 10.5) & (frame["platform"] == "xbt")]["id"].head(5)
    assert list(pd.read_sql(select, engine)["id"]) == list(expected)
    engine.dispose()


@pytest.mark.parametrize("style", ["text", "binary"])
def test_copy_gives_the_rows_of_a_query(style):
    select = "SELECT id, time, temp, platform || chr(9) || chr(92), [id, NULL] FROM obs ORDER BY id"
    with psycopg.connect() as connection, connection.cursor() as cursor:
        expected = cursor.execute(select).fetchall()
        types = [column.type_code for column in cursor.description]
        for limit in (0, len(expected)):
            with cursor.copy(
                f"COPY ({select} LIMIT {limit}) TO STDOUT (FORMAT {style})"
            ) as copy:
                copy.set_types(types)
                assert repr(list(copy.rows())) == repr(expected[:limit])


def test_psycopg2_copies_a_table():
    file = io.StringIO()
    with contextlib.closing(psycopg2.connect("")) as connection:
        connection.cursor().copy_to(file, "obs", columns=["id", "temp"])
    assert file.getvalue().splitlines()[1] == "1\t\\N"
