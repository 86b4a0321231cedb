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
    highlights: list[int]
    """Its largest events, with those that go on for long put last."""


class Event(NamedTuple):
    event_id: int
    topic_id: int
    topic: str
    first_day: date
    last_day: date
    top_terms: list[str]


def volume(archive: Archive) -> Volume:
    given, estimated = (dict(archive.db.rows(f"browse.{kind}_by_day")) for kind in ("given", "estimated"))
    undated = given.pop(None, 0)
    return Volume(given, estimated, undated - sum(estimated.values()))


def topics(archive: Archive, run: Run, highlights: int) -> list[Topic]:
    """The largest first."""
    return [Topic(*row) for row in archive.db.rows("browse.topics", run_id=run.run_id, most=highlights)]


def topic_heading(archive: Archive, run: Run, topic_id: int) -> tuple[str, list[str]] | None:
    """Its name and top terms."""
    return archive.db.row("browse.topic", run_id=run.run_id, topic_id=topic_id)


def events_of_topic(archive: Archive, run: Run, topic_id: int) -> dict[int, int]:
    """How many articles each has, the largest first."""
    return dict(archive.db.rows("browse.events_of_topic", run_id=run.run_id, topic_id=topic_id))


def events(archive: Archive, run: Run, event_ids: Iterable[int]) -> dict[int, Event]:
    rows = archive.db.rows("browse.events", run_id=run.run_id, ids=list(event_ids))
    return {row.event_id: Event(*row) for row in rows}


def events_by_day(archive: Archive, run: Run, event_ids: Sequence[int]) -> list[dict[date, int]]:
    """For each event, its dated articles by day."""
    counts: dict[int, dict[date, int]] = {event_id: {} for event_id in event_ids}
    for event_id, day, articles in archive.db.rows(
        "browse.events_by_day", run_id=run.run_id, ids=list(counts)
    ):
        counts[event_id][day] = articles
    return list(counts.values())


def members(archive: Archive, run: Run, event_id: int) -> Sequence[int]:
    """By given or else estimated day."""
    return archive.db.columns("browse.members", run_id=run.run_id, event_id=event_id)[0]


def event_of(archive: Archive, run: Run, article_id: int) -> Event | None:
    event_id = archive.db.value("browse.event_of", run_id=run.run_id, article_id=article_id)
    return None if event_id is None else events(archive, run, [event_id])[event_id]
