"""Runs a dbtse command in a real process, and brings a fault about just before its n-th statement."""

import multiprocessing
import os
import signal
import socket
import sys

import psutil
from psycopg import sql

from dbtse.cli.main import main
from dbtse.db import server
from dbtse.db.connection import Database
from dbtse.db.home import Home

# A fork server that has imported everything starts each victim in milliseconds.
_processes = multiprocessing.get_context("forkserver")
_processes.set_forkserver_preload(
    ["dbtse.api", "dbtse.text.counting", "dbtse.plugins.linkage", "alembic.command"]
)


def kill_client(db):
    os.kill(os.getpid(), signal.SIGKILL)


def ctrl_c(db):
    os.kill(os.getpid(), signal.SIGINT)


def kill_server(db):
    server.postmaster(Home.from_environment()).kill()
    psutil.Process(db.connection.info.backend_pid).kill()


def drop_connection(db):
    with socket.socket(fileno=os.dup(db.connection.fileno())) as line:
        line.shutdown(socket.SHUT_RDWR)


def _victim(words, environment, fault, point, statements, log):
    os.environ.clear()
    os.environ.update(environment)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    sys.argv = ["dbtse", *words]
    sys.stdout = sys.stderr = log.open("w", buffering=1)

    def faulty(method):
        def run(db, *arguments, **options):
            statements.value += 1
            if statements.value == point:
                fault(db)
            return method(db, *arguments, **options)

        return run

    for name in ("_run", "copy_rows", "copy_bytes"):
        setattr(Database, name, faulty(getattr(Database, name)))
    main()


def run_with(fault, point, words, log):
    """The exit status, and the number of statements that the command reached."""
    statements = _processes.Value("i", lock=False)
    process = _processes.Process(
        target=_victim, args=(list(map(str, words)), dict(os.environ), fault, point, statements, log)
    )
    process.start()
    process.join(120)
    return process.exitcode, statements.value


def contents(connection):
    """Every row of every table in our schema, as JSON."""
    tables = connection.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'dbtse'").fetchall()
    rows = sql.SQL("SELECT to_jsonb(t) FROM dbtse.{} AS t ORDER BY 1")
    return {
        name: [row for (row,) in connection.execute(rows.format(sql.Identifier(name)))] for (name,) in tables
    }
