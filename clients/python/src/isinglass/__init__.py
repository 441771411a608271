"""Query an Isinglass server: `connect(url, token).query(sql, *params)`."""

from ._client import Client, connect
from ._errors import Error, ServerError, TransportError
from ._report import Report
from ._results import Result, Stream

__all__ = [
    "Client",
    "Error",
    "Report",
    "Result",
    "ServerError",
    "Stream",
    "TransportError",
    "connect",
]
