"""The options that say which archive a command works on, and opening it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from dbtse.pipeline.archive import Archive


@dataclass
class Choice:
    """Filled in by the options that every command takes."""

    database: str | None = None
    demo: bool = False
    scheduler: str | None = None


choice = Choice()


def open_archive(*, upgrade: bool = False) -> "Archive":
    from dbtse.cli.progress import TerminalProgress
    from dbtse.pipeline.archive import connect

    return connect(
        choice.database,
        progress=TerminalProgress(),
        scheduler=choice.scheduler,
        demo=choice.demo,
        upgrade=upgrade,
    )
