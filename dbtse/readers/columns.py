"""Choose the column that fills each field: by the user's word, a known tool's layout, or its name."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from dbtse.errors import InputError

# Best first. Letter case, spaces and punctuation do not count.
_SYNONYMS = {
    "id": "id externalid articleid guid uuid docid docno newsid storyid",
    "source": "source outlet publication sourcename publisher newspaper medianame sitename sourcedomain "
    "domain hostname site 媒体",
    "url": "url link articleurl canonicalurl weburl permalink sourceurl uri",
    "published_at": "publishedat published publishedon publisheddate publishdate publicationdate pubdate "
    "datepublished datepublish publishingdate publishtime publishedtime webpublicationdate date datetime "
    "articledate postdate postedat datum fecha 日付 日時 公開日",
    "fetched_at": "fetchedat fetched crawledat crawldate crawltime scrapedat scrapedate datescraped "
    "downloadedat datedownload retrievedat indexeddate",
    "modified_at": "modifiedat modified datemodified datemodify lastmodified updatedat updated lastupdated",
    "title": "title headline articletitle webtitle headlinetext heading titel titre título タイトル 見出し",
    "body": "body text content article maintext fulltext articletext articlebody bodytext plaintext texte "
    "texto 本文 description summary abstract shortdescription",
    "topic": "topic category section",
    "language": "language lang",
}
FIELDS = tuple(_SYNONYMS)
_NAMES = {field: names.split() for field, names in _SYNONYMS.items()}
_KNOWN = {name for names in _NAMES.values() for name in names}
_SUMMARIES = ("description", "summary", "abstract", "shortdescription")


class Layout(NamedTuple):
    """What one tool exports, where the names alone would mislead."""

    name: str
    signature: frozenset[str]
    columns: dict[str, str]
    missing: str | None = None
    """How the tool writes a missing title or body."""


def _layout(name: str, signature: str, missing: str | None = None, **columns: str) -> Layout:
    return Layout(name, frozenset(signature.split()), columns, missing)


LAYOUTS = (
    _layout("news-please", "maintext source_domain", "None", body="maintext", source="source_domain"),
    _layout(
        "trafilatura", "hostname fingerprint", "null", source="hostname", url="source", fetched_at="filedate"
    ),
    _layout("newspaper4k", "meta_site_name publish_date", source="meta_site_name", language="meta_lang"),
    _layout("fundus", "publishing_date body", published_at="publishing_date"),
    _layout("Media Cloud", "media_name publish_date", source="media_name"),
    _layout("NewsAPI", "publishedAt urlToImage", "[Removed]", body="content"),
    _layout("CC-News", "domain image_url text", source="domain"),
    _layout("dbtse", "external_id published_on date_origin", published_at="published_on"),
)


class ColumnMap(NamedTuple):
    """For records that have one set of columns."""

    columns: dict[str, str]
    """A field's column, or its dotted path into a column."""
    summary: str | None
    """The column that stands in where the body is empty."""
    unused: tuple[str, ...]
    layout: Layout | None


@lru_cache(maxsize=4096)
def plain_name(column: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", column).casefold())


def check_fields(chosen: Mapping[str, str]) -> None:
    if unknown := sorted(chosen.keys() - FIELDS):
        raise InputError(f"--map: there is no field {unknown[0]!r}. The fields are {', '.join(FIELDS)}.")


def map_columns(columns: Collection[str], chosen: Mapping[str, str]) -> ColumnMap:
    by_name = {plain_name(column): column for column in reversed(list(columns))}
    layout = next((layout for layout in LAYOUTS if layout.signature <= set(columns)), None)

    def find(column: str) -> str | None:
        if column in columns:
            return column
        if column and plain_name(column) in by_name:
            return by_name[plain_name(column)]
        return column if "." in column and column.partition(".")[0] in columns else None

    found = {field: column for field, wanted in chosen.items() if (column := find(wanted))}
    for field in FIELDS:
        if field not in chosen:
            preferred = layout.columns.get(field, "") if layout else ""
            names = (field, *map(by_name.get, _NAMES[field]))
            free = [c for c in (preferred, *names) if c and c in columns and c not in found.values()]
            if free:
                found[field] = free[0]
    unused = tuple(column for column in columns if column not in found.values())
    summaries = (by_name.get(name) for name in _SUMMARIES if "body" not in chosen)
    summary = next((column for column in summaries if column in unused), None)
    return ColumnMap({field: found[field] for field in FIELDS if field in found}, summary, unused, layout)


def known_columns(names: Iterable[object], mapped: Iterable[str] = (), need: str = "title body") -> int:
    """How many of some names are columns that we would use; 0 unless one of them fills a needed field."""
    plain = {plain_name(name) for name in names if isinstance(name, str) and len(name) < 200} - {""}
    named = plain & {plain_name(part) for column in mapped for part in (column, column.partition(".")[0])}
    if named or any(plain.intersection(_NAMES[field]) for field in need.split()):
        return len(plain & _KNOWN | named)
    return 0
