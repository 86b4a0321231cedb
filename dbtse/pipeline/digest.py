"""A day's news, each story once."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date, datetime, timedelta
from typing import NamedTuple

from dbtse.errors import InputError
from dbtse.pipeline.archive import Archive
from dbtse.pipeline.outlets import find_outlets
from dbtse.pipeline.runs import current_run

_WEB_ADDRESS = re.compile(r"https?://[^\x00-\x1f\x7f]+", re.IGNORECASE)
_HEADLINE, _SUMMARY = 100, 280
_LATE = timedelta(days=7)
"""An article that arrives this far behind what has been read is history, and not news."""


class Report(NamedTuple):
    """One article of a story."""

    article_id: int
    external_id: str | None
    source: str | None
    title: str
    url: str | None
    published_on: date | None
    published_at: datetime | None
    opening: str
    is_representative: bool
    is_first: bool
    copy_of: int | None

    @property
    def link(self) -> str | None:
        """The URL, if it is one that is safe to follow."""
        return self.url if self.url and _WEB_ADDRESS.fullmatch(self.url) else None

    @property
    def headline(self) -> str:
        return " ".join(self.title.split()) or _shortened(self.opening, _HEADLINE)

    @property
    def summary(self) -> str:
        return _shortened(self.opening, _SUMMARY)

    @property
    def outlet(self) -> str:
        return " ".join((self.source or "unknown outlet").split())


class Story(NamedTuple):
    story_id: int | None
    """None for an article that has not been matched yet."""
    lead: Report
    """The article to show."""
    others: list[Report]
    """The rest, in order of publication."""
    first_source: str | None
    """Who published first, where several outlets tell the story and the dates say so."""

    @property
    def reports(self) -> list[Report]:
        return [self.lead, *self.others]

    @property
    def elsewhere(self) -> list[Report]:
        """The earliest article of each other outlet, with a link if it has any."""
        best: dict[str | None, Report] = {}
        for report in self.others:
            if report.source not in best or (report.link and not best[report.source].link):
                best[report.source] = report
        return [report for source, report in best.items() if source != self.lead.source]


class Digest(NamedTuple):
    day: date
    stories: list[Story]
    total: int
    """The stories of all pages."""
    unmatched: int
    """The day's articles that the current run lacks, each of which is shown alone."""
    earlier: date | None
    later: date | None
    """The nearest other days that have articles."""


def digest(
    archive: Archive,
    day: date | None = None,
    *,
    sources: Iterable[str] | None = None,
    prefer: Iterable[str] | None = None,
    new: bool = False,
    limit: int | None = None,
    offset: int = 0,
) -> Digest:
    """The stories with an article on the day, by default the latest, most widely told first.

    A story with no dated article is filed as the view `undated_news` says.
    `prefer` lists the outlets whose article to show. `new` leaves out what `mark_shown` has recorded,
    and with no day given adds the earlier days' stories that have arrived since the reading began.
    """
    if offset < 0 or (limit is not None and limit < 1):
        raise InputError("a digest's limit is at least 1, and its offset at least 0")
    db, sources, prefer = archive.db, find_outlets(archive, sources), find_outlets(archive, prefer)
    began, reached = db.row("digest.reading") if new and not day else (None, None)
    day = day or db.value("digest.day_before", day=None, sources=sources)
    if not (day := day or db.value("digest.day_after", day=date.min)):
        raise InputError("the archive has no dated article. Load some with `dbtse ingest FILE`")
    run = current_run(archive, "stories")
    since = reached and max(min(reached, day), date.min + _LATE) - _LATE
    (keys,) = db.columns(
        "digest.stories",
        run_id=run and run.run_id,
        day=day,
        sources=sources,
        new=new,
        since=since,
        began=began,
    )
    stories = stories_of(archive, keys[offset:][:limit], day=day, sources=sources, prefer=prefer or ())
    earlier, later = (
        db.value("digest.day_before", day=day, sources=None),
        db.value("digest.day_after", day=day),
    )
    return Digest(day, stories, len(keys), sum(key < 0 for key in keys), earlier, later)


def stories_of(
    archive: Archive,
    story_ids: Sequence[int],
    *,
    day: date | None = None,
    sources: Sequence[str] | None = None,
    prefer: Sequence[str] = (),
) -> list[Story]:
    """Those of them that the current run has. A preferred outlet leads, else an article of the day."""
    members: defaultdict[int, list[Report]] = defaultdict(list)
    for key, *fields in zip(*archive.db.columns("digest.members", stories=list(story_ids)), strict=True):
        members[key].append(Report(*fields))

    def rank(report: Report) -> tuple[int, bool, bool]:
        preference = prefer.index(report.source) if report.source in prefer else len(prefer)
        return preference, day is not None and report.published_on != day, not report.is_representative

    stories = []
    for key in story_ids:
        if reports := [report for report in members[key] if not sources or report.source in sources]:
            lead, first = (
                min(reports, key=rank),
                {report.source for report in members[key] if report.is_first},
            )
            is_known = len(first) == 1 and len({report.source for report in members[key]}) > 1
            others = [report for report in reports if report is not lead]
            stories.append(Story(key if key > 0 else None, lead, others, first.pop() if is_known else None))
    return stories


def mark_shown(archive: Archive, shown: Digest) -> None:
    """Record the stories by their articles, so that one is known again after it grows or merges."""
    archive.db.execute(
        "digest.mark_shown", ids=[r.article_id for story in shown.stories for r in story.reports]
    )


def _shortened(text: str, length: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"
