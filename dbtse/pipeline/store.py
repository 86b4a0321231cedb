"""Storing articles from any origin: what is new, what is there already, and what differs."""

from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from dbtse.db import articles as table
from dbtse.db.articles import Row
from dbtse.db.connection import Database
from dbtse.model.article import Article
from dbtse.pipeline.archive import Archive
from dbtse.text.language import identify

_BATCH_ARTICLES = 4000
_BATCH_BYTES = 4 << 20
_CONFLICT_CHARACTERS = 4000


class Conflict(NamedTuple):
    """An article that is stored already with another text, day or topic."""

    source: str | None
    external_id: str | None
    url: str | None
    title: str
    body: str
    """Its opening only, since a whole file may conflict."""
    date_written: str | None
    file: str | None
    line: int | None


@dataclass
class Stored:
    """Every article given is in exactly one of these."""

    added: int = 0
    present: int = 0
    replaced: int = 0
    deleted: int = 0
    """Left out, because `dbtse delete` removed them before."""
    conflicts: list[Conflict] = field(default_factory=list)


def store_articles(archive: Archive, articles: Iterable[Article], *, replace: bool = False) -> Stored:
    """Load articles with their vectors, all or none. With `replace`, changed articles are overwritten."""
    stored = Stored()
    with archive.writing():
        # One batch goes to Postgres while the next is read.
        with ThreadPoolExecutor(1) as writer:
            writing: Future[None] | None = None
            for batch in _batches(articles):
                if writing:
                    writing.result()
                writing = writer.submit(_write, archive.db, batch, replace, stored)
            if writing:
                writing.result()
        if stored.added or stored.replaced:
            from dbtse.pipeline.spaces import current_space

            current_space(archive)
    return stored


def _batches(articles: Iterable[Article]) -> Iterator[list[tuple[Article, Row]]]:
    batch, size = [], 0
    for article in articles:
        batch.append((article, table.row_of(article)))
        size += len(article.body)
        if len(batch) == _BATCH_ARTICLES or size > _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _known(db: Database, rows: Iterable[Row]) -> dict[bytes, Any]:
    return {old.identity: old for old in db.rows("articles.known", identities=[r.identity for r in rows])}


def _is_another(row: Row, holder: Any) -> bool:
    """An edit leaves an article its address, its title or its text."""
    texts = [(row.title, holder.title), (row.body, holder.body)]
    same_text = any(one and one == other for one, other in texts)
    return bool(holder.url) and holder.url != row.url and not same_text


def _told_apart(db: Database, rows: list[Row], known: dict[bytes, Any]) -> Iterator[Row]:
    """Two files or feeds of one outlet may both count from 1. Adds what it looks up to `known`."""
    holders: dict[bytes, Any] = {}
    rivals: dict[int, Row] = {}
    for place, row in enumerate(rows):
        holder = known.get(row.identity) or holders.setdefault(row.identity, row)
        has_both = row.url and row.source and row.external_id and not row.collection
        if has_both and holder.content_digest != row.content_digest:
            rivals[place] = table.under_its_url(row)
    if rivals:
        known |= _known(db, rivals.values())
        contested = [rows[place].identity for place in rivals]
        holders |= {old.identity: old for old in db.rows("articles.by_identity", identities=contested)}
    for place, row in enumerate(rows):
        rival, holder = rivals.get(place), holders.get(row.identity)
        yield rival if rival and (rival.identity in known or (holder and _is_another(row, holder))) else row


def _write(db: Database, batch: list[tuple[Article, Row]], replace: bool, stored: Stored) -> None:
    articles, given = zip(*batch, strict=True)
    known = _known(db, given)
    rows = list(_told_apart(db, list(given), known))
    deleted = {old.identity for old in known.values() if old.deleted}
    new: list[Row] = []
    changed: list[Row] = []
    for article, row in zip(articles, rows, strict=True):
        old = known.get(row.identity)
        if row.identity in deleted:
            stored.deleted += 1
        elif old is None or (replace and old.record_digest != row.record_digest):
            if not row.language:
                row = row._replace(language=identify(article.title, article.body))
            (changed if old else new).append(row)
            known[row.identity] = row
        elif old.content_digest == row.content_digest:
            stored.present += 1
        else:
            conflict = Conflict(*(getattr(article, name) for name in Conflict._fields))
            stored.conflicts.append(conflict._replace(body=article.body[:_CONFLICT_CHARACTERS]))
    table.insert(db, new)
    table.replace(db, changed)
    stored.added += len(new)
    stored.replaced += len(changed)
