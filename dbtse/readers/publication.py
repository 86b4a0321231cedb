"""Decide what is known of an article's date from its date columns and its URL."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache
from typing import NamedTuple

from dbtse.errors import InputError
from dbtse.readers.dates import (
    FIRST_YEAR,
    ORDERS,
    Order,
    OrderNeeded,
    Period,
    Unreadable,
    fitting_orders,
    parse_date,
)

_URL_DATE = re.compile(
    r"/((?:19|20)\d\d)(?:/(\d\d?|[a-z]{3})/(?:(\d\d?)(?=/|$))?|-(\d\d)-(\d\d)(?=/|$))", re.ASCII
)
_CLOCK_SKEW = timedelta(hours=1)
_FURTHEST_EAST = timedelta(hours=14)
# What spreadsheets, SQL Server and Windows show for an empty date.
_ZERO_DAYS = {date(1899, 12, 30), date(1899, 12, 31), date(1900, 1, 1), date(1753, 1, 1), date(1601, 1, 1)}


class AmbiguousDates(InputError):
    """Only the user can say whether a column puts the day or the month first."""


class Publication(NamedTuple):
    """The date fields of an Article, in its order."""

    published_on: date | None = None
    published_at: datetime | None = None
    date_written: str | None = None
    date_origin: str | None = None
    not_before: date | None = None
    not_after: date | None = None
    fetched_at: datetime | None = None


@dataclass
class Doubts:
    """Written dates that were not believed, by cause, with the first example of each."""

    counts: Counter[str] = field(default_factory=Counter)
    examples: dict[str, str] = field(default_factory=dict)

    def add(self, cause: str, example: str) -> None:
        self.counts[cause] += 1
        self.examples.setdefault(cause, example)


class DateColumns:
    """Reads the dates of one file. `column_values(field)` goes through that file afresh."""

    def __init__(self, name: str, order: Order | None, column_values: Callable[[str], Iterable[str]]) -> None:
        self._name, self._order, self._column_values = name, order, column_values
        self._found_orders: dict[str, Order] = {}
        self._today = datetime.now(UTC).date()
        self.read = lru_cache(maxsize=2**14)(self._read)

    def _read(
        self, published: str | None, fetched: str | None, modified: str | None, url: str | None, origin: str
    ) -> tuple[Publication, str | None]:
        """The date fields, and why the written date was not believed, if so."""
        crawl = self._bound("fetched_at", fetched) if fetched else None
        fetched_at = crawl and (crawl.instant or datetime.combine(crawl.last, crawl.clock or time(), UTC))
        period, doubt = None, None
        if published:
            try:
                period = self._parse("published_at", published)
            except Unreadable:
                doubt = "not readable as a date"
        if period and (doubt := self._doubt(period, crawl, fetched_at)):
            period = None
        if period and period.first == period.last:
            return Publication(period.first, period.instant, published, origin, None, None, fetched_at), None

        in_url = date_in_url(url) if url and not doubt else None
        fits = in_url and (not period or period.first <= in_url.first <= in_url.last <= period.last)
        if in_url and fits and not self._doubt(in_url, crawl, fetched_at):
            period, origin = in_url, "url"
            if period.first == period.last:
                return Publication(period.first, None, published, origin, None, None, fetched_at), None

        edit = self._bound("modified_at", modified) if modified else None
        bounds = [(p.last, name) for p, name in ((period, origin), (edit, "modified"), (crawl, "crawl")) if p]
        if period:
            not_after = min(day for day, _ in bounds if day >= period.first)
            return Publication(None, None, published, origin, period.first, not_after, fetched_at), None
        bound, bound_origin = min(bounds, default=(None, None))
        written = published or (modified if bound_origin == "modified" else None)
        return Publication(None, None, written, bound_origin, None, bound, fetched_at), doubt

    def _doubt(self, period: Period, crawl: Period | None, fetched_at: datetime | None) -> str | None:
        if doubt := impossible(period.first, self._today):
            return doubt
        if period.first == period.last and period.first in _ZERO_DAYS:
            return "used by software for an empty value"
        if not crawl or not fetched_at:
            return None
        if period.instant and crawl.instant:
            late = period.instant > crawl.instant + _CLOCK_SKEW
        else:  # it may already have been the next day where the publisher is
            late = period.first > max(crawl.last, (fetched_at.astimezone(UTC) + _FURTHEST_EAST).date())
        return "later than the crawl" if late else None

    def _bound(self, field: str, written: str) -> Period | None:
        try:
            period = self._parse(field, written)
        except Unreadable:
            return None
        return period if period and not self._doubt(period, None, None) else None

    def _parse(self, field: str, written: str) -> Period | None:
        try:
            return parse_date(written, self._order or self._found_orders.get(field))
        except OrderNeeded:
            self._found_orders[field] = self._order_of_column(field, written)
            return self._parse(field, written)

    def _order_of_column(self, field: str, example: str) -> Order:
        fitting = lru_cache(maxsize=2**14)(fitting_orders)
        orders = set(ORDERS)
        for written in self._column_values(field):
            orders &= fitting(written)
        if len(orders) == 1:
            return orders.pop()
        cause = "every date fits more than one order" if orders else "the dates are in more than one order"
        choices = " or ".join(f"--date-order {order}" for order in sorted(fitting(example)))
        raise AmbiguousDates(
            f"{self._name}: cannot tell day from month in {example!r}, since {cause}. Pass {choices}."
        )


def impossible(day: date, today: date | None = None) -> str | None:
    """Why no news can bear this day, if so. It is already tomorrow somewhere."""
    if (day - (today or datetime.now(UTC).date())).days > 1:
        return "in the future"
    return f"before {FIRST_YEAR}" if day.year < FIRST_YEAR else None


def date_in_url(url: str) -> Period | None:
    """The day of /2016/06/29/, /2016/jun/29/ or /2016-06-29/, or the month of /2016/06/."""
    match = _URL_DATE.search(url.partition("?")[0])
    if not match:
        return None
    try:
        return parse_date(" ".join(filter(None, match.groups())))
    except Unreadable:
        return None
