from collections.abc import Iterable, Iterator, Mapping
from html import escape
from typing import Any


class Report(Mapping[str, Any]):
    """What the server decided and counted for a query, by the API's names: `report["scans"]`."""

    def __init__(self, fields: Mapping[str, Any]) -> None:
        self._fields = fields

    def __getitem__(self, name: str) -> Any:
        return self._fields[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields)

    def __len__(self) -> int:
        return len(self._fields)

    @property
    def progress(self) -> float | None:
        """The share of its scans that is done, from 0 to 1; None until one has started."""
        started = [scan["progress"] for scan in self["scans"] if scan.get("progress")]
        total: int = sum(count["total"] for count in started)
        done: int = sum(count["read"] for count in started)
        return done / total if total else None

    @property
    def summary(self) -> str:
        seconds = sum(self["millis"].values()) / 1000
        return (
            f"{self['state']} after {seconds:.2f} s: {self['rows']:,} rows,"
            f" {self['bytesRead'] / 1e6:,.1f} MB read"
        )

    def __repr__(self) -> str:
        lines = [self.summary]
        for title, rows in self._sections():
            lines += [f"{title}:", *("  " + " | ".join(row) for row in rows)]
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        tables = "".join(html_table(title, rows) for title, rows in self._sections())
        plan = escape(self["plan"] or "")
        return (
            f"<p>{escape(self.summary)}</p>{tables}"
            f"<details><summary>Plan</summary><pre>{plan}</pre></details>"
        )

    def _sections(self) -> Iterator[tuple[str, list[list[str]]]]:
        """The lists that are not empty, each as a row of headings and then its entries."""
        for title, name, fields in (
            ("Warnings", "warnings", ("code", "detail")),
            ("Scans", "scans", ("table", "files", "rowGroups", "rows", "reason")),
            ("Hooks", "hooks", ("function", "outcome", "predicate", "reason")),
            ("Joins", "joins", ("method", "condition", "reason")),
            ("Offload", "offload", ("operator", "outcome", "reason")),
        ):
            rows = [[_cell(entry.get(field)) for field in fields] for entry in self[name]]
            if rows:
                yield title, [list(fields), *rows]


def _cell(value: object) -> str:
    if isinstance(value, dict):
        return f"{value['read']:,} of {value['total']:,}"
    return "" if value is None else str(value)


def html_table(caption: str, rows: Iterable[Iterable[str]]) -> str:
    """The first row holds the headings."""
    lines = []
    for number, row in enumerate(rows):
        tag = "td" if number else "th"
        lines.append("<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row) + "</tr>")
    return f"<table><caption>{escape(caption)}</caption>{''.join(lines)}</table>"
