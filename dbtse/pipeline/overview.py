"""The archive as a whole: its articles over time, and the current run's topics and events."""

from collections.abc import Iterable, Sequence
from datetime import date
from typing import NamedTuple

from dbtse.pipeline.archive import Archive
from dbtse.pipeline.runs import Run


class Month(NamedTuple):
    first_day: date
    """The first that has an article."""
    given: int
    estimated: int


class Volume(NamedTuple):
    """Articles by day. An estimated one counts on its likeliest day."""

    given: dict[date, int]
    estimated: dict[date, int]
    dateless: int

    def by_month(self) -> list[Month]:
        """The months that have an article, in order."""
        months: dict[tuple[int, int], Month] = {}
        for day in sorted(self.given.keys() | self.estimated.keys()):
            first, given, estimated = months.get((day.year, day.month), (day, 0, 0))
            months[day.year, day.month] = Month(
                first, given + self.given.get(day, 0), estimated + self.estimated.get(day, 0)
            )
        return list(months.values())


class Topic(NamedTuple):
    topic_id: int
    name: str
    top_terms: list[str]
    events: int
    articles: int
    """Those in its events."""
    spans: list[tuple[date, date]]
    """Of its largest events, the largest first."""


class Event(NamedTuple):
    event_id: int
    topic_id: int
    topic: str
    first_day: date
    last_day: date
    top_terms: list[str]
    members: list[int]


class Placement(NamedTuple):
    """The event that an article belongs to."""

    event_id: int
    topic_id: int
    topic: str
    top_terms: list[str]


def volume(archive: Archive) -> Volume:
    given, estimated = (dict(archive.db.rows(f"browse.{kind}_by_day")) for kind in ("given", "estimated"))
    undated = given.pop(None, 0)
    return Volume(given, estimated, undated - sum(estimated.values()))


def topics(archive: Archive, run: Run, spans: int) -> list[Topic]:
    """The largest first, each with so many spans at most."""
    rows = archive.db.rows("browse.topics", run_id=run.run_id, spans=spans)
    return [Topic._make((*fields, list(zip(first, last, strict=True)))) for *fields, first, last in rows]


def topic_heading(archive: Archive, run: Run, topic_id: int) -> tuple[str, list[str]] | None:
    """Its name and top terms."""
    return archive.db.row("browse.topic", run_id=run.run_id, topic_id=topic_id)


def events_of_topic(archive: Archive, run: Run, topic_id: int) -> Sequence[int]:
    """The largest first."""
    return archive.db.columns("browse.events_of_topic", run_id=run.run_id, topic_id=topic_id)[0]


def events(archive: Archive, run: Run, event_ids: Iterable[int]) -> list[Event]:
    """In order of their first days."""
    return [Event(*row) for row in archive.db.rows("browse.events", run_id=run.run_id, ids=list(event_ids))]


def in_order_of_day(archive: Archive, event: Event) -> Sequence[int]:
    """Its members, by given or else estimated day."""
    return archive.db.columns("browse.in_order_of_day", ids=event.members)[0]


def event_of(archive: Archive, article_id: int) -> Placement | None:
    row = archive.db.row("browse.event_of", article_id=article_id)
    return row and Placement(*row)
