"""The private server, connections to others, and backups."""

import os
import pwd
import socket
import subprocess
import traceback
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import psycopg
import pytest
from planted import news, store

from dbtse.contracts.toolkit import Silent
from dbtse.db import server
from dbtse.db.binaries import postgres_bin
from dbtse.db.home import Home, is_root
from dbtse.errors import DatabaseError, InputError, ServerError
from dbtse.pipeline.archive import connect
from dbtse.pipeline.estimate import estimate
from dbtse.pipeline.private_server import backup, restore, stop_server
from dbtse.pipeline.similar import similar
from dbtse.pipeline.status import sql, status


def test_four_first_starts_at_once_in_a_long_awkward_home(home, command, monkeypatch):
    awkward = Home(home.path / ("100% it's a, home " + "x" * 90))
    monkeypatch.setenv("DBTSE_HOME", str(awkward.path))
    try:
        with ThreadPoolExecutor(4) as pool:
            done = list(
                pool.map(
                    lambda _: command("sql", "--format", "csv", "SELECT count(*) FROM articles"), range(4)
                )
            )
        assert [process.stdout.split() for process in done] == [["count", "0"]] * 4
        with psycopg.connect(command("db", "url").stdout.strip()) as client:
            settings = "SELECT current_setting('fsync'), current_setting('listen_addresses')"
            assert client.execute(settings).fetchone() == ("on", "")
    finally:
        assert "Stopped" in command("db", "stop").stderr
    assert "not running" in command("db", "stop").stderr


def test_a_stopped_server_restarts_and_other_versions_data_is_left_alone(home):
    with connect() as archive:
        store(archive, news(1))
    (home.socket_folder / ".s.PGSQL.5432").unlink()
    with connect() as archive:
        assert status(archive).articles == 6
    stop_server()
    (home.data / "PG_VERSION").write_text("12\n")
    before = {path: path.stat().st_mtime_ns for path in home.data.rglob("*")}
    with pytest.raises(ServerError, match="from Postgres 12"):
        connect()
    assert {path: path.stat().st_mtime_ns for path in home.data.rglob("*")} == before


def test_a_socket_folder_open_to_others_is_refused(home):
    home.socket_folder.mkdir(parents=True)
    home.socket_folder.chmod(0o777)
    with pytest.raises(ServerError, match="open to others"):
        connect()


@pytest.mark.skipif(not is_root(), reason="only root can act as other users")
def test_no_other_local_user_can_connect(shared_home):
    psql = [postgres_bin(Silent()) / "psql", "-Xc", "SELECT 1", shared_home.url("postgres")]
    assert subprocess.run(psql, capture_output=True).returncode == 0
    for user in {pwd.getpwnam("nobody").pw_uid, shared_home.owner()[0]}:
        done = subprocess.run(psql, user=user, cwd="/", capture_output=True, text=True)
        assert "Permission denied" in done.stderr or "Peer authentication failed" in done.stderr


@pytest.mark.skipif(not is_root(), reason="only under root does the server run as another user")
def test_under_root_a_closed_folder_is_named_and_not_loosened(home):
    home.path.mkdir(0o700)
    with pytest.raises(ServerError, match="cannot enter"):
        connect()
    assert home.path.stat().st_mode & 0o777 == 0o700


def test_without_unix_sockets_the_server_needs_its_password(home, command):
    url = server.start(replace(home, sockets=False), "dbtse", Silent())
    assert "@127.0.0.1:" in url and home.password_file.stat().st_mode & 0o077 == 0
    password = home.password_file.read_text()
    assert password not in command("db", "url", "--database", url).stdout
    done = command("status", "--database", url.replace(password, "hunter2"), status=1)
    assert "password authentication failed" in done.stderr and done.stderr.count("\n") == 1
    assert "hunter2" not in done.stderr


@pytest.mark.parametrize(
    "form",
    [
        "postgresql://me:hunter2@127.0.0.1:{}/news",
        "postgresql://me:hunter2%zz@127.0.0.1:{}/news",
        "postgresql://me:a@hunter2@127.0.0.1:{}/news",
        "postgresql://me:hunter2/x@127.0.0.1:{}/news",
        "postgres//me:hunter2@127.0.0.1:{}/news",
        "host=127.0.0.1 port={} password=a hunter2",
    ],
)
def test_a_wrong_url_gives_one_line_and_no_password(form):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        wrong = form.format(ours.getsockname()[1])
        with pytest.raises(DatabaseError) as raised:
            connect(wrong)
    assert "\n" not in str(raised.value)
    assert "hunter2" not in "".join(traceback.format_exception(raised.value))


ESTIMATES = "SELECT external_id, estimated_on FROM dbtse.current_estimates ORDER BY 1"


def test_backup_and_restore(home, tmp_path):
    file = tmp_path / "my backup.dump"
    with connect() as archive:
        store(archive, news(5))
        estimate(archive, method="uejima")
        sql(archive, f"CREATE VIEW public.mine AS {ESTIMATES}")
        before = sql(archive, ESTIMATES).rows
        backup(file)
        store(archive, news(1, first=9))
    assert file.stat().st_mode & 0o077 == 0
    with pytest.raises(InputError, match="--replace"):
        restore(file)
    cut = tmp_path / "cut.dump"
    cut.write_bytes(file.read_bytes()[:-3000])
    with pytest.raises(ServerError):
        restore(cut, replace=True)
    with connect() as archive:
        assert status(archive).articles == 36
    restore(file, replace=True)
    with connect() as archive:
        assert status(archive).articles == 30 and sql(archive, "TABLE mine").rows == before


def test_a_plain_dump_restores_into_another_server(archive, url, home):
    store(archive, news(5))
    estimate(archive, method="uejima")
    programs = postgres_bin(Silent())
    script = subprocess.run([programs / "pg_dump", url], capture_output=True, check=True).stdout
    other = server.start(home, "copy", Silent())
    subprocess.run(
        [programs / "psql", "-Xq", "-v", "ON_ERROR_STOP=1", other],
        input=script,
        check=True,
        stdout=subprocess.DEVNULL,
    )
    with connect(other) as copy:
        assert sql(copy, ESTIMATES) == sql(archive, ESTIMATES)
        assert similar(copy, "e1r1") == similar(archive, "e1r1")
        assert store(copy, news(6)).added == 6


def test_a_backup_replaces_no_folder_or_device(command, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for target in (".", "pipe"):
        assert "Name a file" in command("db", "backup", target, status=1, cwd=tmp_path).stderr
