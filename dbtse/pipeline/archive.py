"""An open archive: the connection, and what every use case needs beside it."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cached_property
from typing import Self

from dbtse.contracts.toolkit import Progress, Silent, Workers
from dbtse.db import schema
from dbtse.db.connection import Database
from dbtse.db.home import Home
from dbtse.errors import DatabaseError, SchemaError

PRIVATE_DATABASE = "dbtse"
DEMO_DATABASE = "dbtse_demo"


class Archive:
    """Close it when done, or use it in a `with` block. One thread uses it at a time."""

    def __init__(self, db: Database, progress: Progress, scheduler: str | None = None) -> None:
        self.db = db
        self.progress = progress
        self.scheduler = scheduler
        self._opened = ExitStack()
        self._opened.callback(db.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._opened.close()

    @cached_property
    def workers(self) -> Workers:
        if self.scheduler:
            from dbtse.pipeline.cluster import Cluster

            return self._opened.enter_context(closing(Cluster(self.scheduler)))
        from dbtse.pipeline.workers import Threads

        return Threads()

    @contextmanager
    def writing(self) -> Iterator[None]:
        """One transaction, with other writers kept waiting. Readers see the state before it until it ends."""
        with self.db.transaction():
            if not self.db.value("session.try_lock"):
                self.progress.note("Another command is writing to this archive. Waiting for it to finish.")
                self.db.execute("session.lock")
            yield


def own_server(url: str | None) -> str | None:
    return url or os.environ.get("DBTSE_DATABASE_URL") or None


def open_database(url: str | None, progress: Progress, *, demo: bool = False) -> Database:
    """The user's own server if they name one, else the private server, started if need be."""
    if not demo and (url := own_server(url)):
        return Database(url)
    home, name = Home.from_environment(), DEMO_DATABASE if demo else PRIVATE_DATABASE
    with suppress(OSError, DatabaseError):
        return Database(home.url(name))
    from dbtse.db import server

    return Database(server.start(home, name, progress))


def connect(
    url: str | None = None,
    *,
    progress: Progress | None = None,
    scheduler: str | None = None,
    demo: bool = False,
    upgrade: bool = False,
) -> Archive:
    """Open the archive at `url`, else at DBTSE_DATABASE_URL, else on the private server.

    A missing schema is created. An older one is upgraded on the private server, and elsewhere only
    with `upgrade`, since other programs may be using it.
    """
    progress = progress or Silent()
    archive = Archive(open_database(url, progress, demo=demo), progress, scheduler)
    try:
        state = schema.state(archive.db)
        if state is schema.State.OLDER and own_server(url) and not (upgrade or demo):
            raise SchemaError("this database has an older dbtse schema. Run `dbtse db upgrade`")
        if state is not schema.State.CURRENT:
            with progress.stage("Preparing the schema"), archive.writing():
                schema.upgrade(archive.db)
    except BaseException:
        archive.close()
        raise
    return archive
