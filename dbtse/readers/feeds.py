"""RSS, Atom and JSON Feed. Dates are passed on as written, since feedparser misreads some."""

import io
import json
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any
from urllib.parse import urljoin

from dbtse.contracts.reader import InputFile, Record
from dbtse.errors import InputError
from dbtse.model.article import Reject
from dbtse.readers import limits
from dbtse.readers.files import whole
from dbtse.readers.limits import BadRecord
from dbtse.readers.markup import html_to_text
from dbtse.readers.values import as_json, outlet_of_url

_CLOSED = re.compile(r"</(?:\w+:)?(?:rss|feed|rdf)\s*>", re.I)
_ENTITY = re.compile(r"<!ENTITY[^>]*")
_DUBLIN_CORE_DATE = re.compile(r"<\w+:date>\s*(?:<!\[CDATA\[)?([^<\]]*)")


class Feed:
    """RSS 0.9 to 2.0, and Atom."""

    def read(self, file: InputFile) -> Iterator[Record | Reject]:
        import feedparser

        document = whole(file.text(), file.name).lstrip()
        longest_entity = max(map(len, _ENTITY.findall(document)), default=0)
        if longest_entity * document.count("&") > limits.RECORD_SIZE:
            raise InputError(f"{file.name}: once its entities are expanded, {limits.TOO_LARGE}.")
        try:
            # A stream, since feedparser would take a string for a path or a URL.
            parsed = feedparser.parse(
                io.BytesIO(document.encode(errors="replace")),
                response_headers={"content-type": "application/xml; charset=utf-8"},
                sanitize_html=False,
                resolve_relative_uris=False,
            )
        except (ValueError, OverflowError, AssertionError) as error:
            raise InputError(f"{file.name} is not a readable feed: {error}.") from None
        if not parsed.get("version") and not parsed.entries:
            raise InputError(f"{file.name} is not an RSS or Atom feed.")
        if parsed.bozo and not _CLOSED.search(document):
            raise InputError(f"{file.name} is cut short: the feed is never closed.")
        # feedparser files dc:date under "updated", though it is the only publication date of RSS 1.0.
        issued = {text.strip() for text in _DUBLIN_CORE_DATE.findall(document)}
        yield from _records(parsed.entries, lambda entry: _entry(entry, parsed.feed, issued, file.name))


class JsonFeed:
    """JSON Feed 1 and 1.1."""

    def read(self, file: InputFile) -> Iterator[Record | Reject]:
        try:
            feed = json.loads(whole(file.text(), file.name), strict=False)
        except RecursionError:
            raise InputError(f"{file.name}: {limits.TOO_DEEP}.") from None
        except ValueError as error:
            raise InputError(f"{file.name} is not valid JSON: {error}.") from None
        if not isinstance(feed, dict) or not isinstance(feed.get("items"), list):
            raise InputError(f"{file.name} is not a JSON Feed: it has no list of items.")
        yield from _records(feed["items"], lambda item: _item(item, feed, file.name))


def _records(entries: Iterable[Any], convert: Callable[[Any], dict[str, Any]]) -> Iterator[Record | Reject]:
    for position, entry in enumerate(entries, 1):
        try:
            yield Record(position, convert(entry), "markup")
        except BadRecord as error:
            yield Reject(position, str(error), json.dumps(entry, ensure_ascii=False, default=str))


def _entry(entry: Any, feed: Any, issued: set[str], base: str) -> dict[str, Any]:
    fields = dict(entry)  # without feedparser's fallback from "updated" to "published"
    updated = fields.get("updated")
    feed_title = _text(feed.get("title_detail"))
    link = fields.get("link")
    if fields.get("guidislink") and link == fields.get("id") and not outlet_of_url(link or ""):
        link = None
    texts = map(_text, [*fields.get("content", ()), fields.get("summary_detail")])
    return {
        "id": fields.get("id"),
        "source": _text(fields.get("source", {}).get("title_detail"))
        or fields.get("source", {}).get("title")
        or feed_title,
        "url": _address(link, base, feed.get("link")),
        "published_at": fields.get("published") or (updated if updated in issued else fields.get("created")),
        "modified_at": updated,
        "title": _text(fields.get("title_detail")),
        "body": max(texts, key=len),
        "feed_title": feed_title,
        "author": fields.get("author"),
        "tags": [tag["term"] for tag in fields.get("tags", ())] or None,
    }


def _text(detail: Any) -> str:
    kind, value = (detail.get("type", ""), detail.get("value", "")) if detail else ("", "")
    if "html" in kind:
        return html_to_text(value)
    return value if kind.startswith("text/") or kind in ("", "application/octet-stream") else ""


def _item(item: Any, feed: dict[str, Any], base: str) -> dict[str, Any]:
    if not isinstance(item, dict):
        raise BadRecord("it is not a JSON object")
    html = item.get("content_html")
    body = item.get("content_text") or (html_to_text(html) if isinstance(html, str) else None)
    return {
        "id": item.get("id"),
        "source": feed.get("title"),
        "url": _address(item.get("url") or item.get("external_url"), base, feed.get("home_page_url")),
        "published_at": item.get("date_published"),
        "modified_at": item.get("date_modified"),
        "title": item.get("title"),
        "body": body or item.get("summary"),
        "feed_title": feed.get("title"),
        "author": as_json(item.get("authors") or item.get("author")),
        "tags": item.get("tags"),
    }


def _address(link: Any, *bases: Any) -> str | None:
    """A link as an absolute web address. Any other kind, such as file: or javascript:, is dropped."""
    if not link or not isinstance(link, str):
        return None
    base = next((b for b in bases if isinstance(b, str) and b.startswith(("http://", "https://"))), "")
    try:
        url = urljoin(base, link.strip())
    except ValueError:
        return None
    return url if url.lower().startswith(("http://", "https://")) else None
