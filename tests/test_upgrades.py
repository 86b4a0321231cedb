"""Every release's stored database opens, whole, in this one. Add a release with releases/make_dump.py."""

import lzma
import shutil
import subprocess
from pathlib import Path

import psycopg
import pytest
from faults import contents

from dbtse.contracts.toolkit import Silent
from dbtse.db import schema
from dbtse.db.binaries import postgres_bin
from dbtse.db.statements import shipped
from dbtse.errors import DatabaseError, SchemaError
from dbtse.pipeline.archive import connect
from dbtse.pipeline.similar import similar
from dbtse.pipeline.update import update

DUMPS = sorted((Path(__file__).parent / "releases").glob("*.sql.xz"))
SHAPE = """
    SELECT table_name, column_name, ordinal_position::text, udt_name, is_nullable, column_default
    FROM information_schema.columns WHERE table_schema = 'dbtse'
    UNION ALL SELECT tablename, indexname, indexdef, '', '', '' FROM pg_indexes WHERE schemaname = 'dbtse'
    UNION ALL SELECT '', oid::regprocedure::text, '', '', '', ''
    FROM pg_proc WHERE pronamespace = 'dbtse'::regnamespace
    ORDER BY 1, 2
"""
MINE = "SELECT * FROM public.mine ORDER BY article_id"


@pytest.fixture(params=DUMPS, ids=lambda dump: dump.name)
def old(request, new_database):
    """The URL of a release's database, and a connection to it."""
    url = new_database("template0")
    psql = [postgres_bin(Silent()) / "psql", "-Xq", "-v", "ON_ERROR_STOP=1", url]
    subprocess.run(
        psql, input=lzma.decompress(request.param.read_bytes()), check=True, stdout=subprocess.DEVNULL
    )
    with psycopg.connect(url, autocommit=True) as connection:
        yield url, connection


@pytest.fixture
def next_release(tmp_path, monkeypatch):
    """Makes this code ship one more revision, with the given statement, and one more script of views."""

    def ship(statement, script):
        for folder in ("sql", "migrations"):
            shutil.copytree(shipped(folder), tmp_path / folder)
        (tmp_path / "migrations/versions/9999_next.py").write_text(
            f"from alembic import op\nrevision = '9999'\ndown_revision = {schema._revisions()[-1]!r}\n"
            f"def upgrade():\n    op.execute({statement!r})\n"
        )
        (tmp_path / "sql/api/99_next.sql").write_text(script)
        monkeypatch.setattr(schema, "shipped", lambda folder: tmp_path / folder)

    return ship


def assert_intact(before, after):
    for table, rows in before.items():
        if rows and table not in ("alembic_version", "installation"):
            kept = [{column: row[column] for column in rows[0]} for row in after[table]]
            assert sorted(kept, key=str) == sorted(rows, key=str), table


def test_there_is_a_stored_release():
    assert DUMPS


def test_a_stored_release_upgrades_to_a_fresh_schema_with_every_row(old, query):
    url, connection = old
    before, mine = contents(connection), connection.execute(MINE).fetchall()
    with connect(url, upgrade=True) as archive:
        assert_intact(before, contents(connection))
        assert connection.execute(MINE).fetchall() == mine != []
        assert connection.execute(SHAPE).fetchall() == query(SHAPE)
        assert similar(archive, "hc-1")[0].external_id in ("np-1", "vw-1")
        assert update(archive, pull=False).stories.articles == 1


def test_a_further_revision_is_applied_only_when_asked(old, next_release):
    url, connection = old
    before, mine = contents(connection), connection.execute(MINE).fetchall()
    next_release(
        "ALTER TABLE dbtse.articles ADD note text DEFAULT '5%'",
        "CREATE OR REPLACE VIEW dbtse.notes AS SELECT note FROM dbtse.articles",
    )
    with pytest.raises(SchemaError, match="dbtse db upgrade"):
        connect(url)
    connect(url, upgrade=True).close()
    assert_intact(before, contents(connection))
    assert connection.execute(MINE).fetchall() == mine
    assert connection.execute("SELECT DISTINCT note FROM dbtse.notes").fetchall() == [("5%",)]


def test_an_upgrade_that_fails_late_changes_nothing(old, next_release):
    url, connection = old
    before = contents(connection)
    next_release("UPDATE dbtse.articles SET title = ''", "SELECT 1 / 0")
    with pytest.raises(DatabaseError, match="division by zero"):
        connect(url, upgrade=True)
    assert contents(connection) == before


@pytest.mark.parametrize(
    "change",
    ["alembic_version SET version_num = '9999'", "installation SET release = '99.0.0', api_digest = 1"],
)
def test_a_newer_database_is_refused_untouched(archive, query, cli, change):
    query(f"UPDATE dbtse.{change}")
    before = contents(archive.db.connection)
    for words in (["status"], ["db", "upgrade"]):
        error = cli(*words, status=1).err
        assert "newer dbtse" in error and error.count("\n") == 1
    assert contents(archive.db.connection) == before
