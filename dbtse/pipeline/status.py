"""What the archive holds."""

from collections.abc import Sequence
from datetime import date
from typing import Any, NamedTuple

from dbtse.db.connection import Table
from dbtse.pipeline.archive import Archive
from dbtse.pipeline.runs import Run, list_runs


class Status(NamedTuple):
    articles: int
    dated: int
    outlets: int
    first_day: date | None
    last_day: date | None
    languages: list[str]
    """The commonest first."""
    bytes: int
    runs: list[Run]
    """The current run of each kind."""


def status(archive: Archive) -> Status:
    return Status._make(
        [*archive.db.row("articles.status"), [run for run in list_runs(archive) if run.current]]
    )


def sql(archive: Archive, query: str, parameters: Sequence[Any] | None = None) -> Table:
    """Run any SQL, with `dbtse` on the search path. `parameters` fill its `%s` marks."""
    return archive.db.users_query(query, parameters)
