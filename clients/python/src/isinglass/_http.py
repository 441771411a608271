import json
import ssl
from dataclasses import dataclass, field
from http.client import HTTPException, HTTPResponse
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from ._errors import ServerError, TransportError

# For the requests that watch or cancel a query, which must not hold up the query's caller.
PATIENCE_SECONDS = 5.0


@dataclass(frozen=True)
class Server:
    """Makes requests, each on a connection of its own, so any thread may."""

    url: str
    token: str | None = field(repr=False)
    tls: ssl.SSLContext | None = field(repr=False)

    def open(
        self,
        method: str,
        path: str,
        body: bytes | None = None,
        headers: dict[str, str] | None = None,
        timeout: float | None = None,
    ) -> HTTPResponse:
        request = Request(self.url + path, body, headers or {}, method=method)
        if self.token:
            request.add_unredirected_header("Authorization", f"Bearer {self.token}")
        try:
            response: HTTPResponse = urlopen(request, timeout=timeout, context=self.tls)
            return response
        except HTTPError as refusal:
            with refusal:
                if refusal.headers.get_content_type() == "application/problem+json":
                    raise ServerError(json.load(refusal)) from None
                raise TransportError(f"{self.url} answered with {refusal}") from None
        except (OSError, HTTPException) as failure:
            raise TransportError(f"No answer from {self.url}: {failure}") from failure

    def call(
        self,
        method: str,
        path: str,
        body: bytes | None = None,
        headers: dict[str, str] | None = None,
        timeout: float | None = None,
    ) -> Any:
        """The answer's JSON, or None if it is empty."""
        with self.open(method, path, body, headers, timeout) as response:
            try:
                return json.loads(response.read() or "null")
            except (OSError, HTTPException, ValueError) as failure:
                raise TransportError(
                    f"Cannot read the answer of {self.url}: {failure}"
                ) from failure
