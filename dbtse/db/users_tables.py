"""Reading relations that the user names, with statements composed from quoted identifiers."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from typing import Any, NamedTuple

import psycopg
from psycopg import sql

from dbtse.db.connection import Database, translated
from dbtse.errors import DatabaseError, InputError

_ROWS_A_FETCH = 500
_cursors = count()


class Column(NamedTuple):
    name: str
    quoted: str
    is_text: bool
    readable: bool
    in_primary_key: bool


class Relation(NamedTuple):
    name: str
    """Qualified, and quoted where need be."""
    schema: str
    table: str
    columns: dict[str, Column]
    role: str

    def require_select(self, columns: Sequence[str]) -> None:
        if not all(self.columns[column].readable for column in columns):
            raise DatabaseError(
                f"a grant is missing. Have its owner run: GRANT SELECT ON {self.name} TO {self.role};"
            )


class Stream(NamedTuple):
    columns: list[str]
    types: list[str]
    """Postgres's names, with [] after an array's; empty for a type that is not built in."""
    rows: Iterator[Sequence[Any]]


@contextmanager
def users_settings(db: Database, time_zone: str | None = None) -> Iterator[None]:
    """A transaction in which the user's views, and functions behind them, find what they usually do."""
    with db.transaction():
        before = db.row("users_tables.settings")
        path = ", ".join(filter(None, (before.search_path, before.users_path, "dbtse")))
        db.execute("users_tables.set", search_path=path, time_zone=time_zone or before.time_zone)
        yield
        db.execute("users_tables.set", search_path=before.search_path, time_zone=before.time_zone)


def describe(db: Database, name: str, default_schema: str | None = None) -> Relation:
    """A table or view by its SQL name. A bare name is sought in `default_schema`, then on the search path."""
    try:
        with users_settings(db):
            found = db.row("users_tables.find", name=name, default_schema=default_schema)
    except DatabaseError as error:
        raise InputError(f"{name} is not a table's name: {error}.") from None
    if found is None:
        raise InputError(
            f"there is no table or view {name}. Write it as SQL would, with its schema and any double quotes."
        )
    if not found.schema_usable:
        raise DatabaseError(
            "a grant is missing. Have its owner run: "
            f"GRANT USAGE ON SCHEMA {found.quoted_schema} TO {found.role}; "
            f"GRANT SELECT ON {found.name} TO {found.role};"
        )
    columns = {row.name: Column(*row) for row in db.rows("users_tables.columns", oid=found.oid)}
    return Relation(found.name, found.schema, found.table_name, columns, found.role)


def keyed_rows(
    db: Database, relation: Relation, key: Sequence[str], columns: Sequence[str]
) -> Generator[Sequence[Any], None, None]:
    """Each row's key as text, then its columns, as text or else as JSON values."""
    key_text = sql.SQL("({})::text").format(sql.SQL(", ").join(map(sql.Identifier, key)))
    values = [
        sql.SQL("{}::text" if relation.columns[name].is_text else "to_json({})").format(sql.Identifier(name))
        for name in columns
    ]
    source = sql.Identifier(relation.schema, relation.table)
    with stream(
        db, sql.SQL("SELECT {} FROM {}").format(sql.SQL(", ").join([key_text, *values]), source)
    ) as result:
        yield from result.rows


def whole_relation(relation: Relation) -> sql.Composed:
    return sql.SQL("SELECT * FROM {}").format(sql.Identifier(relation.schema, relation.table))


@contextmanager
def stream(db: Database, query: str | sql.Composed) -> Iterator[Stream]:
    """A query's rows through a cursor on the server, inside the caller's transaction."""
    cursor = db.connection.cursor(f"dbtse_{next(_cursors)}", scrollable=False)
    cursor.itersize = _ROWS_A_FETCH
    with translated():
        try:
            cursor.execute(query)
            described = cursor.description or []
            types = [_type_name(db, column.type_code) for column in described]
            yield Stream([column.name for column in described], types, (row for row in cursor))
        except BaseException:
            with suppress(psycopg.Error):  # a rollback may have taken the cursor already
                cursor.close()
            raise
        cursor.close()


def _type_name(db: Database, oid: int) -> str:
    known = db.connection.adapters.types.get(oid)
    return known.name + ("" if known.oid == oid else "[]") if known else ""
