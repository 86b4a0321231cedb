"""The options and the account that every command that loads articles shares."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from dbtse.cli.output import counted, one_line, show, tell

if TYPE_CHECKING:
    from dbtse.pipeline.ingest import Loaded, Refresh
    from dbtse.readers.articles import Reading
    from dbtse.readers.intake import Intake

LOADED_WITH_REJECTS = 3
NO_DATE_COLUMN = "No column was taken for the date. If there is one, pass --map published_at=COLUMN."
WHERE_REJECTS_ARE = 'See the rejects: dbtse sql "SELECT file, line, reason, raw FROM rejects"'
_LISTED = 10

MapOption = Annotated[
    list[str] | None,
    typer.Option(
        "--map",
        metavar="FIELD=COLUMN",
        help="Fill a field from a column, or from none with FIELD=. Repeatable. The fields: id, source, url, "
        "published_at, fetched_at, modified_at, title, body, topic, language.",
    ),
]
SourceOption = Annotated[str | None, typer.Option(metavar="OUTLET", help="The outlet of every article.")]
DateOrderOption = Annotated[
    Literal["dmy", "mdy", "ymd"] | None, typer.Option(help="How to read a date such as 04/03/2020.")
]
PagesFlag = Annotated[
    bool, typer.Option("--pages", help="Also fetch the text of the pages that items link to.")
]


def _some(names: list[str]) -> str:
    more = f" and {len(names) - _LISTED:,} more" if len(names) > _LISTED else ""
    return ", ".join(map(one_line, names[:_LISTED])) + more


def _reading_lines(format: str, reading: "Reading") -> Iterator[str]:
    details = [*reading.layouts, *reading.encodings]
    yield f"Format: {format}" + (f" ({', '.join(details)})" if details else "")
    if reading.columns:
        pairs = (f"{field}={'|'.join(columns)}" for field, columns in reading.columns.items())
        yield f"Mapping: {', '.join(pairs)}"
    if reading.unused:
        yield f"Kept in `extra`: {_some(list(reading.unused))}"
        if "published_at" not in reading.columns:
            yield NO_DATE_COLUMN


def reading_lines(intake: "Intake") -> list[str]:
    return [line for format, reading in intake.readings.items() for line in _reading_lines(format, reading)]


def tell_problems(intake: "Intake") -> None:
    if intake.skipped:
        tell(f"Left out {counted(len(intake.skipped), 'file')} in no known format: {_some(intake.skipped)}")
    for cause, count in intake.doubts.counts.items():
        tell(f"Left undated, {counted(count, 'date')} {cause}, such as {intake.doubts.examples[cause]}")
    for reject in islice(intake.rejects, _LISTED):
        place = f"{reject.file}, line {reject.line}" if reject.line else reject.file
        tell(one_line(f"Rejected {place}: {reject.reason}"))
    if len(intake.rejects) > _LISTED:
        tell(f"... and {len(intake.rejects) - _LISTED:,} more.")


def outcome(loaded: "Loaded") -> str:
    """Accounts for every record."""
    stored = loaded.stored
    parts = {
        "already present": stored.present,
        "replaced": stored.replaced,
        "removed": loaded.removed,
        "left out as deleted earlier": stored.deleted,
        "rejected": len(loaded.intake.rejects),
    }
    rest = "".join(f", {count:,} {what}" for what, count in parts.items() if count)
    return f"{counted(stored.added, 'article')} added{rest}"


def show_refreshes(refreshes: "Sequence[Refresh]") -> int:
    """A line for each feed or table. Returns the exit status: 1 if all failed, 3 if anything did."""
    for refresh in refreshes:
        if refresh.error:
            tell(one_line(f"error: {refresh.error}"))
        elif refresh.loaded:
            tell_problems(refresh.loaded.intake)
            show(f"{refresh.name}: {outcome(refresh.loaded)}.")
        else:
            show(f"{refresh.name}: unchanged.")
    if rejects := any(refresh.loaded and refresh.loaded.intake.rejects for refresh in refreshes):
        tell(WHERE_REJECTS_ARE)
    failed = sum(refresh.error is not None for refresh in refreshes)
    return 1 if 0 < failed == len(refreshes) else LOADED_WITH_REJECTS if failed or rejects else 0
