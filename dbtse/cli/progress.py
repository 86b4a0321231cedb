"""Progress on stderr: bars in a terminal, and in a log only a line for each step that takes long."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from dbtse.cli.output import one_line, tell
from dbtse.contracts.toolkit import Advance

_WORTH_A_LINE_SECONDS = 5


class TerminalProgress:
    def __init__(self) -> None:
        self._bars: Any = None

    def note(self, message: str) -> None:
        tell(message)

    @contextmanager
    def stage(self, label: str, total: float | None = None) -> Iterator[Advance]:
        if not sys.stderr.isatty():
            line = threading.Timer(_WORTH_A_LINE_SECONDS, tell, [f"{label}..."])
            line.daemon = True
            line.start()
            try:
                yield lambda amount: None
            finally:
                line.cancel()
            return
        bars = self._bars = self._bars or _new_bars()
        task = bars.add_task(one_line(label), total=total)
        bars.start()
        try:
            yield lambda amount: bars.advance(task, amount)
        finally:
            bars.remove_task(task)
            if not bars.tasks:
                bars.stop()
                self._bars = None


def _new_bars() -> Any:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
    )
    return Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
