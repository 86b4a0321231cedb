"""Tests run against real Postgres: one private server a test process, and a fresh database a test."""

import itertools
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import psycopg
import pytest

from dbtse.contracts.toolkit import Silent
from dbtse.db import server
from dbtse.db.home import Home
from dbtse.pipeline.archive import connect

_numbers = itertools.count()


def reachable_folder():
    """Under root the server runs as another user, who cannot enter pytest's own folders."""
    folder = Path(tempfile.mkdtemp(prefix="dbtse-"))
    folder.chmod(0o755)
    return folder


def remove_home(home):
    server.stop(home, Silent())
    shutil.rmtree(home.path.parent)


@pytest.fixture(autouse=True)
def _away_from_real_data(monkeypatch, tmp_path):
    monkeypatch.delenv("DBTSE_DATABASE_URL", raising=False)
    monkeypatch.setenv("DBTSE_HOME", str(tmp_path / "unused-home"))


@pytest.fixture(scope="session")
def shared_home():
    home = Home(reachable_folder() / "home")
    connect(server.start(home, "with_schema", Silent())).close()
    yield home
    remove_home(home)


@pytest.fixture
def home(monkeypatch):
    """A private server of this test's own, not yet created, which DBTSE_HOME names."""
    home = Home(reachable_folder() / "home")
    monkeypatch.setenv("DBTSE_HOME", str(home.path))
    yield home
    remove_home(home)


@pytest.fixture
def new_database(shared_home):
    """Makes a database and returns its URL. The template `template0` gives one with no schema."""
    made = []
    with psycopg.connect(shared_home.url("postgres"), autocommit=True) as admin:

        def make(template="with_schema"):
            made.append(f"test_{next(_numbers)}")
            admin.execute(f"CREATE DATABASE {made[-1]} TEMPLATE {template}")
            return shared_home.url(made[-1])

        yield make
        for name in made:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def url(new_database):
    return new_database()


@pytest.fixture
def archive(url):
    with connect(url) as archive:
        yield archive


@pytest.fixture
def query(url):
    """Plain SQL from another client, as a list of tuples."""
    with psycopg.connect(url, autocommit=True) as connection:

        def run(text, parameters=None):
            cursor = connection.execute(text, parameters)
            return cursor.fetchall() if cursor.description else None

        yield run


@pytest.fixture
def command():
    """Runs `dbtse` as a process and checks its exit status."""

    def run(*words, status=0, env=None, **options):
        line = [sys.executable, "-m", "dbtse", *map(str, words)]
        done = subprocess.run(
            line, env={**os.environ, **(env or {})}, capture_output=True, text=True, **options
        )
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.fixture
def cli(url, capsys, monkeypatch):
    """Runs `dbtse` in this process on the test's database, checks its status, and returns .out and .err."""
    from dbtse.cli.main import main
    from dbtse.cli.session import Choice, choice

    monkeypatch.setenv("DBTSE_DATABASE_URL", url)

    def run(*words, status=0):
        monkeypatch.setattr(sys, "argv", ["dbtse", *map(str, words)])
        capsys.readouterr()
        with pytest.raises(SystemExit) as stopped:
            main()
        vars(choice).update(vars(Choice()))
        printed = capsys.readouterr()
        assert (stopped.value.code or 0) == status, printed.err
        return printed

    return run
