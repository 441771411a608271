import sys
import threading
from collections.abc import Callable
from contextlib import suppress

from ._errors import Error
from ._report import Report

Progress = bool | Callable[[Report], None] | None

_FIRST_SECONDS = 1.0
_LATER_SECONDS = 0.5


class Watch:
    """Shows the live report of a query that takes long, from a thread of its own."""

    def __init__(self, progress: Progress, look: Callable[[], Report]) -> None:
        self._look = look
        self._show = progress if callable(progress) else self._print
        self._stopped = threading.Event()
        self._showing = threading.RLock()
        self._width = 0
        if progress or (progress is None and _is_watched()):
            threading.Thread(target=self._run, name="isinglass-progress", daemon=True).start()

    def stop(self) -> None:
        """Nothing is shown after this returns."""
        with self._showing:
            self._stopped.set()
            if self._width:
                self._write("")
                self._width = 0

    def _run(self) -> None:
        pause = _FIRST_SECONDS
        while not self._stopped.wait(pause):
            pause = _LATER_SECONDS
            # If the server is in trouble, the query's own connection says so.
            with suppress(Error):
                report = self._look()
                with self._showing:
                    if self._stopped.is_set() or report["state"] not in ("QUEUED", "RUNNING"):
                        return
                    self._show(report)

    def _print(self, report: Report) -> None:
        share = report.progress
        self._write(report.summary + ("" if share is None else f", {share:.0%} scanned"))

    def _write(self, line: str) -> None:
        print(f"\r{line:{self._width}}", end="" if line else "\r", file=sys.stderr, flush=True)
        self._width = len(line)


def _is_watched() -> bool:
    """Whether a person is likely to see standard error: in a terminal or a notebook."""
    return sys.stderr is not None and (sys.stderr.isatty() or "ipykernel" in sys.modules)
