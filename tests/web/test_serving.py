"""The server reads and never writes, and answers only to its own names."""

import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection

import psycopg
import pytest

from dbtse.errors import DatabaseError
from dbtse.pipeline.read_only import ReadOnlySessions
from dbtse.pipeline.status import sql


def get(site, address, **headers):
    with closing(HTTPConnection(site.removeprefix("http://"))) as connection:
        connection.request("GET", address, headers=headers)
        response = connection.getresponse()
        return response.status, response.read()


def test_serve_listens_on_loopback_and_checks_the_host(site):
    assert site.startswith("http://127.0.0.1:")
    assert get(site, "/")[0] == 200
    status, text = get(site, "/", Host="elsewhere.example")
    assert status == 400
    assert b"--allow-host" in text and b"<" not in text


@pytest.mark.parametrize(
    ("hosts", "known", "unknown"),
    [
        (
            [],
            ["localhost:1", "LOCALHOST", "127.0.0.1", "[::1]:80"],
            ["", "localhost.example", "192.0.2.1", "["],
        ),
        (["News.example"], ["news.example:443", "localhost"], ["a.news.example", "[2001:db8::1]"]),
        (["0.0.0.0"], ["192.0.2.1:8432"], ["news.example"]),
    ],
)
def test_which_names_are_answered(url, client_of, hosts, known, unknown):
    client = client_of(url, hosts)
    for address in ("/suspects", "/static/style.css"):
        answers = [client.get(address, headers={"Host": name}).status_code for name in known + unknown]
        assert answers == [200] * len(known) + [400] * len(unknown)


def test_a_port_in_use_is_one_clear_error(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in cli("serve", "--port", taken.getsockname()[1], status=1).err


def test_sessions_cannot_write_and_see_one_state(url, query):
    with closing(ReadOnlySessions(url)) as sessions:
        with pytest.raises(DatabaseError, match="read-only"), sessions.snapshot() as archive:
            archive.db.execute("runs.choose", run_id=1)
        with sessions.snapshot() as archive:
            before = sql(archive, "SELECT count(*) FROM articles")
            query("DELETE FROM dbtse.articles")
            assert sql(archive, "SELECT count(*) FROM articles") == before
        with sessions.snapshot() as archive:
            assert sql(archive, "SELECT count(*) FROM articles").rows == [(0,)]


def test_only_reading_is_offered_and_scripts_are_forbidden(client):
    assert {client.open("/", method=method).status_code for method in ("POST", "PUT", "DELETE")} == {405}
    policy = client.get("/").headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "script" not in policy


def test_pages_neither_wait_for_a_writer_nor_need_changed_text_counted(client, archive, query, key):
    query("UPDATE dbtse.articles SET body = body || ' Corrected.'")
    with archive.writing():
        for address in ("/", "/search?q=bridge", f"/articles/{key('hc-1')}", f"/articles/{key('hostile-3')}"):
            assert client.get(address).status_code == 200


def test_the_server_outlives_a_database_that_goes_away(client, url, shared_home):
    name = psycopg.conninfo.conninfo_to_dict(url)["dbname"]
    assert client.get("/").status_code == 200
    with psycopg.connect(shared_home.url("postgres"), autocommit=True) as admin:
        admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        admin.execute(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = %s", [name]
        )
        down = client.get("/")
        admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
    assert down.status_code == 503 and "dbtse db start" in down.text
    assert client.get("/").status_code == 200


def test_pages_asked_for_at_once_are_the_same_as_one_at_a_time(site):
    addresses = ["/archive", "/topics", "/topics/1", "/search?q=bridge", "/articles/1", "/"]
    alone = [get(site, address) for address in addresses]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda address: get(site, address), addresses * 4)) == alone * 4
    assert {status for status, _ in alone} == {200}
