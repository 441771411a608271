from collections.abc import Mapping
from typing import Any


class Error(Exception):
    """Any failure of a request. Rows that were streamed before it are not the whole result."""


class TransportError(Error):
    """The server could not be reached, or its answer broke off for no cause that it gives."""


class ServerError(Error):
    """The server refused a request, or a query failed there.

    `code` is one of the API's, such as `SYNTAX` or `TIMEOUT`. `line` and `column` point into the
    SQL, from 1. `problem` has all that the server said.
    """

    def __init__(self, problem: Mapping[str, Any]) -> None:
        super().__init__(problem)
        self.problem = problem
        self.code: str = problem["code"]
        self.detail: str = problem["detail"]
        self.line: int | None = problem.get("line")
        self.column: int | None = problem.get("column")
        self.query_id: str | None = problem.get("queryId")

    def __str__(self) -> str:
        return f"{self.code}: {self.detail}"
