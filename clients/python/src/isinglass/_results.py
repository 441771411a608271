from __future__ import annotations

import json
import time
import uuid
from collections.abc import Generator, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from http.client import HTTPException
from typing import TYPE_CHECKING, Self

import pyarrow as pa

from ._errors import Error, ServerError, TransportError
from ._http import PATIENCE_SECONDS, Server
from ._progress import Progress, Watch
from ._report import Report, html_table

if TYPE_CHECKING:
    import pandas
    import polars

_ROWS_SHOWN = 10


@dataclass(frozen=True, repr=False)
class Result:
    """All the rows of a query that has finished."""

    _table: pa.Table
    report: Report

    def arrow(self) -> pa.Table:
        return self._table

    def pandas(self) -> pandas.DataFrame:
        import pandas

        # With a NULL among them, pandas would make floats of BIGINTs, and round the large ones.
        gaps = any(it.type == pa.int64() and it.null_count for it in self._table.columns)
        types = {pa.int64(): pandas.Int64Dtype()} if gaps else {}
        frame: pandas.DataFrame = self._table.to_pandas(types_mapper=types.get)
        return frame

    def polars(self) -> polars.DataFrame:
        import polars

        return polars.DataFrame(self._table)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._table.__arrow_c_stream__(requested_schema)

    def __repr__(self) -> str:
        return "\n".join([*(" | ".join(row) for row in self._head()), repr(self.report)])

    def _repr_html_(self) -> str:
        rows = self._table.num_rows
        caption = f"{min(rows, _ROWS_SHOWN)} of {rows:,} rows"
        return html_table(caption, self._head()) + self.report._repr_html_()

    def _head(self) -> list[list[str]]:
        columns = self._table.slice(0, _ROWS_SHOWN).columns
        cells = ([str(it) if it.is_valid else "NULL" for it in column] for column in columns)
        return [self._table.column_names, *map(list, zip(*cells, strict=True))]


class Stream:
    """A running query's rows, a batch at a time. Leaving its `with` block early cancels it."""

    def __init__(self, server: Server, statement: bytes, progress: Progress) -> None:
        query = _Query(server)
        self.id = query.id
        self._query = query
        self._batches = query.run(statement, progress)
        self.schema: pa.Schema = next(self._batches)

    @property
    def report(self) -> Report:
        """The final report once every batch has been read, and until then the live one."""
        return self._query.final or self._query.look()

    def __iter__(self) -> Iterator[pa.RecordBatch]:
        return self

    def __next__(self) -> pa.RecordBatch:
        batch = next(self._batches, None)
        if batch is not None:
            return batch
        if self._query.final is None:
            raise Error("The stream has failed or was closed, so its result is incomplete")
        raise StopIteration

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        reader = pa.RecordBatchReader.from_batches(self.schema, self)
        return reader.__arrow_c_stream__(requested_schema)

    def close(self) -> None:
        self._batches.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class _Query:
    """One query on the server. It holds no Stream, so that dropping that cancels it at once."""

    def __init__(self, server: Server) -> None:
        self.id = str(uuid.uuid4())
        self.final: Report | None = None
        self._server = server
        self._path = f"/queries/{self.id}"

    def look(self) -> Report:
        return Report(self._server.call("GET", self._path, timeout=PATIENCE_SECONDS))

    def run(self, statement: bytes, progress: Progress) -> Generator[pa.Schema | pa.RecordBatch]:
        """Gives the schema, and then the batches."""
        headers = {
            "Content-Type": "application/json",
            "Accept": "multipart/mixed",
            "Query-Id": self.id,
        }
        with ExitStack() as cleanup:
            cleanup.callback(Watch(progress, self.look).stop)
            try:
                body = cleanup.enter_context(
                    self._server.open("POST", "/query", statement, headers)
                )
                boundary = body.headers.get_boundary()
                if boundary is None:
                    raise TransportError(f"{self._server.url} does not answer as Isinglass does")
                while body.readline().strip():
                    pass
                reader = pa.ipc.open_stream(body)
                yield reader.schema
                yield from reader
                # The report is the last part, so with it the result is known to be whole.
                _, _, last = body.read().partition(b"\r\n\r\n")
                text, _, _ = last.rpartition(f"\r\n--{boundary}--".encode())
                self.final = Report(json.loads(text))
            except (OSError, HTTPException, ValueError) as failure:
                raise self._cause(failure) from None
            except (KeyboardInterrupt, GeneratorExit):
                # Closing the connection would do, but a proxy need not pass that on.
                with suppress(Error):
                    self._server.call("DELETE", self._path, timeout=PATIENCE_SECONDS)
                raise

    def _cause(self, failure: Exception) -> Error:
        """A query that fails after its first rows breaks the connection; its report says why."""
        with suppress(Error):
            for _ in range(20):
                report = self.look()
                if report["error"]:
                    return ServerError({**report["error"], "queryId": self.id})
                if report["state"] != "RUNNING":
                    break
                time.sleep(0.05)
        return TransportError(f"The result from {self._server.url} broke off: {failure!r}")
