"""The nightly job: fetch what is new, and add it to the current runs."""

from datetime import UTC, datetime
from typing import NamedTuple

from dbtse.pipeline.archive import Archive
from dbtse.pipeline.attach import sync_tables
from dbtse.pipeline.feeds import pull_feeds
from dbtse.pipeline.ingest import Refresh
from dbtse.pipeline.match import match
from dbtse.pipeline.runs import Run
from dbtse.pipeline.spaces import current_space
from dbtse.pipeline.update_dates import DatesUpdate, update_dates
from dbtse.pipeline.update_stories import StoryUpdate, update_stories

STALE_SHARE = 0.25
"""A full run is due when the archive's size has moved this far from the one that the run was fitted on."""
STALE_DAYS = 90
"""Or when articles are still being added to a run this old."""


class Update(NamedTuple):
    refreshes: list[Refresh]
    """What came of each feed and attached table. One that fails does not stop the rest."""
    dates: DatesUpdate | None = None
    stories: StoryUpdate | Run | None = None
    """A Run if this was the first. Both are None for an empty archive."""
    due: dict[str, str] | None = None
    """The kinds of which a full run is due, and why."""


def update(archive: Archive, *, pull: bool = True) -> Update:
    """Pull feeds and sync tables, then date and match what is new or changed, in one transaction.

    Where there is no run to add to, a first one is made with the defaults.
    """
    refreshes = [*pull_feeds(archive), *sync_tables(archive)] if pull else []
    with archive.writing():
        if not (articles := current_space(archive).articles):
            return Update(refreshes)
        dates, stories = update_dates(archive), update_stories(archive)
        added = [(part.run, part.articles) for part in (dates, stories) if part]
        due = {run.kind: why for run, revised in added if (why := _why_due(run, articles, revised))}
        return Update(refreshes, dates, stories or match(archive), due)


def _why_due(run: Run, articles: int, revised: int) -> str | None:
    if abs(articles - run.articles) > STALE_SHARE * run.articles:
        return f"{run.name} was fitted on {run.articles:,} articles, and there are now {articles:,}"
    age = (datetime.now(UTC) - run.finished_at).days
    return f"{run.name} was fitted {age} days ago" if revised and age > STALE_DAYS else None
