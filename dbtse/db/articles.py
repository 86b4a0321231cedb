"""Writing articles, each under an identity that makes a second load of it add nothing."""

import re
from datetime import date, datetime
from typing import NamedTuple

import orjson
from xxhash import xxh3_64_intdigest, xxh3_128_digest

from dbtse.db.connection import Database
from dbtse.model.article import Article

_JSONB_VERSION = b"\x01"
# Scrapers and feeds put a home page, or a word such as "unknown", where they have no address.
_NAMES_A_PAGE = re.compile(r"(?:\w+://|//)?+[^/?#]*[/?#].")


class Row(NamedTuple):
    """The columns of `articles.copy`. Long text is encoded once, for both the hashes and the load."""

    identity: bytes
    content_digest: int
    record_digest: int
    title: bytes
    body: bytes
    extra: bytes | None
    language: str | None
    external_id: str | None
    source: str | None
    url: str | None
    topic: str | None
    collection: str | None
    published_on: date | None
    published_at: datetime | None
    date_written: str | None
    date_origin: str | None
    not_before: date | None
    not_after: date | None
    fetched_at: datetime | None


_TYPES = ("bytea", "int8", "int8", "bytea", "bytea", "bytea", *["text"] * 6)
_TYPES += ("date", "timestamptz", "text", "text", "date", "date", "timestamptz")


def identity(article: Article, text_digest: int) -> bytes:
    """By outlet and id, else URL, else content. An id with no outlet only tells apart equal texts."""
    key: tuple[object, ...]
    if article.collection:
        key = ("table", article.collection, article.external_id)
    elif article.source and article.external_id:
        key = ("id", article.source, article.external_id)
    elif article.url and _NAMES_A_PAGE.match(article.url):
        key = ("url", article.url)
    else:
        key = ("text", article.source, article.external_id, article.published_on, text_digest)
    return xxh3_128_digest(orjson.dumps(key))


def under_its_url(row: Row) -> Row:
    """The identity of an article whose id its outlet has also given to another."""
    return row._replace(identity=xxh3_128_digest(orjson.dumps(("id", row.source, row.external_id, row.url))))


def row_of(a: Article) -> Row:
    title, body = a.title.encode(), a.body.encode()
    extra = _JSONB_VERSION + orjson.dumps(a.extra, default=str) if a.extra else None
    text = xxh3_64_intdigest(body, xxh3_64_intdigest(title))
    content = xxh3_64_intdigest(orjson.dumps((a.published_on, a.topic)), text)
    # A feed's item is fetched anew at every pull, which is no change to the article.
    crawl = (a.fetched_at, a.not_after) if a.collection or not a.fetched_at else None
    rest = (a.external_id, a.source, a.url, a.language, a.published_at, a.date_written, a.not_before, crawl)
    record = xxh3_64_intdigest(orjson.dumps(rest, default=str) + (extra or b""), content)
    return Row(
        identity(a, text), content >> 1, record >> 1, title, body, extra, a.language, a.external_id, a.source,
        a.url, a.topic, a.collection, a.published_on, a.published_at, a.date_written, a.date_origin,
        a.not_before, a.not_after, a.fetched_at,
    )  # fmt: skip


def insert(db: Database, rows: list[Row]) -> None:
    if rows:
        db.copy_rows("articles.copy", rows, _TYPES)


def replace(db: Database, rows: list[Row]) -> None:
    if rows:
        db.execute_many("articles.replace", (row._asdict() for row in rows))
