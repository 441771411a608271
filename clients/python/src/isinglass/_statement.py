import json
import math
import re
from collections.abc import Mapping, Sequence
from datetime import date, time, timedelta
from decimal import Decimal

import pyarrow as pa

Option = bool | int | str


def encode(sql: str, params: Sequence[object], options: Mapping[str, Option]) -> bytes:
    """The body of a request. Options go from Python's spelling to the API's."""
    named = {re.sub("_(.)", lambda m: m[1].upper(), key): it for key, it in options.items()}
    return json.dumps(
        {"sql": sql, "params": [_plain(p) for p in params], "options": named}
    ).encode()


def _plain(value: object) -> object:
    """What JSON lacks goes as text, which takes the type that it meets in the statement."""
    match value:
        case float() if not math.isfinite(value):
            return json.dumps(value)
        case None | bool() | int() | float() | str():
            return value
        case Decimal():
            return format(value, "f")
        case date() | time():
            return value.isoformat()
        case timedelta():
            return f"{value // timedelta(microseconds=1)} microseconds"
        case list() | tuple():
            return [_plain(item) for item in value]
    if type(value).__module__ == "numpy":
        return _plain(pa.scalar(value).as_py())
    raise TypeError(f"A parameter cannot be a {type(value).__name__}")
