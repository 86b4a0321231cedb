"""Sessions that cannot write, for a server with many threads."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from queue import Empty, LifoQueue

from dbtse.contracts.toolkit import Silent
from dbtse.db.connection import Database
from dbtse.errors import DatabaseError
from dbtse.pipeline.archive import Archive


class ReadOnlySessions:
    """Keeps as many connections as have been in use at once."""

    def __init__(self, url: str) -> None:
        self._url = url
        self._idle: LifoQueue[Database] = LifoQueue()

    @contextmanager
    def snapshot(self) -> Iterator[Archive]:
        """The archive as it stands now. It takes no lock that a run could be holding."""
        db = self._take()
        try:
            with db.transaction():
                yield Archive(db, Silent())
        finally:
            self._idle.put(db)

    def close(self) -> None:
        while not self._idle.empty():
            self._idle.get().close()

    def _take(self) -> Database:
        with suppress(Empty):
            while True:
                db = self._idle.get_nowait()
                try:
                    # This also finds out a connection that was cut while it lay idle.
                    db.execute("browse.read_only")
                    return db
                except DatabaseError:
                    db.close()
        db = Database(self._url)
        db.execute("browse.read_only")
        return db
