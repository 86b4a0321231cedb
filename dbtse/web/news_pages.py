"""The pages for reading: a day's stories and their feed, an article, a story, and search."""

from datetime import date

from flask import Blueprint, Response, abort, request

from dbtse.errors import InputError
from dbtse.pipeline import browse, overview
from dbtse.pipeline.digest import Digest, digest
from dbtse.pipeline.digest_formats import as_atom
from dbtse.pipeline.explain_date import explain_date, time_phrases
from dbtse.pipeline.outlets import find_outlets
from dbtse.pipeline.runs import current_run
from dbtse.pipeline.search import search as search_archive
from dbtse.web import plots
from dbtse.web.visit import (
    KEY,
    PAGE_SIZE,
    Page,
    asked_day,
    asked_outlets,
    asked_page,
    link,
    page_of,
    render,
    snapshot,
)

FEED_STORIES = 200
LONGEST_QUERY = 2000
_IN_MARGIN = 6

pages = Blueprint("news", __name__)


@pages.get("/")
def front() -> str:
    day, number = asked_day(), asked_page()
    with snapshot() as archive:
        if not browse.has_dates(archive):
            return render("unfilled.html", has_articles=browse.has_articles(archive))
        chosen = find_outlets(archive, asked_outlets())
        news = digest(archive, day, sources=chosen, limit=PAGE_SIZE, offset=(number - 1) * PAGE_SIZE)
        estimated = browse.estimated_on(archive, news.day, chosen)
        leads = browse.entries(archive, (story.lead.article_id for story in news.stories))
        return render(
            "front.html",
            news=news,
            page=Page(list(zip(news.stories, leads, strict=True)), number, news.total),
            chosen=chosen or [],
            outlets=browse.outlets_of_day(archive, news.day),
            estimated=Page(browse.entries(archive, estimated[:_IN_MARGIN]), 1, len(estimated)),
            run=current_run(archive, "stories"),
        )


@pages.get("/feed.atom")
def feed() -> Response:
    day = asked_day()
    with snapshot() as archive:
        if browse.has_dates(archive):
            news = digest(archive, day, sources=asked_outlets(), limit=FEED_STORIES)
        else:
            news = Digest(day or date.today(), [], 0, 0, None, None)
    return Response(as_atom(news, link(_external=True)), mimetype="application/atom+xml")


@pages.get("/estimated")
def estimated() -> str:
    if not (day := asked_day()):
        raise InputError("name a day, as in /estimated?day=2024-03-31")
    with snapshot() as archive:
        page = page_of(browse.estimated_on(archive, day, find_outlets(archive, asked_outlets())))
        entries, run = browse.entries(archive, page.items), current_run(archive, "dates")
    return render("estimated.html", day=day, page=page, entries=entries, run=run)


@pages.get(f"/articles/<{KEY}:article_id>")
def article(article_id: int) -> str:
    with snapshot() as archive:
        if not (found := browse.entries(archive, [article_id])):
            abort(404, "The archive has no article with that number.")
        dating, story = explain_date(archive, article_id), browse.story_of(archive, article_id)
        fellows = [r.article_id for r in story.reports if r.article_id != article_id] if story else []
        near = [neighbor.article_id for neighbor in dating.neighbors]
        near = near or [key for key in browse.nearest(archive, article_id, _IN_MARGIN) if key not in fellows]
        nearest = browse.entries(archive, near)
        in_story = browse.entries(archive, fellows[:_IN_MARGIN])
        event = dating.run and overview.event_of(archive, dating.run, article_id)
    curve = None
    if dating.curve and dating.estimated_on and dating.earliest and dating.latest:
        curve = plots.date_curve(dating.curve, dating.estimated_on, (dating.earliest, dating.latest))
    return render(
        "article.html",
        entry=found[0],
        dating=dating,
        curve=curve,
        phrases=dating.phrases or time_phrases(dating, found[0].language),
        nearest=nearest,
        story=story,
        in_story=in_story,
        event=event,
    )


@pages.get(f"/articles/<{KEY}:article_id>/story")
def story(article_id: int) -> str:
    with snapshot() as archive:
        if not (told := browse.story_of(archive, article_id)):
            abort(404, "No story has an article with that number. `dbtse match --run` finds the stories.")
        page = page_of(told.reports)
        lead, *entries = browse.entries(archive, (r.article_id for r in (told.lead, *page.items)))
    return render("story.html", story=told, lead=lead, page=page, entries=entries)


@pages.get("/search")
def search() -> str:
    if len(query := request.args.get("q", "").strip()) > LONGEST_QUERY:
        raise InputError(f"a search takes at most {LONGEST_QUERY:,} characters")
    with snapshot() as archive:
        if not browse.has_articles(archive):
            return render("unfilled.html", has_articles=False)
        hits = search_archive(archive, query, PAGE_SIZE) if query else []
        entries = browse.entries(archive, (hit.article_id for hit in hits))
    return render("search.html", query=query, entries=entries, is_full=len(hits) == PAGE_SIZE)
