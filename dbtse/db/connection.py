"""A connection that runs named statements, and the one place where driver errors are translated."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple
from urllib.parse import quote, urlencode

import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg.rows import namedtuple_row

from dbtse.db.statements import statement
from dbtse.errors import DatabaseError

_URL_FORM = (
    "postgresql://USER:PASSWORD@HOST:PORT/NAME, with any @, /, % or space in a password percent-encoded"
)
# libpq reads part of such a password as the host, port or database, and would print it in an error.
_STRAY_AT = re.compile(r"\w+://(?:[^@/]*@[^?]*@|[^@/]*/[^?]*@|[^@/]*:[^@/]*[^@/\d][^@/]*/.*@)")


class Table(NamedTuple):
    columns: list[str]
    rows: Iterable[Sequence[Any]]


@contextmanager
def translated() -> Iterator[None]:
    """Raise any driver error as a one-line DatabaseError."""
    try:
        yield
    except psycopg.Error as error:
        raise DatabaseError(_describe(error)) from None


def _describe(error: psycopg.Error) -> str:
    message = error.diag.message_primary or str(error).partition("\n")[0]
    if isinstance(error, psycopg.errors.DiskFull):
        return f"the database's disk is full ({message}). Free some space and run the command again"
    if isinstance(error, psycopg.errors.QueryCanceled):
        return (
            f"{message}. If the server limits statements, lift that with PGOPTIONS='-c statement_timeout=0'"
        )
    if isinstance(error, psycopg.OperationalError) and (error.sqlstate or "08")[:2] in ("08", "57"):
        return f"Postgres stopped answering ({message}). Unfinished work was undone: run the command again"
    advice = error.diag.message_hint
    if isinstance(error, psycopg.errors.DependentObjectsStillExist):
        advice = (error.diag.message_detail or "").replace("\n", "; ")
    return f"{message} ({advice})" if advice else message


def dial(url: str) -> psycopg.Connection[Any]:
    """A bare connection in autocommit. No error from here holds the password."""
    try:
        given = conninfo_to_dict(url)
    except (psycopg.Error, UnicodeError):
        given = None
    if given is None or _STRAY_AT.match(url):
        raise DatabaseError(f"the database URL is malformed. Write it as {_URL_FORM}")
    defaults = {"connect_timeout": 10, "application_name": "dbtse"}
    settings: dict[str, Any] = {**defaults, **given, "client_encoding": "utf8"}
    try:
        return psycopg.connect(autocommit=True, **settings)
    except psycopg.Error as error:
        cause = str(error).partition("\n")[0].removeprefix("connection failed: ")
    raise DatabaseError(f"cannot connect to the database: {' '.join(cause.split())}")


class Database:
    """Outside `transaction`, each statement commits by itself. Rows are named tuples."""

    def __init__(self, url: str) -> None:
        self.url = url
        self.connection = dial(url)
        self.execute("session.configure")

    @property
    def place(self) -> str:
        """Which database this is, with no password."""
        info = self.connection.info
        return f"{info.dbname} at {info.host}" + ("" if info.host.startswith("/") else f":{info.port}")

    @property
    def url_without_password(self) -> str:
        settings = {key: value for key, value in conninfo_to_dict(self.url).items() if "password" not in key}
        return f"postgresql://?{urlencode(settings, quote_via=quote)}"

    def close(self) -> None:
        self.connection.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """A savepoint, when one is already open."""
        with translated(), self.connection.transaction():
            yield

    def _run(self, name: str, parameters: dict[str, Any]) -> psycopg.Cursor[Any]:
        cursor = self.connection.cursor(binary=True)
        # A plan kept for one array parameter can be ruinous for the next, so nothing is prepared.
        return cursor.execute(statement(name), parameters, prepare=False)

    def execute(self, name: str, /, **parameters: Any) -> int:
        """The number of rows changed."""
        with translated():
            return self._run(name, parameters).rowcount

    def execute_many(self, name: str, parameters: Iterable[dict[str, Any]]) -> None:
        with translated():
            self.connection.cursor().executemany(statement(name), parameters)

    def rows(self, name: str, /, **parameters: Any) -> list[Any]:
        with translated():
            cursor = self._run(name, parameters)
            cursor.row_factory = namedtuple_row
            return cursor.fetchall()

    def row(self, name: str, /, **parameters: Any) -> Any:
        """The first row, or None."""
        return next(iter(self.rows(name, **parameters)), None)

    def value(self, name: str, /, **parameters: Any) -> Any:
        row = self.row(name, **parameters)
        return None if row is None else row[0]

    def columns(self, name: str, /, **parameters: Any) -> list[tuple[Any, ...]]:
        """The result as one tuple a column, which is quicker than `rows` when it is long."""
        with translated():
            cursor = self._run(name, parameters)
            return list(zip(*cursor.fetchall(), strict=True)) or [() for _ in cursor.description or ()]

    def copy_rows(self, name: str, rows: Iterable[Sequence[Any]], types: Sequence[str] = ()) -> None:
        """Feed a `COPY ... FROM STDIN`. One in binary format needs the columns' `types`."""
        with translated(), self.connection.cursor().copy(statement(name)) as copy:
            if types:
                copy.set_types(types)
            for row in rows:
                copy.write_row(row)

    def copy_bytes(self, name: str, chunks: Iterable[bytes]) -> None:
        with translated(), self.connection.cursor().copy(statement(name)) as copy:
            for chunk in chunks:
                copy.write(chunk)

    def gather_statistics(self, name: str) -> None:
        """Run an ANALYZE on a small sample, so that queries plan well straight after a bulk write."""
        self.execute("session.sample_lightly")
        self.execute(name)

    def users_query(self, query: str, parameters: Sequence[Any] | None = None) -> Table:
        """The last result of SQL that the user wrote, run under their own search path plus `dbtse`."""
        with translated():
            self.execute("session.users_search_path")
            try:
                cursor = self.connection.execute(query, parameters)
                while cursor.nextset():
                    pass
                columns = [column.name for column in cursor.description or ()]
                return Table(columns, cursor.fetchall() if columns else [])
            finally:
                if self.connection.info.transaction_status.name in ("IDLE", "INTRANS"):
                    self.execute("session.configure")
