"""The pages for looking over an archive: its articles in time, topics, events and suspect dates."""

from flask import Blueprint, abort

from dbtse.pipeline import browse, overview
from dbtse.pipeline.runs import current_run
from dbtse.web import plots
from dbtse.web.visit import KEY, page_of, render, snapshot

_EVENTS_IN_LANE = 25
_GONE = "The current run has no such {}. Each run numbers them anew."

pages = Blueprint("archive", __name__)


@pages.get("/archive")
def over_time() -> str:
    with snapshot() as archive:
        volume = overview.volume(archive)
        runs = {"dates": current_run(archive, "dates"), "stories": current_run(archive, "stories")}
    if not volume.given and not volume.estimated:
        return render("unfilled.html", has_articles=volume.dateless > 0)
    chart, strays = plots.over_time(volume.given, volume.estimated)
    return render(
        "archive.html", volume=volume, months=volume.by_month(), chart=chart, strays=strays, runs=runs
    )


@pages.get("/topics")
def topics() -> str:
    with snapshot() as archive:
        run = current_run(archive, "dates")
        page = page_of(overview.topics(archive, run, _EVENTS_IN_LANE) if run else [])
        events = (
            overview.events(archive, run, (key for t in page.items for key in t.highlights)) if run else {}
        )
    lanes = [[events[key] for key in topic.highlights] for topic in page.items]
    chart, labels = plots.timeline(lanes) if events else (None, [[] for _ in lanes])
    return render("topics.html", run=run, page=page, chart=chart, labels=labels)


@pages.get(f"/topics/<{KEY}:topic_id>")
def topic(topic_id: int) -> str:
    with snapshot() as archive:
        run = current_run(archive, "dates")
        if not run or not (heading := overview.topic_heading(archive, run, topic_id)):
            abort(404, _GONE.format("topic"))
        sizes = overview.events_of_topic(archive, run, topic_id)
        page = page_of(list(sizes))
        events = overview.events(archive, run, page.items)
        counts = overview.events_by_day(archive, run, page.items)
    chart = plots.ridges([events[key] for key in page.items], counts) if events else None
    return render("topic.html", heading=heading, page=page, events=events, sizes=sizes, chart=chart)


@pages.get(f"/events/<{KEY}:event_id>")
def event(event_id: int) -> str:
    with snapshot() as archive:
        run = current_run(archive, "dates")
        if not run or not (found := overview.events(archive, run, [event_id])):
            abort(404, _GONE.format("event"))
        page = page_of(overview.members(archive, run, event_id))
        entries = browse.entries(archive, page.items)
    return render("event.html", event=found[event_id], page=page, entries=entries)


@pages.get("/suspects")
def suspects() -> str:
    with snapshot() as archive:
        run, page = current_run(archive, "dates"), page_of(browse.suspects(archive))
        entries = browse.entries(archive, (suspect.article_id for suspect in page.items))
    return render("suspects.html", run=run, page=page, entries=entries)
