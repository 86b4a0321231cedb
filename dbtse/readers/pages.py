"""Saved web pages, singly or in a WARC archive. Needs the `pages` extra."""

import re
import warnings
from collections.abc import Iterator
from datetime import date, datetime
from typing import Any

from dbtse.contracts.reader import InputFile, Record
from dbtse.errors import InputError, PluginError
from dbtse.model.article import Reject
from dbtse.readers import limits
from dbtse.readers.dates import FIRST_YEAR
from dbtse.readers.files import decoded, whole
from dbtse.readers.limits import BadRecord

try:
    with warnings.catch_warnings(action="ignore"):  # that SOCKS proxies, which we never use, are unavailable
        import htmldate
        import trafilatura
    from warcio.archiveiterator import WARCIterator
    from warcio.exceptions import ArchiveLoadFailed
except ImportError:
    raise PluginError("Reading web pages needs the `pages` extra: pip install '.[pages]'") from None

_PUBLISHED = ("article:published_time", "og:published_time", "datePublished", "DC.date.issued", "pubdate")
_MODIFIED = ("article:modified_time", "og:updated_time", "dateModified", "last-modified")
# Left in, these would have htmldate give an edit, a copyright year, an image's folder or a date that the
# article merely mentions as the day of publication.
_MISLEADING = """
    //meta[@*[name() != 'content'][re:test(., 'modif|updat|revis|copyright|image|url|lastmod', 'i')]]
    | //link | //title | //h1 | //footer | //aside | //nav | //p[string-length() > 120][not(.//time)]
    | //body//*[re:test(concat(@class, @itemprop), 'modified|updated|copyright', 'i')]
        [not(contains(@class, 'published'))][string-length() < 120]
"""
_PAGE_TYPES = ("text/html", "application/xhtml")


class Html:
    """One saved web page."""

    def read(self, file: InputFile) -> Iterator[Record | Reject]:
        html = whole(file.text(), file.name)
        url = file.name if file.name.startswith(("http://", "https://")) else None
        try:
            yield Record(1, page_values(html, url), "markup")
        except BadRecord as error:
            yield Reject(1, str(error), html)


class Warc:
    """A web archive. Each captured HTML page is an article, fetched at its capture time."""

    def read(self, file: InputFile) -> Iterator[Record | Reject]:
        others = 0
        with file.binary() as stream:
            try:
                for position, capture in enumerate(WARCIterator(stream), 1):
                    if capture.rec_type not in ("response", "resource"):
                        continue
                    headers = capture.http_headers or capture.rec_headers
                    if headers.get_header("Content-Type", "").lower().startswith(_PAGE_TYPES):
                        yield _captured_page(position, capture)
                    else:
                        others += 1
            except ArchiveLoadFailed as error:
                raise InputError(f"{file.name} is not a readable WARC file: {error!s:.200}") from None
        if others:
            file.note(f"{file.name}: left out {others:,} captures that are not HTML, such as images.")


def _captured_page(position: int, capture: Any) -> Record | Reject:
    url = capture.rec_headers.get_header("WARC-Target-URI")
    status = capture.http_headers.get_statuscode() if capture.http_headers else "200"
    try:
        if status != "200":
            raise BadRecord(f"the page was answered with HTTP {status}")
        content = capture.content_stream().read(limits.RECORD_SIZE + 1)
        if len(content) > limits.RECORD_SIZE:
            raise BadRecord(limits.TOO_LARGE)
        while capture.raw_stream.read(limits.MIB):
            pass
        if capture.raw_stream.limit:
            raise BadRecord("the capture is cut short")
        values = page_values(decoded(content), url)
    except BadRecord as error:
        return Reject(position, str(error), url or "")
    return Record(position, values | {"fetched_at": capture.rec_headers.get_header("WARC-Date")}, "markup")


def page_values(html: str, url: str | None) -> dict[str, Any]:
    """The columns of the article on a page."""
    if html.count("<") > limits.PAGE_TAGS:
        raise BadRecord(f"the page is over the limit of {limits.PAGE_TAGS:,} tags")
    tree = trafilatura.load_html(html)
    if tree is None:
        raise BadRecord("it is not an HTML page")
    about = trafilatura.extract_metadata(tree, default_url=url, extensive=False)
    body = trafilatura.extract(html, url=url, include_comments=False)
    if not body:
        raise BadRecord("no article text was found on the page")
    modified = _declared(tree, html, _MODIFIED)
    return {
        "url": url or about.url,
        "source": None if url or about.url else about.sitename,
        "published_at": _declared(tree, html, _PUBLISHED) or _shown_date(tree),
        "modified_at": modified,
        "title": about.title,
        "body": body.removeprefix(f"{about.title}\n"),
        "author": about.author,
    }


def _declared(tree: Any, html: str, names: tuple[str, ...]) -> str | None:
    """A date in the page's own metadata, as written, which keeps its time and offset."""
    for name in names:
        tags = "//*[@property=$name or @name=$name or @itemprop=$name or @http-equiv=$name]"
        found = tree.xpath(f"{tags}/@content | {tags}/@datetime", name=name)
        found = found or re.findall(rf'"{re.escape(name)}"\s*:\s*"([^"]+)"', html)
        if found and found[0].strip():
            return str(found[0]).replace("\\/", "/")
    return None


def _shown_date(tree: Any) -> str | None:
    for element in tree.xpath(_MISLEADING, namespaces={"re": "http://exslt.org/regular-expressions"}):
        element.drop_tree()
    for script in tree.xpath("//script"):
        script.drop_tree()
    text = tree.text_content()
    found = htmldate.find_date(
        tree, extensive_search=False, original_date=True, min_date=datetime(FIRST_YEAR, 1, 1)
    )
    if not found:
        return None
    # htmldate takes 04/03/2020 for 4 March unasked, so such a date is passed on as it is written.
    day = date.fromisoformat(found)
    numeric = re.search(rf"\b0?{day.day}[/-]0?{day.month}[/-](?:{day.year}|{day:%y})\b", text)
    return numeric[0] if numeric else found
