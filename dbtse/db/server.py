"""Starting and stopping the private server, whatever state a crash left it in."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import psutil
from filelock import FileLock
from psycopg import pq, sql

from dbtse.contracts.toolkit import Progress
from dbtse.db.binaries import postgres_bin
from dbtse.db.cluster import Cluster
from dbtse.db.connection import Database, translated
from dbtse.db.home import Home, make_reachable
from dbtse.errors import ServerError

_LOG = "server.log"
_PATIENCE_SECONDS = 600


@contextmanager
def _locked(home: Home) -> Iterator[None]:
    make_reachable(home.path)
    try:
        with FileLock(home.path / "server.lock"):
            yield
    except OSError as error:
        raise ServerError(f"cannot use {error.filename or home.path}: {error.strerror}") from None


def start(home: Home, database: str, progress: Progress) -> str:
    """The URL of a database on the server. Both are created and started as needed."""
    cluster = Cluster(home, postgres_bin(progress))
    with progress.stage("Starting the private server"), _locked(home):
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while True:
            if not postmaster(home):
                _launch(cluster)
            answer = _ping(home)
            if answer == pq.Ping.OK:
                break
            if answer is None:
                # It runs, but its socket was removed from under it.
                _halt(cluster)
            if time.monotonic() > deadline:
                raise ServerError(f"the private server does not answer. See {home.data / _LOG}")
            time.sleep(0.05)
        create_database(home.url("postgres"), database)
    return home.url(database)


def stop(home: Home, progress: Progress) -> bool:
    """Whether it was running."""
    if not postmaster(home):
        return False
    with _locked(home):
        _halt(Cluster(home, postgres_bin(progress)))
    if home.sockets:
        with suppress(OSError):
            home.socket_folder.rmdir()
    return True


def create_database(server_url: str, name: str) -> None:
    with closing(Database(server_url)) as db, translated():
        if not db.value("schema.has_database", database=name):
            db.connection.execute(sql.SQL("CREATE DATABASE {}").format(sql.Identifier(name)))


def postmaster(home: Home) -> psutil.Process | None:
    """The live server. After a crash its pid file may name a zombie or a stranger."""
    with suppress(OSError, ValueError, psutil.Error):
        process = psutil.Process(int((home.data / "postmaster.pid").read_text().partition("\n")[0]))
        if _serves(process, home.data):
            return process
    return None


def _serves(process: psutil.Process, data: Path) -> bool:
    try:
        if not process.name().startswith("postgres") or process.status() == psutil.STATUS_ZOMBIE:
            return False
        return Path(process.cwd()) == data
    except psutil.AccessDenied:
        # Root in a container may not look into another user's process, but can read its command.
        with suppress(psutil.Error):
            return str(data) in process.cmdline()
    except psutil.Error:
        pass
    return False


def _ping(home: Home) -> int | None:
    """None if the server says that it is ready and yet cannot be reached."""
    with suppress(FileNotFoundError):
        answer = pq.PGconn.ping(home.url("postgres").encode())
        if answer != pq.Ping.NO_RESPONSE:
            return answer
    with suppress(OSError):
        if (home.data / "postmaster.pid").read_text().split()[-1] == "ready":
            return None
    return pq.Ping.NO_RESPONSE


def _launch(cluster: Cluster) -> None:
    home = cluster.home
    cluster.prepare()
    # A killed server's children hold its shared memory until they notice, and block a new start.
    orphans = [process for process in psutil.process_iter() if _serves(process, home.data)]
    for orphan in orphans:
        with suppress(psutil.Error):
            orphan.kill()
    while any(_serves(orphan, home.data) for orphan in orphans):
        time.sleep(0.02)
    for stale in (home.data / "postmaster.pid", home.socket_folder / ".s.PGSQL.5432.lock"):
        stale.unlink(missing_ok=True)
    options = ["-l", _LOG, "-t", str(_PATIENCE_SECONDS), "-D", str(home.data)]
    done = cluster.run("pg_ctl", "start", *options, data=home.data)
    if done.returncode:
        log = home.data / _LOG
        lines = log.read_text("utf-8", "replace").splitlines()[-20:] if log.exists() else []
        causes = [line.partition(":  ")[2] for line in lines if "FATAL" in line or "PANIC" in line]
        cause = causes[-1] if causes else " ".join(done.stderr.split())
        raise ServerError(f"the private server did not start: {cause}. See {log}")


def _halt(cluster: Cluster) -> None:
    done = cluster.run("pg_ctl", "stop", "-m", "fast", "-t", str(_PATIENCE_SECONDS), data=cluster.home.data)
    if done.returncode and postmaster(cluster.home):
        raise ServerError(f"the private server did not stop: {' '.join(done.stderr.split())}")
