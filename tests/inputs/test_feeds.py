"""Every request goes to a server of the test's own on the loopback interface; no name is really resolved."""

import gzip
import io
import threading
import time
from contextlib import suppress
from datetime import date
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from dbtse.pipeline.feeds import add_feed, pull_feeds
from dbtse.readers import http, linked_pages
from dbtse.readers.http import Allowance, Client, FetchError

STORY = "The harbour ferry sailed again this morning after a winter in dry dock, and the pier was full. " * 5
PAGE = f"<html><head><title>Ferry</title></head><body><article><p>{STORY}</p></article></body></html>"


class Site(ThreadingHTTPServer):
    """`pages` maps a path to a body, to (status, headers, body), or to a function of the request."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.pages, self.asked, self.times = {}, [], []

    def url(self, path, host="127.0.0.1"):
        return f"http://{host}:{self.server_port}{path}"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        self.server.times.append(time.monotonic())
        answer = self.server.pages.get(self.path, (404, {}, ""))
        with suppress(OSError):
            answer = answer(self) if callable(answer) else answer
            if answer is not None:
                status, headers, body = answer if isinstance(answer, tuple) else (200, {}, answer)
                self.send_response(status)
                for name, value in headers.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body if isinstance(body, bytes) else body.encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setattr(linked_pages, "PAUSE_SECONDS", 0)
    monkeypatch.setattr(http, "resolve", lambda host, port: ["127.0.0.1"])
    with Site() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def public_site(site, monkeypatch):
    """news.example passes for public, and every other name for private. All of them are the test's server."""
    resolved = []
    monkeypatch.setattr(http, "resolve", lambda host, port: resolved.append(host) or ["127.0.0.1"])
    monkeypatch.setattr(http, "is_public", lambda address: resolved[-1] == "news.example")
    return site


def rss(*links, title="Harbor Times", summary="In brief", day="Wed, 29 Jun 2016 02:00:00 +0900"):
    items = "".join(
        f"<item><title>Item {link}</title><link>{link}</link><description>{summary}</description>"
        f"<pubDate>{day}</pubDate></item>"
        for link in links
    )
    return f'<rss version="2.0"><channel><title>{title}</title>{items}</channel></rss>'


def bodies(query):
    return dict(query("SELECT substring(title from 6), body FROM dbtse.articles"))


def test_ingest_url_follows_a_redirect_and_resolves_links(cli, query, site):
    site.pages["/old"] = (301, {"Location": "/feed"}, "")
    site.pages["/feed"] = (200, {"Content-Encoding": "gzip"}, gzip.compress(rss("/a").encode()))
    cli("ingest", site.url("/old"))
    assert query("SELECT source, url, published_on FROM dbtse.articles") == [
        ("Harbor Times", site.url("/a"), date(2016, 6, 29))
    ]


def test_ingest_url_with_pages(cli, query, site):
    site.pages = {"/feed": rss("/a", "/gone"), "/a": PAGE}
    assert "HTTP 404" in cli("ingest", site.url("/feed"), "--pages").err
    assert bodies(query) == {"/a": STORY.strip(), "/gone": "In brief"}


def test_add_list_pull_and_remove(cli, query, site):
    def conditional(request):
        unchanged = request.headers["If-None-Match"] == '"1"'
        return (304, {}, "") if unchanged else (200, {"ETag": '"1"'}, rss("/a"))

    site.pages["/feed"] = conditional
    cli("feeds", "add", site.url("/feed"))
    assert "1 article added" in cli("feeds", "pull").out
    assert "unchanged" in cli("feeds", "pull").out
    assert "Harbor Times" in cli("feeds", "list").out
    cli("feeds", "remove", site.url("/feed"))
    assert "No feed" in cli("feeds", "pull").out
    assert bodies(query) == {"/a": "In brief"}


def test_an_edit_replaces_the_text_and_a_renamed_feed_adds_no_copy(archive, query, site):
    add_feed(archive, site.url("/feed"))
    for feed in (rss("/a"), rss("/a", "/b", title="The New Harbor Times", summary="Corrected")):
        site.pages["/feed"] = feed
        pull_feeds(archive)
    assert query("SELECT source, body FROM dbtse.articles") == [("Harbor Times", "Corrected")] * 2


def test_two_sites_with_one_title_stay_two_outlets(archive, query, site):
    site.pages["/feed"] = rss("/a", title="News").replace("<link>", "<guid>1</guid><link>")
    for host in ("one.example", "two.example"):
        add_feed(archive, site.url("/feed", host))
    pull_feeds(archive)
    assert query("SELECT source FROM dbtse.articles ORDER BY 1") == [("News",), ("News (two.example)",)]


def test_an_undated_item_is_bounded_by_the_pull(archive, query, site):
    site.pages["/feed"] = rss("/a", day="")
    add_feed(archive, site.url("/feed"))
    pull_feeds(archive)
    bounded = "SELECT published_on, not_after = (fetched_at AT TIME ZONE 'UTC')::date FROM dbtse.articles"
    assert query(bounded) == [(None, True)]


def test_dead_feeds_do_not_stop_the_rest(cli, query, site):
    site.pages = {"/down": (500, {}, ""), "/page": PAGE, "/cut": rss("/x")[:-20], "/feed": rss("/a")}
    site.pages["/loop"] = (302, {"Location": "/loop"}, "")
    cli("feeds", "add", *map(site.url, site.pages))
    cli("feeds", "pull", status=3)
    assert bodies(query) == {"/a": "In brief"}
    assert query("SELECT url FROM dbtse.feeds WHERE error IS NULL") == [(site.url("/feed"),)]
    assert "HTTP 500" in cli("feeds", "pull", site.url("/down"), status=1).err


def test_pages_obey_robots_and_are_fetched_once(archive, query, site):
    site.pages = {"/feed": rss("/a", "/private/b", "/c", "/d"), "/a": PAGE, "/private/b": PAGE, "/c": PAGE}
    site.pages["/d"] = (302, {"Location": "/private/b"}, "")
    site.pages["/robots.txt"] = "User-agent: *\nDisallow: /private/\nCrawl-delay: 0.2\n"
    add_feed(archive, site.url("/feed"), pages=True)
    pull_feeds(archive)
    pull_feeds(archive)
    assert site.asked == ["/feed", "/robots.txt", "/a", "/c", "/d", "/feed"]
    assert site.times[4] - site.times[1] >= 0.6
    assert bodies(query) == {
        "/a": STORY.strip(),
        "/private/b": "In brief",
        "/c": STORY.strip(),
        "/d": "In brief",
    }


def test_a_page_that_is_down_is_tried_again_and_never_costs_stored_text(archive, query, site):
    add_feed(archive, site.url("/feed"), pages=True)
    down = (503, {}, "")
    for summary, page, stored in (
        ("One", down, "One"),
        ("One", PAGE, STORY.strip()),
        ("Two", down, STORY.strip()),
    ):
        site.pages = {"/feed": rss("/a", summary=summary), "/a": page}
        pull_feeds(archive)
        assert bodies(query) == {"/a": stored}


@pytest.mark.parametrize("target", ["http://intranet.example:{port}/secret", "file://{folder}/secret"])
def test_a_public_feed_leads_nowhere_private(archive, query, public_site, tmp_path, target):
    (tmp_path / "secret").write_text(PAGE)
    target = target.format(port=public_site.server_port, folder=tmp_path)
    redirect = (302, {"Location": target}, "")
    public_site.pages = {"/feed": rss(target, "/hop"), "/hop": redirect, "/moved": redirect, "/secret": PAGE}
    for path in ("/feed", "/moved"):
        add_feed(archive, public_site.url(path, "news.example"), pages=True)
    feed, moved = pull_feeds(archive)
    assert feed.error is None and moved.error
    assert "/hop" in public_site.asked and "/secret" not in public_site.asked
    assert set(bodies(query).values()) == {"In brief"}


def test_a_feed_that_was_public_may_not_turn_private(archive, public_site, monkeypatch):
    public_site.pages["/feed"] = rss("/a")
    add_feed(archive, public_site.url("/feed", "news.example"))
    pull_feeds(archive)
    monkeypatch.setattr(http, "is_public", lambda address: False)
    assert "private address" in pull_feeds(archive)[0].error
    assert public_site.asked == ["/feed"]


def test_which_addresses_are_public():
    private = "127.0.0.1 10.0.0.1 172.16.0.1 192.168.1.1 169.254.0.1 100.64.0.1 0.0.0.0 224.0.0.1"
    private += " ::1 :: fe80::1 fd00::1 fec0::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 2002:a00:1::"
    assert [address for address in private.split() if http.is_public(address)] == []
    assert all(map(http.is_public, ("93.184.216.34", "2606:2800:220:1::1", "64:ff9b::5db8:d822")))


def test_limits_of_size_and_time(site, monkeypatch):
    def trickle(request):
        request.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n")
        for _ in range(200):
            request.wfile.write(b"x")
            time.sleep(0.02)

    site.pages = {"/trickle": trickle, "/silent": lambda request: time.sleep(2)}
    site.pages["/bomb"] = (200, {"Content-Encoding": "gzip"}, gzip.compress(b" " * 2**23))
    site.pages["/short"] = (200, {"Content-Length": "100"}, "only this")
    for path, message in (("/bomb", "limit of 1 MiB"), ("/short", "Connection broken")):
        with pytest.raises(FetchError, match=message):
            Client().fetch(site.url(path), io.BytesIO(), Allowance(2**20, 30))
    with pytest.raises(FetchError, match="took over"):
        Client().fetch(site.url("/trickle"), io.BytesIO(), Allowance(2**20, 0.2))
    monkeypatch.setattr(http, "SILENCE_SECONDS", 0.2)
    with pytest.raises(FetchError, match="silent"):
        Client().fetch(site.url("/silent"), io.BytesIO())


def test_a_password_in_a_url_is_refused_and_not_shown(cli, site):
    for words in (("feeds", "add"), ("ingest",)):
        assert "swordfish" not in cli(*words, site.url("/feed", "me:swordfish@127.0.0.1"), status=1).err
    assert site.asked == []


def test_two_sections_of_one_outlet_that_count_from_1_keep_their_items(archive, query, site):
    for section in ("sport", "money"):
        feed = rss(f"/{section}/1", summary=section)
        site.pages[f"/{section}"] = feed.replace("<link>", '<guid isPermaLink="false">1</guid><link>')
        add_feed(archive, site.url(f"/{section}"), source="Harbor")
    pull_feeds(archive)
    assert bodies(query) == {"/sport/1": "sport", "/money/1": "money"}


def test_items_that_link_to_parts_of_one_page_are_all_kept(archive, query, site):
    add_feed(archive, site.url("/feed"))
    for links in (("/live#1", "/live#2"), ("/live#2", "/live#3")):
        site.pages["/feed"] = rss(*links)
        pull_feeds(archive)
    assert query("SELECT count(*), count(DISTINCT title) FROM dbtse.articles") == [(3, 3)]
