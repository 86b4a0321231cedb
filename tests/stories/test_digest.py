import json
import re
from datetime import date
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from newsroom import Newsroom, on

from dbtse.pipeline.digest import digest
from dbtse.pipeline.estimate import estimate
from dbtse.pipeline.ingest import ingest_records
from dbtse.pipeline.match import match
from dbtse.pipeline.update_stories import update_stories

ATOM = "{http://www.w3.org/2005/Atom}"


@pytest.fixture
def room(archive):
    room = Newsroom()
    articles = room.fill(range(3))
    ingest_records(archive, [a | {"url": f"https://{a['source']}.example/{a['id']}"} for a in articles])
    match(archive)
    return room


def shown(cli, *words):
    stories = json.loads(cli("digest", "--format", "json", *words).out)["stories"]
    return [[story["external_id"], *(other["external_id"] for other in story["others"])] for story in stories]


def test_each_story_of_the_latest_day_comes_once_widest_first(room, cli):
    stories = shown(cli)
    assert [len(story) for story in stories] == [3, 3, 1, 1, 1, 1, 1, 1]
    assert {name for story in stories for name in story} == {a["id"] for a in room.articles[24:]}
    for format in ("text", "markdown", "atom"):
        printed = cli("digest", "--format", format).out
        assert all(f"https://{a['source']}.example/{a['id']}" in printed for a in room.articles[24:])


def test_date_sources_and_prefer(room, cli):
    for outlet in "bc":
        stories = shown(cli, "--date", on(0), "--sources", "b,c", "--prefer", outlet)
        assert sorted(story[0] for story in stories[:2]) == [f"s0.0{outlet}", f"s0.1{outlet}"]
        assert [len(story) for story in stories] == [2, 2, 1, 1, 1, 1]
    assert f"Try {on(2)}" in cli("digest", "--date", on(9)).err
    assert "outlet 'z'" in cli("digest", "--prefer", "z", status=1).err


def test_pages_add_up(room, archive):
    pages = [digest(archive, limit=3, offset=offset) for offset in (0, 3, 6)]
    assert [story for page in pages for story in page.stories] == digest(archive).stories
    assert (pages[0].total, pages[0].earlier, pages[0].later) == (8, date.fromisoformat(on(1)), None)


def test_new_remembers_a_story_as_it_grows_and_across_runs(room, archive, cli):
    assert len(shown(cli, "--new", "--limit", 5)) == 5
    assert len(shown(cli, "--new")) == 3
    assert shown(cli, "--new") == []
    ingest_records(archive, [room.report("s2.0", "d", 3), room.report("fresh", "d", 3, id="fresh")])
    update_stories(archive)
    match(archive)
    assert shown(cli, "--new") == [["fresh"]]
    assert len(shown(cli)) == 2


def test_an_unmatched_article_is_shown_alone_with_a_note(room, archive, cli):
    ingest_records(archive, [room.report("late", "d", 2, id="late"), room.report("typo", "d", 900_000)])
    assert ["late"] in shown(cli)
    assert "Not matched yet" in cli("digest").err


def test_undated_articles_come_with_their_story_or_on_the_day_they_were_seen(room, archive, cli, query):
    undated = [room.report(event, "d", None, id=event, fetched_at=on(5)) for event in ("s2.0", "seen")]
    ingest_records(archive, [*undated, room.report("guessed", "d", None, id="guessed")])
    update_stories(archive)
    estimate(archive, method="nearest")
    assert shown(cli) == [["seen"]]
    assert "d (undated)" in cli("digest").out
    assert "s2.0" in shown(cli, "--date", on(2))[0] + shown(cli, "--date", on(2))[1]
    assert digest(archive, date.fromisoformat(on(2))).later == date.fromisoformat(on(5))
    for confidence, expected in [(0.5, []), (0.9, [["guessed"]])]:
        query("UPDATE dbtse.estimates SET estimated_on = %s, confidence = %s", [on(4), confidence])
        assert shown(cli, "--date", on(4)) == expected


@pytest.mark.parametrize("link", ["javascript:alert(1)", 'https://a.example/x) <b> "y'])
def test_markup_and_scripts_stay_inert(room, cli, query, link):
    title = "<script>x</script> [a](javascript:b) ![i](http://i.example) *c* &amp; \x1b[31m\n# d"
    query(
        "UPDATE dbtse.articles SET title = %s, body = %s, source = source || %s, url = %s",
        [title] * 3 + [link],
    )
    assert "\x1b" not in cli("digest").out

    page = MarkdownIt().render(cli("digest", "--format", "markdown").out)
    assert "&lt;script&gt;x&lt;/script&gt; [a](javascript:b) ![i](http://i.example) *c* &amp;amp;" in page
    feed = ElementTree.fromstring(cli("digest", "--format", "atom").out)
    assert feed.find(f"{ATOM}entry/{ATOM}title").text.startswith("<script>x</script>")
    page += "".join(content.text for content in feed.iter(f"{ATOM}content"))
    assert set(re.findall(r"<(\w+)", page)) <= {"h1", "h2", "p", "a"}
    links = {*re.findall(r'href="([^"]*)"', page), *(each.get("href") for each in feed.iter(f"{ATOM}link"))}
    assert links == ({"https://a.example/x%29%20%3Cb%3E%20%22y"} if link.startswith("https") else set())


def test_new_misses_nothing_that_arrived_between_two_readings(room, archive, cli):
    shown(cli, "--new")
    days = {"history": -30, "late": 1, "yesterday": 3, "today": 4}
    arrived = [room.report(name, "d", day, id=name) for name, day in days.items()]
    ingest_records(archive, [*arrived, room.report("seen", "d", None, id="seen", fetched_at=on(3))])
    update_stories(archive)
    assert shown(cli, "--new", "--sources", "a") == []
    assert sorted(shown(cli, "--new")) == [["late"], ["seen"], ["today"], ["yesterday"]]
    assert shown(cli, "--new") == []


def test_new_goes_on_from_the_first_day_of_the_calendar(room, cli, query):
    query("UPDATE dbtse.articles SET published_on = '0001-01-01'")
    assert shown(cli, "--new") and not shown(cli, "--new")
