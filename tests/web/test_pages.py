"""What the pages say, against plain SQL on the same archive."""

from collections import Counter
from xml.etree import ElementTree

import feedparser
import hostile
import planted
import pytest
from selectolax.lexbor import LexborHTMLParser

from dbtse.pipeline.archive import connect
from dbtse.pipeline.estimate import estimate
from dbtse.pipeline.ingest import ingest_records
from dbtse.web.markup import span
from dbtse.web.visit import PAGE_SIZE


def read(client, address, status=200, **parameters):
    response = client.get(address, query_string=parameters or None)
    assert response.status_code == status, response.text
    return LexborHTMLParser(response.text)


def texts(page, selector):
    return [" ".join(node.text().split()) for node in page.css(selector)]


def keys(page, selector):
    return [int(node.attributes["href"].rpartition("/")[2]) for node in page.css(selector)]


def crawl(client):
    """Every page that links lead to from the front page, by address."""
    pages, waiting = {}, ["/", "/search?q=zeppelin"]
    while waiting:
        if (address := waiting.pop()) not in pages:
            response = client.get(address)
            assert response.status_code == 200, address
            pages[address] = response.text
            waiting += [a.attributes["href"] for a in LexborHTMLParser(response.text).css("a[href^='/']")]
    return pages


def test_front_page_shows_each_story_of_the_latest_day_once(client, query):
    ((latest,),) = query("SELECT max(published_on) FROM dbtse.articles")
    assert read(client, "/").css_first("[name=day]").attributes["value"] == str(latest)
    story_of = dict(query("SELECT article_id, story_id FROM dbtse.current_stories"))
    told = query("SELECT story_id FROM dbtse.current_stories WHERE published_on = '2024-01-08'")
    shown = keys(read(client, "/", day="2024-01-08"), ".stories h2 a")
    assert len(shown) < len(told)
    assert Counter(story_of[lead] for lead in shown) == Counter({story for (story,) in told})


def test_a_story_names_its_outlets_links_to_them_and_says_who_was_first(client, query):
    query("UPDATE dbtse.articles SET published_on = '2024-01-07' WHERE external_id = 'np-1'")
    top = read(client, "/", day="2024-01-08").css_first(".top")
    links = {a.text(): a.attributes["href"] for a in top.css("a.outlet")}
    assert links["Harbour Courier"] == "https://hc.example/news/1"
    assert links["Northgate Post"] == "https://np.example/news/1"
    assert "Northgate Post first" in " ".join(top.text().split())
    assert len(top.css(".tag")) == 1


def test_chosen_outlets_limit_the_page_and_its_feed(client):
    page = read(client, "/", day="2024-01-08", outlet=["港新聞", "Northgate Post", ""])
    assert set(texts(page, ".stories .outlet")) == {"港新聞", "Northgate Post"}
    assert {box.attributes["value"] for box in page.css("[checked]")} == {"港新聞", "Northgate Post"}
    assert texts(page, ".stories a[lang=ja]") == ["台風で空港が閉鎖"]
    response = client.get(page.css_first(".dateline .byline a").attributes["href"])
    feed = feedparser.parse(response.data)
    assert (response.mimetype, feed.version, feed.bozo) == ("application/atom+xml", "atom10", False)
    assert [entry.title for entry in feed.entries] == texts(page, ".stories h2")
    assert "day=" not in page.css_first("link[rel=alternate]").attributes["href"]


def test_pages_of_a_long_day_hold_every_article_once(new_database, client_of):
    url = new_database()
    with connect(url) as archive:
        planted.store(archive, planted.news(1, PAGE_SIZE + 5, undated=0))
    client = client_of(url)
    first = read(client, "/")
    second = read(client, first.css_first("[rel=next]").attributes["href"])
    assert sorted(keys(first, ".stories h2 a") + keys(second, ".stories h2 a")) == [*range(1, PAGE_SIZE + 6)]
    assert not second.css("[rel=next]")
    assert texts(first, ".notice code") == ["dbtse match --run"]
    assert "no such page" in read(client, "/", page=10**30).text()


def test_an_estimated_article_shows_its_interval_curve_clues_and_neighbours(client, query):
    ((article, body, earliest, latest),) = query(
        "SELECT article_id, body, earliest, latest FROM dbtse.current_estimates JOIN dbtse.articles "
        "USING (article_id) WHERE body LIKE '%day %' AND earliest NOTNULL ORDER BY confidence DESC LIMIT 1"
    )
    page = read(client, f"/articles/{article}")
    assert " ".join(texts(page, ".body p")) == " ".join(body.split())
    assert any(mark.endswith("day") for mark in texts(page, ".body mark"))
    assert texts(page, "#date dd")[0] == span(earliest, latest)
    assert page.css("#date svg path")
    behind = query("SELECT neighbor_id FROM dbtse.neighbors WHERE article_id = %s ORDER BY rank", [article])
    assert behind
    assert keys(page, "#neighbors h3 a") == [neighbor for (neighbor,) in behind]


def test_an_article_leads_to_its_story_and_event(client, query, key):
    article = key("hc-1")
    page = read(client, f"/articles/{article}")
    assert texts(page, ".body mark") == ["Monday"]
    for view, group, link in [("stories", "story_id", "#story > p > a"), ("events", "event_id", "#event a")]:
        members = query(
            f"SELECT b.article_id FROM dbtse.current_{view} AS a JOIN dbtse.current_{view} AS b "
            f"USING ({group}) WHERE a.article_id = {article} ORDER BY 1"
        )
        listed = keys(read(client, page.css_first(link).attributes["href"]), ".listing h2 a")
        assert len(listed) > 1
        assert sorted(listed) == [member for (member,) in members]


def test_archive_counts_agree_with_the_timeline_and_are_never_stale(client, query):
    def expected():
        origins = Counter(origin for (origin,) in query("SELECT origin FROM dbtse.timeline"))
        return [str(n) for n in (origins.total(), origins["given"], origins["estimated"], origins[None])]

    before = expected()
    assert texts(read(client, "/archive"), ".totals dd") == before
    query("UPDATE dbtse.articles SET published_on = '2024-02-02' WHERE external_id = 'hostile-3'")
    query("DELETE FROM dbtse.articles WHERE external_id = 'hc-1'")
    page = read(client, "/archive")
    assert texts(page, ".totals dd") == expected() != before
    cells = [int(cell) for cell in texts(page, "tbody td")]
    assert [str(sum(cells[::2])), str(sum(cells[1::2]))] == expected()[1:3]


@pytest.mark.parametrize("day", ["0001-01-01", "9999-12-31"])
def test_a_wild_date_breaks_no_page(client, query, key, day):
    query("UPDATE dbtse.articles SET published_on = %s WHERE external_id = 'hc-1'", [day])
    assert "leaves out 1 article" in read(client, "/archive").text()
    assert key("hc-1") in keys(read(client, "/", day=day), ".stories h2 a")
    assert client.get(f"/feed.atom?day={day}").status_code == 200


def test_a_planted_wrong_date_is_listed_as_suspect(new_database, client_of):
    url, articles = new_database(), planted.news(40, 8, undated=8)
    articles[8]["published_at"] = articles[-2]["published_at"]
    with connect(url) as archive:
        planted.store(archive, articles)
        estimate(archive)
    client = client_of(url)
    page = read(client, "/suspects")
    assert texts(page, ".listing h2") == [articles[8]["title"]]
    article = read(client, page.css_first(".listing h2 a").attributes["href"])
    assert "suspect" in article.css_first("#date .notice").text()


def test_search_finds_english_and_japanese(client):
    assert "Tolland" in texts(read(client, "/search", q="tolland bridges"), ".listing h2")[0]
    assert texts(read(client, "/search", q="空港の台風"), ".listing h2")[0] == "台風で空港が閉鎖"
    assert "No article holds" in read(client, "/search", q="xyzzy").text()


def test_every_link_works_and_markup_stays_inert_on_every_page(client):
    pages = crawl(client)
    kinds = {address.partition("?")[0].split("/")[1] for address in pages}
    assert kinds >= {"", "feed.atom", "articles", "archive", "topics", "events", "suspects", "search"}
    for address, text in pages.items():
        if address.startswith("/feed.atom"):
            feed = ElementTree.fromstring(text)
            assert all(link.get("href").startswith("http") for link in feed.iterfind(".//{*}link"))
            text = "".join(content.text for content in feed.iterfind(".//{*}content"))
        assert hostile.live_markup(text) == [], address
    assert hostile.TITLE in texts(LexborHTMLParser(pages["/?day=2024-01-15"]), ".stories h2")
    feed = ElementTree.fromstring(pages["/feed.atom?day=2024-01-15"])
    assert (hostile.TITLE, None) in [
        (title.text, title.get("type")) for title in feed.iterfind(".//{*}title")
    ]


def test_what_a_visitor_types_stays_inert(client):
    for address, name in [("/search", "q"), ("/", "outlet"), ("/", "day")]:
        page = client.get(address, query_string={name: hostile.TITLE}).text
        assert "alert(1)" in page
        assert hostile.live_markup(page) == []


def test_empty_states_name_the_command_to_run(new_database, client_of):
    url = new_database()
    client = client_of(url)

    def advice(address):
        return texts(read(client, address), "main code")

    assert all("dbtse ingest FILE" in advice(address) for address in ("/", "/archive", "/search?q=a"))
    assert feedparser.parse(client.get("/feed.atom").data).version == "atom10"
    articles = planted.news(6, 3)
    with connect(url) as archive:
        planted.store(archive, [article for article in articles if not article["published_at"]])
        assert "No article has a date" in read(client, "/").text()
        planted.store(archive, articles)
        for address in ("/archive", "/topics", "/suspects", "/articles/1", "/estimated?day=2021-03-01"):
            assert "dbtse estimate --run" in advice(address), address
        assert "dbtse match --run" in advice("/articles/1")
        estimate(archive, method="nearest")
    assert advice("/topics") == advice("/suspects") == ["dbtse estimate --run"]
    assert "/articles/1" in crawl(client)


def test_bare_articles_and_the_papers_method_leave_no_page_broken(archive, client, query):
    bare = [
        {"body": "No title, outlet or id, on 3 May.", "published_at": "2024-01-08"},
        {"title": "?!", "language": "xx"},
        {"title": "الجسر مغلق يوم الاثنين", "published_at": "2024-01-08"},
    ]
    ingest_records(archive, bare)
    estimate(archive, method="uejima")
    query("DELETE FROM dbtse.articles WHERE source = 'Harbour Courier'")
    assert "No title, outlet or id" in crawl(client)["/?day=2024-01-08"]
    ((undatable,),) = query("SELECT article_id FROM dbtse.articles WHERE title = '?!'")
    assert "could not be dated" in read(client, f"/articles/{undatable}").text()


@pytest.mark.parametrize(
    ("address", "status", "cause"),
    [
        ("/?day=yesterday", 400, "2024-03-31"),
        ("/?outlet=Harbor+Courier", 400, "Harbour Courier"),
        ("/?outlet=%00", 400, "NUL"),
        ("/?page=two", 400, "numbered from 1"),
        ("/estimated", 400, "Name a day"),
        ("/search?q=" + "x" * 2001, 400, "at most 2,000"),
        ("/articles/99999", 404, "no article"),
        ("/articles/99999/story", 404, "No story"),
        ("/articles/" + "9" * 30, 404, "Not Found"),
        ("/topics/9999999999", 404, "no such topic"),
        ("/events/9999999999", 404, "no such event"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_address_gets_a_page_that_names_the_cause(client, address, status, cause):
    assert cause in read(client, address, status).css_first("main").text()
