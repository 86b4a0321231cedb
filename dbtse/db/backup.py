"""Dumping and restoring a database of the private server."""

import os
import subprocess
from contextlib import closing
from pathlib import Path

from psycopg import sql
from psycopg.conninfo import conninfo_to_dict

from dbtse.db.connection import Database, translated
from dbtse.errors import ServerError

_VARIABLES = {"host": "PGHOST", "port": "PGPORT", "user": "PGUSER", "password": "PGPASSWORD"}


def _client(program: Path, url: str, *arguments: str) -> None:
    """The connection goes in the environment, where other users cannot read a password."""
    settings = conninfo_to_dict(url)
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PG")}
    environment |= {variable: str(settings[key]) for key, variable in _VARIABLES.items() if key in settings}
    command = [str(program), f"--dbname={settings['dbname']}", *arguments]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise ServerError(done.stderr.strip().partition("\n")[0] or f"{program.name} was stopped")


def dump(bin: Path, url: str, file: Path) -> None:
    _client(bin / "pg_dump", url, "--format=custom", "--compress=1", f"--file={file}")


def load(bin: Path, url: str, file: Path) -> None:
    """Roles are not in a dump, so neither owners nor grants are restored."""
    _client(
        bin / "pg_restore", url, "--single-transaction", "--no-owner", "--no-privileges", str(file.absolute())
    )


def drop_database(server_url: str, name: str) -> None:
    with closing(Database(server_url)) as db, translated():
        db.connection.execute(sql.SQL("DROP DATABASE IF EXISTS {} WITH (FORCE)").format(sql.Identifier(name)))


def swap_databases(server_url: str, one: str, other: str) -> None:
    """Exchange their names in one transaction, which ends their sessions."""
    rename = sql.SQL("ALTER DATABASE {} RENAME TO {}")
    with closing(Database(server_url)) as db, db.transaction():
        db.execute("schema.end_sessions", databases=[one, other])
        for names in ((one, f"{other}_swap"), (other, one), (f"{other}_swap", other)):
            db.connection.execute(rename.format(*map(sql.Identifier, names)))
