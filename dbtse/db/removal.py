"""Dropping what dbtse created, and nothing else."""

import re

from psycopg import sql

from dbtse.db.connection import Database, translated
from dbtse.db.statements import shipped
from dbtse.errors import DatabaseError

_CREATED = re.compile(
    r"CREATE (?:OR REPLACE |UNLOGGED )?(?:TABLE|VIEW|FUNCTION|PROCEDURE|SEQUENCE|TYPE) dbtse\.(\w+)"
)


def our_names() -> list[str]:
    """From the shipped definitions, since users may keep objects of their own in the schema."""
    files = [*(shipped("migrations") / "versions").glob("*.py"), *(shipped("sql") / "api").glob("*.sql")]
    return [
        "alembic_version",
        *(name for file in files for name in _CREATED.findall(file.read_text("utf-8"))),
    ]


def drop_objects(db: Database) -> None:
    """Without CASCADE: whatever still has dependents is tried again after the rest."""
    names = our_names()
    if dependents := [row.name for row in db.rows("uninstall.dependents", names=names)]:
        raise DatabaseError(
            f"nothing was removed, since these depend on dbtse: {', '.join(dependents)}. Drop them first"
        )
    while remaining := db.rows("uninstall.objects", names=names):
        failures = []
        for kind, name in remaining:
            try:
                with db.transaction(), translated():
                    db.connection.execute(
                        sql.SQL("DROP {} IF EXISTS {}").format(sql.SQL(kind), sql.SQL(name))
                    )
            except DatabaseError as error:
                failures.append(error)
        if len(failures) == len(remaining):
            raise DatabaseError(f"nothing was removed: {failures[0]}")


def drop_schema(db: Database) -> str | None:
    """Returns why the schema has to stay, if it does."""
    try:
        with db.transaction():
            db.execute("uninstall.drop_schema")
    except DatabaseError as error:
        return str(error)
    return None
