"""An article on its way into the archive."""

from datetime import date, datetime
from typing import Any, NamedTuple


class Article(NamedTuple):
    """Text fields hold no NUL and no lone surrogate, and `url` has no tracking parameters."""

    title: str = ""
    body: str = ""
    external_id: str | None = None
    source: str | None = None
    url: str | None = None
    topic: str | None = None
    language: str | None = None
    """A lower-case ISO 639 code with no region; identified from the text when absent."""
    published_on: date | None = None
    """The calendar day in the publisher's own offset."""
    published_at: datetime | None = None
    """The instant, with its offset, where the input gives one."""
    date_written: str | None = None
    date_origin: str | None = None
    not_before: date | None = None
    not_after: date | None = None
    fetched_at: datetime | None = None
    extra: dict[str, Any] | None = None
    collection: str | None = None
    """The attached table whose key `external_id` is. Elsewhere an id is unique within its outlet."""
    file: str | None = None
    line: int | None = None


class Reject(NamedTuple):
    """A record that did not become an article."""

    line: int | None
    """None where the whole file is at fault."""
    reason: str
    raw: str = ""
    file: str | None = None
    """Readers leave this out; it is filled in for them."""
