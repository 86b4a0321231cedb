"""Stopping, backing up and restoring the private server. `connect` starts it."""

import os
from contextlib import closing
from pathlib import Path

from filelock import FileLock

from dbtse.contracts.toolkit import Progress, Silent
from dbtse.db import backup as dumps
from dbtse.db import schema, server
from dbtse.db.binaries import postgres_bin
from dbtse.db.connection import Database
from dbtse.db.home import Home
from dbtse.errors import InputError
from dbtse.pipeline.archive import PRIVATE_DATABASE, connect

_RESTORING = "dbtse_restoring"


def stop_server(progress: Progress | None = None) -> bool:
    """Whether it was running."""
    return server.stop(Home.from_environment(), progress or Silent())


def backup(file: str | os.PathLike[str], progress: Progress | None = None) -> None:
    """Write the private database, with the user's own objects in it, to one file that only they can read.

    The schema is dumped as it is, whatever its version. An older file is replaced only by a whole one.
    """
    file, progress, home = Path(file), progress or Silent(), Home.from_environment()
    if file.exists() and not file.is_file():
        raise InputError(f"{file} is a folder or a device. Name a file to write")
    if not home.data.exists():
        raise InputError(f"there is no private server in {home.path} to back up")
    url = server.start(home, PRIVATE_DATABASE, progress)
    partial = file.with_name(f".{file.name}.{os.getpid()}.partial")
    try:
        partial.touch(0o600, exist_ok=False)
        with progress.stage("Backing up"):
            dumps.dump(postgres_bin(progress), url, partial)
        partial.replace(file)
    except OSError as error:
        raise InputError(f"cannot write {file}: {error.strerror}") from None
    finally:
        partial.unlink(missing_ok=True)


def restore(file: str | os.PathLike[str], progress: Progress | None = None, *, replace: bool = False) -> None:
    """Load a backup beside the private database, and switch to it only when it is whole and up to date."""
    file, progress, home = Path(file), progress or Silent(), Home.from_environment()
    if not file.is_file():
        raise InputError(f"there is no file {file}")
    with closing(Database(server.start(home, PRIVATE_DATABASE, progress))) as db:
        if db.value("schema.in_use") and not replace:
            raise InputError("the private database is not empty. Add --replace to discard what it holds")
    admin = home.url("postgres")
    with progress.stage("Restoring"), FileLock(home.path / "restore.lock"):
        dumps.drop_database(admin, _RESTORING)
        server.create_database(admin, _RESTORING)
        try:
            dumps.load(postgres_bin(progress), home.url(_RESTORING), file)
            with closing(Database(home.url(_RESTORING))) as db:
                if schema.state(db) is schema.State.ABSENT:
                    raise InputError(f"{file} is a dump, but not of a dbtse archive")
            connect(home.url(_RESTORING), progress=progress, upgrade=True).close()
            dumps.swap_databases(admin, PRIVATE_DATABASE, _RESTORING)
        finally:
            dumps.drop_database(admin, _RESTORING)
