"""dbtse as an ordinary role in another application's database, on the newest and the oldest Postgres."""

import re
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import quote

import planted
import psycopg
import pytest
from conftest import reachable_folder, remove_home

from dbtse.contracts.toolkit import Silent
from dbtse.db import binaries, server
from dbtse.db.home import Home

DOCS = Path(__file__).parents[2] / "docs"
OLDEST = 16  # the first for which conda-forge builds a pgvector that has sparsevec
HOST = """
    CREATE SCHEMA "Ext ensions";
    CREATE EXTENSION vector SCHEMA "Ext ensions";
    GRANT USAGE ON SCHEMA "Ext ensions" TO app;
    CREATE SCHEMA dbtse AUTHORIZATION app;
    CREATE TABLE public.alembic_version AS SELECT 'theirs' AS version_num;
    CREATE TABLE public.articles AS SELECT 'theirs' AS title;
    CREATE SCHEMA "News Desk";
    CREATE TABLE "News Desk"."It""ems %s" (
        uuid uuid PRIMARY KEY DEFAULT gen_random_uuid(), "Head line" text, "the %(text)s" text, outlet text,
        published timestamptz, salary integer DEFAULT 1
    );
    GRANT USAGE ON SCHEMA "News Desk" TO app;
    GRANT SELECT ON "News Desk"."It""ems %s" TO app;
"""
TABLE = '"News Desk"."It""ems %s"'
ATTACH = ("attach", TABLE, "--map", "body=the %(text)s")
CATALOGUE = """
    SELECT pg_describe_object(classid, objid, objsubid) FROM pg_depend WHERE objid >= 16384
    UNION SELECT concat(attrelid::regclass, attname) FROM pg_attribute WHERE attrelid >= 16384
    EXCEPT SELECT 'schema dbtse' ORDER BY 1
"""


@pytest.fixture(scope="module", params=["newest", "oldest"])
def cluster(request):
    home = Home(reachable_folder() / "home")
    with pytest.MonkeyPatch.context() as patch, ExitStack() as stack:
        if request.param == "oldest":
            patch.setenv("DBTSE_PG_BIN", str(binaries.installed(OLDEST, Silent())))
        stack.callback(remove_home, home)
        with psycopg.connect(server.start(home, "postgres", Silent()), autocommit=True) as admin:
            assert (admin.info.server_version // 10000 == OLDEST) == (request.param == "oldest")
            admin.execute("CREATE ROLE app; CREATE ROLE analyst")
            yield home, admin


@pytest.fixture
def url(cluster):
    """The administrator's, which `query` uses."""
    home, admin = cluster
    admin.execute("CREATE DATABASE host")
    yield home.url("host")
    admin.execute("DROP DATABASE host WITH (FORCE)")


def as_role(url, role):
    return url + "&options=" + quote(f"-c role={role} -c search_path=nowhere,public -c DateStyle=German")


@pytest.fixture
def app(cli, url, query, monkeypatch):
    query(HOST)
    monkeypatch.setenv("DBTSE_DATABASE_URL", as_role(url, "app"))
    insert = f"INSERT INTO {TABLE.replace('%', '%%')} VALUES (DEFAULT, %s, %s, %s, %s)"
    for a in planted.news(6):
        query(insert, (a["title"], a["body"], a["source"], a["published_at"]))
    return SimpleNamespace(cli=cli, query=query)


def statements(page, heading=""):
    text = (DOCS / page).read_text("utf-8")
    return re.findall(r"```sql\n(.*?)```", text[text.index(heading) :], re.S)


def test_attach_sync_detach_and_uninstall(app):
    cli, query = app.cli, app.query
    before = query(CATALOGUE)
    assert "36 articles added" in cli(*ATTACH).out
    cli("estimate", "--run", "--method", "nearest")
    joined = f"FROM dbtse.current_estimates AS e JOIN {TABLE} AS t ON t.uuid::text = e.external_id"
    assert query(f"SELECT count(e.estimated_on), count(t.published) {joined}") == [(12, 0)]
    assert query("SELECT count(extra) FROM dbtse.articles") == [(0,)]
    assert "0 articles added, 36 already present." in cli("sync").out

    query(f"""
        DELETE FROM {TABLE} WHERE outlet = 'outlet2';
        UPDATE {TABLE} SET outlet = 'renamed', "Head line" = 'Edited' WHERE outlet = 'outlet0';
        INSERT INTO {TABLE} ("Head line") VALUES ('Zeppelin lands')
    """)
    assert "1 article added, 24 already present, 6 replaced, 6 removed" in cli("sync").out
    assert query("SELECT external_id, source, title FROM dbtse.articles ORDER BY 1") == query(
        f'SELECT uuid::text, outlet, "Head line" FROM {TABLE} ORDER BY 1'
    )
    assert query("SELECT count(*) FROM dbtse.current_estimates") == [(6,)]
    assert "Zeppelin lands" in cli("search", "zeppelin").out

    assert "Kept 31" in cli("detach", TABLE).out
    assert "No table" in cli("sync").out
    query("CREATE VIEW public.mine AS SELECT * FROM dbtse.timeline")
    assert "view mine" in cli("uninstall", "--yes", status=1).err.replace("public.", "")
    query("DROP VIEW public.mine")
    cli("uninstall", status=1)
    assert query("SELECT count(*) FROM dbtse.articles") == [(31,)]
    cli("uninstall", "--yes")
    assert query(CATALOGUE) == before
    assert query(f"SELECT to_regnamespace('dbtse'), count(*) FROM {TABLE}") == [(None, 31)]
    assert query("TABLE public.alembic_version") == [("theirs",)]


def test_each_missing_grant_comes_with_the_statement_that_mends_it(app, url):
    app.query(f"""
        DROP EXTENSION vector; DROP SCHEMA dbtse;
        REVOKE ALL ON {TABLE} FROM app; REVOKE ALL ON SCHEMA "News Desk" FROM app
    """)
    for expected in (
        "CREATE EXTENSION vector;",
        "CREATE SCHEMA dbtse",
        "GRANT USAGE ON SCHEMA",
        "GRANT SELECT",
    ):
        statement = app.cli(*ATTACH, status=1).err.rpartition("run: ")[2]
        assert statement.startswith(expected)
        app.query(statement.partition(";")[0])
    app.cli(*ATTACH)


def test_the_documented_read_only_role_runs_every_recipe_and_changes_nothing(app, url, tmp_path):
    app.cli("ingest", planted.write(tmp_path / "news.jsonl", planted.news(12)))
    (tmp_path / "more.jsonl").write_text('{"title": "Ferry", "author": "A", "date": "soon"}\noops\n')
    app.cli("ingest", tmp_path / "more.jsonl", status=3)
    app.cli("estimate", "--run")
    app.cli("match", "--run")
    grants = statements("own-postgres.md", "## A read-only role")[0]
    app.query(grants.replace("SCHEMA extensions", 'SCHEMA "Ext ensions"'))
    with psycopg.connect(as_role(url, "analyst"), autocommit=True) as analyst:
        analyst.execute("SET DateStyle = ISO")
        for recipe in statements("sql-recipes.md"):
            assert analyst.execute(recipe).fetchall(), recipe
        for forbidden in ("DELETE FROM dbtse.articles", "SELECT url FROM dbtse.feeds"):
            with pytest.raises(psycopg.errors.InsufficientPrivilege):
                analyst.execute(forbidden)
    assert "e0r0" in app.cli("export", "timeline", "--database", as_role(url, "analyst")).out


def test_a_table_of_the_users_inside_our_schema_survives_an_uninstall(app):
    app.cli("status")
    app.query("CREATE TABLE dbtse.notes AS SELECT 1 AS n")
    assert "stays" in app.cli("uninstall", "--yes").err
    assert app.query("SELECT relname FROM pg_class WHERE relnamespace = 'dbtse'::regnamespace") == [
        ("notes",)
    ]
