"""Lists of articles to read through. Nothing here writes."""

from collections.abc import Iterable, Sequence
from datetime import date
from typing import NamedTuple

from dbtse.pipeline.archive import Archive
from dbtse.pipeline.digest import Report, Story, stories_of


class Entry(NamedTuple):
    """An article in a list."""

    report: Report
    language: str
    estimated_on: date | None
    """Only where it has no given date."""
    confidence: float | None


class Suspect(NamedTuple):
    article_id: int
    estimated_on: date | None
    reason: str


def has_articles(archive: Archive) -> bool:
    return archive.db.value("browse.has_articles")


def has_dates(archive: Archive) -> bool:
    return archive.db.value("browse.has_dates")


def entries(archive: Archive, article_ids: Iterable[int]) -> list[Entry]:
    """Those that exist, in the order given."""
    return [
        Entry(Report._make((*fields, False, False, None)), language, estimated_on, confidence)
        for *fields, language, estimated_on, confidence in archive.db.rows(
            "browse.entries", ids=list(article_ids)
        )
    ]


def outlets_of_day(archive: Archive, day: date) -> dict[str, int]:
    """How many articles each outlet published, the busiest first."""
    return dict(archive.db.rows("browse.outlets_of_day", day=day))


def estimated_on(archive: Archive, day: date, sources: Sequence[str] | None = None) -> Sequence[int]:
    """The undated articles that the current run puts on the day, the surest first."""
    return archive.db.columns("browse.estimated_on", day=day, sources=sources)[0]


def suspects(archive: Archive) -> list[Suspect]:
    """The surest first."""
    return [Suspect(*row) for row in archive.db.rows("browse.suspects")]


def story_of(archive: Archive, article_id: int) -> Story | None:
    """None if no current run covers the article."""
    story_id = archive.db.value("stories.story_of", article_id=article_id)
    return stories_of(archive, [story_id])[0] if story_id else None


def nearest(archive: Archive, article_id: int, k: int) -> list[int]:
    """Unlike `similar`, this finds none for an article whose changed text has not been counted yet."""
    filters = {"exact": False, "dated_only": False, "other_outlets": False}
    return [
        row.article_id for row in archive.db.rows("search.similar", article_id=article_id, k=k, **filters)
    ]
