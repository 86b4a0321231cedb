import gzip
import io
import json
from datetime import UTC, date, datetime

import pytest
from reading import read, rejected
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from dbtse.errors import InputError

DAY = date(2016, 6, 29)
URL = "https://harbor.example/ferry"
RSS = f"""<?xml version="1.0" encoding="utf-8"?>
<rss version="2.0"><channel><title>Harbor Times</title><item>
<title>Café &amp; ferry</title><link>{URL}?utm_source=rss</link><guid isPermaLink="false">7</guid>
<pubDate>Wed, 29 Jun 2016 02:00:00 JST</pubDate>
<description><![CDATA[<p>It <b>sa</b>ils.</p><script>x()</script><p>1 &lt; 2</p>]]></description>
</item></channel></rss>"""
ATOM = f"""<feed xmlns="http://www.w3.org/2005/Atom"><title>Harbor Times</title><entry>
<id>7</id><title>Café &amp; ferry</title><link href="{URL}"/><summary>Short</summary>
<published>2016-06-29T02:00:00+09:00</published><updated>2016-07-09T00:00:00Z</updated>
<content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml">It sails.<br/>1 &lt; 2</div></content>
</entry></feed>"""
RDF = f"""<rdf:RDF xmlns="http://purl.org/rss/1.0/" xmlns:dc="http://purl.org/dc/elements/1.1/"
xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><channel><title>Harbor Times</title></channel>
<item rdf:about="7"><title>Café &amp; ferry</title><link>{URL}</link>
<dc:date>2016-06-29T02:00:00+09:00</dc:date>
<description>It sails.&lt;br&gt;1 &amp;lt; 2</description></item></rdf:RDF>"""
ITEM = {"id": 7, "url": URL, "title": "Café & ferry", "date_published": "2016-06-29T02:00:00+09:00"}
JSON_FEED = json.dumps(
    {
        "version": "https://jsonfeed.org/version/1.1",
        "title": "Harbor Times",
        "items": [ITEM | {"content_html": "<p>It sails.<p>1 &lt; 2"}],
    }
)


@pytest.mark.parametrize(
    "content",
    [RSS, ATOM, RDF, JSON_FEED, RSS.encode("utf-16"), RSS.replace("utf-8", "iso-8859-1").encode("latin-1")],
    ids=["rss", "atom", "rdf", "json", "utf-16", "latin-1"],
)
def test_feeds(tmp_path, content):
    [a], _ = read(tmp_path, "feed", content)
    assert a[:5] == ("Café & ferry", "It sails.\n1 < 2", "7", "Harbor Times", URL)
    assert (a.published_on, a.published_at) == (DAY, datetime(2016, 6, 28, 17, tzinfo=UTC))


def test_an_entry_that_was_only_updated_is_bounded(tmp_path):
    [a], _ = read(tmp_path, "a.xml", ATOM.replace("published>", "other>"))
    assert (a.published_on, a.not_after, a.date_origin) == (None, date(2016, 7, 9), "modified")


def test_a_feed_cannot_bring_in_a_local_file(tmp_path):
    (tmp_path / "secret").write_text("swordfish")
    doctype = f'<!DOCTYPE rss [<!ENTITY s SYSTEM "file://{tmp_path}/secret">]>\n<rss'
    feed = RSS.replace("<rss", doctype).replace("Café", "&s;").replace(URL, f"file://{tmp_path}/secret")
    [a], _ = read(tmp_path, "a.xml", feed)
    assert "swordfish" not in repr(a) and a.url is None


@pytest.mark.parametrize(("content", "message"), [(RSS[:-40], "cut short"), ("<a><b/></a>", "not an RSS")])
def test_what_is_no_whole_feed_is_refused(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, "a.xml", content)


STORY = "The harbour ferry sailed again this morning after a winter in dry dock, and the pier was full. " * 4


def page(head="", byline=""):
    return f"""<!DOCTYPE html><html><head><title>Ferry returns</title>{head}</head><body>
    <nav><a href="/">Home</a></nav><article><h1>Ferry returns</h1>{byline}<p>{STORY}</p>
    <p>Its keel was laid on 2001-03-04, the yard says. {STORY}</p></article>
    <footer>© 2019 Harbor</footer></body></html>"""


def meta(name, content):
    return f'<meta property="{name}" content="{content}">'


EDITED = meta("article:modified_time", "2018-01-02T00:00:00Z")


@pytest.mark.parametrize(
    ("html", "published", "not_after"),
    [
        (page(EDITED + meta("article:published_time", "2016-06-29T02:00:00+09:00")), DAY, None),
        (page('<script type="application/ld+json">{"datePublished": "2016-06-29"}</script>'), DAY, None),
        (page(byline='<time datetime="1987-04-21">21 April 1987</time>'), date(1987, 4, 21), None),
        (page(byline='<span class="date">June 29, 2016</span>'), DAY, None),
        (page(EDITED), None, date(2018, 1, 2)),
        (page('<meta itemprop="copyrightYear" content="2019">'), None, None),
    ],
    ids=["meta", "json-ld", "before-1995", "byline", "only-edited", "only-copyright"],
)
def test_pages_are_dated_by_their_original_date_or_not_at_all(tmp_path, html, published, not_after):
    [a], _ = read(tmp_path, "a.html", html)
    assert (a.title, a.published_on, a.not_after) == ("Ferry returns", published, not_after)
    assert STORY.strip() in a.body and "Home" not in a.body


def test_warc(tmp_path):
    content = io.BytesIO()
    writer = WARCWriter(content)
    for status, kind in (("200 OK", "text/html"), ("200 OK", "image/png"), ("404 Not Found", "text/html")):
        http = StatusAndHeaders(status, [("Content-Type", kind)], protocol="HTTP/1.1")
        capture = {"WARC-Date": "2016-06-29T10:00:00Z"}
        payload = io.BytesIO(page().encode())
        writer.write_record(
            writer.create_warc_record(URL, "response", payload, http_headers=http, warc_headers_dict=capture)
        )
    [a], intake = read(tmp_path, "a.warc.gz", content.getvalue())
    assert (a.url, a.source, a.published_on, a.not_after) == (URL, "harbor.example", None, DAY)
    assert rejected(intake) == [(3, "the page was answered with HTTP 404")]
    whole = gzip.decompress(content.getvalue())
    _, intake = read(tmp_path, "cut.warc", whole[: whole.index(b"</article>")])
    assert rejected(intake) == [(1, "the capture is cut short")]


def test_reuters(tmp_path):
    content = b"""<!DOCTYPE lewis SYSTEM "lewis.dtd">
<REUTERS TOPICS="YES" LEWISSPLIT="TRAIN" NEWID="5">
<DATE> 1-APR-1987 11:35:01.50</DATE><TOPICS><D>tin</D><D>zinc</D></TOPICS>
<TEXT>&#2;<TITLE>HARBOR MINING &lt;HMC> EXPANDS</TITLE>
<DATELINE> PORTLEY, April 1 - </DATELINE><BODY>Output in Z\xfcrich rose.
&#3;</BODY></TEXT></REUTERS>
<REUTERS NEWID="6"><TEXT TYPE="UNPROC">&#2;Tin is steady.&#3;</TEXT></REUTERS>
<REUTERS NEWID="7"><TEXT>"""
    (first, second), intake = read(tmp_path, "reut2-000.sgm", content)
    assert first[:4] == ("HARBOR MINING <HMC> EXPANDS", "Output in Zürich rose.", "5", "Reuters")
    assert (first.published_on, first.topic, first.extra["topic"]) == (
        date(1987, 4, 1),
        "tin",
        ["tin", "zinc"],
    )
    assert (second.body, second.line) == ("Tin is steady.", 7)
    assert rejected(intake) == [(8, "its <REUTERS> is never closed")]
