"""What a view needs of the request under way: the archive, its parameters and a template."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from datetime import date
from typing import Any, Generic, NamedTuple, TypeVar

from flask import current_app, request, url_for

from dbtse.errors import InputError
from dbtse.pipeline.archive import Archive

Item = TypeVar("Item")

PAGE_SIZE = 30
KEY = f"int(max={2**63 - 1})"
"""The URL converter for a key: no larger number fits a bigint."""


class Page(NamedTuple, Generic[Item]):
    items: Sequence[Item]
    number: int
    total: int
    """The items of all pages."""

    @property
    def last(self) -> int:
        return max(1, -(-self.total // PAGE_SIZE))


def snapshot() -> AbstractContextManager[Archive]:
    return current_app.extensions["sessions"].snapshot()


def render(template: str, **values: Any) -> str:
    return current_app.extensions["templates"].get_template(template).render(values)


def link(endpoint: str = "", **changes: Any) -> str:
    """This page's address with some parameters changed, on the first page unless `page` is one of them."""
    kept = {name: [*filter(None, request.args.getlist(name))] for name in ("day", "outlet", "q")}
    values: dict[str, Any] = kept | (request.view_args or {}) | changes
    return url_for(endpoint or str(request.endpoint), **values)


def asked_day() -> date | None:
    try:
        return date.fromisoformat(text) if (text := request.args.get("day")) else None
    except ValueError:
        raise InputError(f"a day is written like 2024-03-31, not {request.args['day']!r}") from None


def asked_outlets() -> list[str]:
    return [name for name in request.args.getlist("outlet") if name.strip()]


def asked_page() -> int:
    if (number := request.args.get("page", 0 if "page" in request.args else 1, type=int)) < 1:
        raise InputError("pages are numbered from 1")
    return number


def page_of(items: Sequence[Item]) -> Page[Item]:
    number = asked_page()
    return Page(items[(number - 1) * PAGE_SIZE : number * PAGE_SIZE], number, len(items))
