"""Following a table or view of the user's, with nothing but SELECT on it."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from typing import Any, NamedTuple

from dbtse.contracts.reader import Record
from dbtse.db import users_tables
from dbtse.db.removal import our_names
from dbtse.db.users_tables import Relation
from dbtse.errors import DatabaseError, InputError
from dbtse.model.article import Article, Reject
from dbtse.pipeline.archive import Archive
from dbtse.pipeline.ingest import Loaded, Refresh, load, new_intake
from dbtse.readers.articles import ReadOptions
from dbtse.readers.columns import FIELDS, check_fields, map_columns
from dbtse.readers.dates import Order

_KEY = "key as text"


class Attached(NamedTuple):
    name: str
    key: str
    """The SQL expression that equals an article's external_id, on the table under the alias `t`."""
    columns: dict[str, str]
    time_zone: str
    loaded: Loaded


def attach(
    archive: Archive,
    table: str,
    columns: Mapping[str, str] | None = None,
    *,
    source: str | None = None,
    date_order: Order | None = None,
    time_zone: str | None = None,
) -> Attached:
    """Follow a table and load it. Attaching it again changes its mapping."""
    with archive.writing():
        relation = users_tables.describe(archive.db, table)
        if relation.schema == "dbtse" and relation.table in our_names():
            raise InputError(f"{relation.name} is dbtse's own. Attach a table of yours.")
        key, mapping = _mapping(relation, dict(columns or {}))
        followed = archive.db.row(
            "attached.save",
            name=relation.name,
            key_columns=key,
            columns=json.dumps(mapping),
            source=source,
            date_order=date_order,
            time_zone=time_zone,
        )
        loaded = _sync(archive, followed)
    quoted = ", ".join(f"t.{relation.columns[column].quoted}" for column in key)
    expression = f"({quoted})::text" if len(key) > 1 else f"{quoted}::text"
    return Attached(relation.name, expression, {"id": ",".join(key), **mapping}, followed.time_zone, loaded)


def sync_tables(archive: Archive, only: Sequence[str] = ()) -> list[Refresh]:
    """Pick up inserts, edits and deletions. A table that fails keeps its articles and stops no other."""
    refreshes = []
    for followed in [_followed(archive, name) for name in only] or archive.db.rows("attached.list"):
        try:
            refreshes.append(Refresh(followed.name, _sync(archive, followed)))
        except (InputError, DatabaseError) as error:
            refreshes.append(Refresh(followed.name, error=f"Cannot sync {followed.name}: {error}"))
    return refreshes


def detach(archive: Archive, table: str, *, delete_articles: bool = False) -> int:
    """Stop following a table. Returns the number of its articles, kept or deleted."""
    with archive.writing():
        name = _followed(archive, table).name
        ids = list(archive.db.columns("attached.keys", name=name)[1])
        if delete_articles:
            archive.db.execute("attached.delete_articles", ids=ids)
        archive.db.execute("attached.remove", name=name)
        archive.db.execute("rejects.forget", files=[name])
    return len(ids)


def _followed(archive: Archive, table: str) -> Any:
    found = archive.db.rows("attached.find", name=table)
    if len(found) != 1:
        attached = ", ".join(row.name for row in archive.db.rows("attached.list")) or "none"
        raise InputError(f"{table} does not name one attached table. Attached: {attached}.")
    return found[0]


def _mapping(relation: Relation, chosen: dict[str, str]) -> tuple[list[str], dict[str, str]]:
    """The key's columns, and the column of each other field."""
    check_fields(chosen)
    unquoted = {column.quoted: name for name, column in relation.columns.items()}
    chosen = {field: unquoted.get(column, column) for field, column in chosen.items()}
    key = [name for name, column in relation.columns.items() if column.in_primary_key]
    if named := chosen.get("id"):
        parts = [named] if named in relation.columns else named.split(",")
        key = [map_columns(relation.columns, {"id": part}).columns.get("id", part) for part in parts]
    readable = [name for name, column in relation.columns.items() if column.readable] or list(
        relation.columns
    )
    offered = [name for name in relation.columns if name in readable or name in chosen.values()]
    mapping = map_columns(offered, chosen | ({"id": ""} if key else {})).columns
    key = key or [mapping.pop("id", "")]

    listed = f"Its columns: {', '.join(relation.columns)}."
    for field, column in chosen.items():
        if column and not (set(key) <= relation.columns.keys() if field == "id" else field in mapping):
            raise InputError(f"--map {field}={column}: {relation.name} has no such column. {listed}")
    if not set(key) <= relation.columns.keys():
        raise InputError(f"{relation.name} has no primary key. Name its key with --map id=COLUMN. {listed}")
    if not mapping.keys() & {"title", "body"}:
        raise InputError(
            f"{relation.name} has no column for a title or a body. Use --map body=COLUMN. {listed}"
        )
    return key, mapping


def _sync(archive: Archive, followed: Any) -> Loaded:
    db, name = archive.db, followed.name
    with archive.writing(), users_tables.users_settings(db, followed.time_zone), ExitStack() as cursors:
        relation = users_tables.describe(db, name)
        paths = followed.columns.values()
        columns = list(dict.fromkeys(p if p in relation.columns else p.partition(".")[0] for p in paths))
        for column in (*followed.key_columns, *columns):
            if column not in relation.columns:
                raise InputError(f"its column {column} is gone. Attach it again with a new --map.")
        relation.require_select([*followed.key_columns, *columns])

        def records() -> Iterator[Record | Reject]:
            rows = users_tables.keyed_rows(db, relation, followed.key_columns, columns)
            for position, row in enumerate(cursors.enter_context(closing(rows)), 1):
                values = dict(zip((_KEY, *columns), row, strict=True))
                if row[0] is None:
                    yield Reject(position, "its key is null", json.dumps(values, ensure_ascii=False))
                else:
                    yield Record(position, values)

        # The other columns are not copied: they may be confidential, and results join back to them.
        mapping = dict.fromkeys(FIELDS, "") | followed.columns | {"id": _KEY}
        options = ReadOptions(None, mapping, followed.source, None, followed.date_order, collection=name)
        intake = new_intake(options, archive.progress)
        stored = dict(zip(*db.columns("attached.keys", name=name), strict=True))
        seen: set[str | None] = set()
        gone: list[int] = []

        def articles() -> Iterator[Article]:
            # On an error the cursors are closed here, before the load's rollback takes them away.
            with archive.progress.stage(f"Reading {name}"), cursors:
                for article in intake.read(name, "table", records):
                    if article.external_id in seen:
                        raise InputError(
                            f"the key {article.external_id!r} is in {name} twice. "
                            "Name a unique one with --map id=COLUMN."
                        )
                    seen.add(article.external_id)
                    yield article._replace(extra=None)
            gone.extend(article_id for key, article_id in stored.items() if key not in seen)

        loaded = load(archive, intake, articles(), replace=True)
        if gone:
            loaded.removed = db.execute("attached.delete_articles", ids=gone)
        db.execute("attached.synced", name=name)
    return loaded
