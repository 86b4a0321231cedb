"""Creating the schema, checking its version, and upgrading it in one transaction."""

import zlib
from enum import Enum, auto

from dbtse import __version__
from dbtse.db.connection import Database
from dbtse.db.statements import shipped
from dbtse.errors import DatabaseError, SchemaError

OLDEST_POSTGRES = 16
OLDEST_PGVECTOR = (0, 7)


class State(Enum):
    ABSENT = auto()
    OLDER = auto()
    CURRENT = auto()


def state(db: Database) -> State:
    """A database from a newer release is refused here, before anything can touch it."""
    if not db.value("schema.installed"):
        return State.ABSENT
    try:
        stored = db.row("schema.version")
    except DatabaseError:
        _check_grants(db)
        raise
    revisions = _revisions()
    if stored.revision not in revisions or _numbers(stored.release) > _numbers(__version__):
        raise SchemaError(
            f"this database was written by a newer dbtse (release {stored.release}, schema {stored.revision})"
            f" than this one (release {__version__}, schema {revisions[-1]}). Upgrade dbtse to use it"
        )
    return (
        State.CURRENT if (stored.revision, stored.api_digest) == (revisions[-1], _digest()) else State.OLDER
    )


def upgrade(db: Database) -> None:
    """Revisions, then views and functions. The caller holds a transaction and the writers' lock."""
    if state(db) is State.CURRENT:
        return
    _provide(db)
    _migrate(db)
    for script in _api():
        db.connection.execute(script)
    db.execute("schema.record_version", release=__version__, api_digest=_digest())


def _revisions() -> list[str]:
    """Read from the file names, since importing Alembic would slow every command."""
    return sorted(path.name[:4] for path in (shipped("migrations") / "versions").glob("[0-9]*.py"))


def _api() -> list[str]:
    return [path.read_text("utf-8") for path in sorted((shipped("sql") / "api").glob("*.sql"))]


def _digest() -> int:
    return zlib.crc32("".join(_api()).encode())


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(int(part) for part in version.split(".") if part.isdigit())


def _check_grants(db: Database) -> None:
    server = db.row("schema.prerequisites")
    needed = []
    if server.vector_version and not server.vector_usable:
        needed.append(f"GRANT USAGE ON SCHEMA {server.vector_schema} TO {server.role};")
    if server.has_schema and not server.schema_usable:
        needed.append(f"GRANT USAGE, CREATE ON SCHEMA dbtse TO {server.role};")
    if not server.has_schema and not server.may_create_schema:
        needed.append(f"CREATE SCHEMA dbtse AUTHORIZATION {server.role};")
    if needed:
        raise SchemaError(
            f"a grant is missing. As an administrator of {server.database}, run: {' '.join(needed)}"
        )


def _provide(db: Database) -> None:
    """The extension and the schema, or the statement that someone else must run for them."""
    server = db.row("schema.prerequisites")
    if server.major < OLDEST_POSTGRES:
        raise SchemaError(f"this server is Postgres {server.major}; dbtse needs {OLDEST_POSTGRES} or later")
    if server.encoding != "UTF8":
        raise SchemaError(f"database {server.database} is in {server.encoding}; dbtse needs one in UTF8")
    if not server.vector_available:
        raise SchemaError(
            "pgvector is not on this server. Install it there, then run: CREATE EXTENSION vector;"
        )
    if not server.vector_version:
        try:
            with db.transaction():
                db.execute("schema.create_extension")
        except DatabaseError as error:
            raise SchemaError(
                f"pgvector is not enabled ({error}). As a superuser of {server.database},"
                " run: CREATE EXTENSION vector;"
            ) from None
        db.execute("session.configure")
    elif _numbers(server.vector_version) < OLDEST_PGVECTOR:
        raise SchemaError(
            f"pgvector {server.vector_version} has no sparsevec. Install 0.7 or later,"
            " then run: ALTER EXTENSION vector UPDATE;"
        )
    _check_grants(db)
    if not server.has_schema:
        db.execute("schema.create_schema")


def _migrate(db: Database) -> None:
    """Alembic writes the pending revisions out as a script, which runs in the caller's transaction."""
    from io import StringIO

    from alembic import command
    from alembic.config import Config

    start = db.row("schema.version").revision if db.value("schema.installed") else "base"
    script = StringIO()
    config = Config(output_buffer=script)
    config.set_main_option("script_location", str(shipped("migrations")).replace("%", "%%"))
    command.upgrade(config, f"{start}:head", sql=True)
    db.connection.execute(script.getvalue())
