import os
import ssl
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

import pyarrow as pa

from ._http import Server
from ._progress import Progress
from ._report import Report
from ._results import Result, Stream
from ._statement import Option, encode


class Client:
    """A server, as `connect` gives it. It keeps no connection open, and any thread may use it."""

    def __init__(self, server: Server, progress: Progress) -> None:
        self._server = server
        self._progress = progress

    def query(self, sql: str, /, *params: object, **options: Option) -> Result:
        """Runs a statement to its end. Ctrl-C cancels it.

        `params` fill its `?` marks. `options` are the API's, spelt like `timeout_ms`.
        """
        with self.stream(sql, *params, **options) as stream:
            return Result(pa.Table.from_batches(list(stream), stream.schema), stream.report)

    def stream(self, sql: str, /, *params: object, **options: Option) -> Stream:
        """As `query`, for a result that need not fit in memory."""
        return Stream(self._server, encode(sql, params, options), self._progress)

    def explain(self, sql: str, /, *params: object, **options: Option) -> Report:
        """Plans a statement without running it."""
        headers = {"Content-Type": "application/json"}
        return Report(self._server.call("POST", "/explain", encode(sql, params, options), headers))

    def tables(self) -> list[str]:
        names: list[str] = self._server.call("GET", "/tables")
        return names

    def upload_plugin(self, jar: str | os.PathLike[str], dry_run: bool = False) -> dict[str, Any]:
        """Installs or upgrades a plugin, or only checks it. Needs the admin token."""
        path = "/plugins?dryRun=true" if dry_run else "/plugins"
        headers = {"Content-Type": "application/java-archive"}
        plugin: dict[str, Any] = self._server.call("POST", path, Path(jar).read_bytes(), headers)
        return plugin

    def remove_plugin(self, name: str) -> None:
        """Needs the admin token."""
        self._server.call("DELETE", "/plugins/" + quote(name, safe=""))

    def __repr__(self) -> str:
        return f"<isinglass.Client of {self._server.url}>"


def connect(
    url: str = "http://localhost:8080",
    token: str | None = None,
    *,
    progress: Progress = None,
    tls: ssl.SSLContext | None = None,
) -> Client:
    """A client of the server at `url`. Nothing is sent until it is used.

    A query that takes over a second shows its `progress` on standard error: if True, or by default
    in a terminal or a notebook. A function gets the live report instead, on another thread.
    `tls` is for a certificate that the system does not trust.
    """
    if urlsplit(url).scheme not in ("http", "https"):
        raise ValueError("The server's URL must start with http:// or https://")
    return Client(Server(url.rstrip("/"), token and token.strip(), tls), progress)
