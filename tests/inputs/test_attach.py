from datetime import date

import pytest

from dbtse.errors import InputError
from dbtse.pipeline.attach import attach, detach, sync_tables


@pytest.mark.parametrize(
    ("kind", "keys"),
    [
        ("text", ["null", " a", "a", "1.0", "1", ""]),
        ("numeric", ["1.0", "12345678901234567890123"]),
        ("bytea", ["\\x00ff"]),
        ("date", ["2016-06-29"]),
    ],
)
def test_any_key_joins_back(archive, query, kind, keys):
    query(f"CREATE TABLE items (k {kind} PRIMARY KEY, title text DEFAULT 'Ferry returns')")
    query(f"INSERT INTO items SELECT unnest(%s::text[])::{kind}", (keys,))
    key = attach(archive, "items").key
    assert query(f"SELECT count(*) FROM dbtse.articles JOIN items AS t ON {key} = external_id") == [
        (len(keys),)
    ]


def test_a_composite_key_and_a_path_into_json(archive, query):
    query("""
        CREATE TABLE items (site text, n int, doc jsonb, PRIMARY KEY (site, n));
        INSERT INTO items VALUES ('a, b', 1, '{"text": "Ferry returns", "private": 1}')
    """)
    key = attach(archive, "public.ITEMS", {"body": "doc.text"}).key
    joined = f"SELECT source, body, extra FROM dbtse.articles JOIN items AS t ON {key} = external_id"
    assert query(joined) == [("a, b", "Ferry returns", None)]


def test_a_view_may_call_functions_that_rely_on_the_search_path(archive, query):
    query("""
        CREATE TABLE raw AS SELECT 'Ferry returns' AS words;
        CREATE FUNCTION words() RETURNS text LANGUAGE plpgsql AS 'BEGIN RETURN (SELECT words FROM raw); END';
        CREATE VIEW items AS SELECT n AS id, words() AS title FROM unnest(ARRAY[1, NULL]) AS n
    """)
    assert attach(archive, "items").loaded.stored.added == 1
    assert query("SELECT file, reason FROM dbtse.rejects") == [("public.items", "its key is null")]


def test_days_fall_in_the_zone_of_the_attachment(archive, query):
    query("""
        CREATE TABLE items (id int, title text, published_at timestamptz);
        INSERT INTO items VALUES (1, 'Ferry', '2016-06-29 02:00+09'), (2, 'Storm', 'infinity')
    """)
    attach(archive, "items", time_zone="Asia/Tokyo")
    assert sync_tables(archive)[0].loaded.stored.present == 2
    assert query("SELECT published_on FROM dbtse.articles ORDER BY 1") == [(date(2016, 6, 29),), (None,)]


def test_text_dates_take_the_order_of_the_whole_column(archive, query):
    query(
        "CREATE TABLE items AS SELECT n AS id, 'Ferry' AS title, n || '/3/2020' AS date"
        " FROM generate_series(1, 13) n"
    )
    attach(archive, "items")
    assert query("SELECT count(*) FROM dbtse.articles WHERE date_part('month', published_on) = 3") == [(13,)]


@pytest.mark.parametrize(
    ("definition", "columns", "message"),
    [
        ("SELECT 1 AS id, 'a' AS title FROM generate_series(1, 2)", {}, "twice"),
        ("SELECT 'a' AS title", {}, "--map id=COLUMN"),
        ("SELECT 1 AS id, 'a' AS words", {}, "--map body=COLUMN"),
        ("SELECT 1 AS id, 'a' AS title", {"body": "content"}, "no such column. Its columns: id, title"),
    ],
)
def test_a_refused_attachment_leaves_nothing(archive, query, definition, columns, message):
    query(f"CREATE VIEW items AS {definition}")
    with pytest.raises(InputError, match=message):
        attach(archive, "items", columns)
    assert query("SELECT (SELECT count(*) FROM dbtse.articles), count(*) FROM dbtse.attached_tables") == [
        (0, 0)
    ]


@pytest.mark.filterwarnings("error")
def test_a_table_that_fails_keeps_its_articles_and_stops_no_other(archive, query):
    for name in "abc":
        query(f"CREATE TABLE {name} AS SELECT 1 AS id, 'Ferry returns' AS title")
        attach(archive, name)
    query("DROP TABLE a; INSERT INTO b VALUES (1, 'Again'); INSERT INTO c VALUES (2, 'Storm')")
    assert [bool(refresh.error) for refresh in sync_tables(archive)] == [True, True, False]
    assert query("SELECT count(*) FROM dbtse.articles") == [(4,)]
    assert detach(archive, "a", delete_articles=True) == 1
    assert query("SELECT count(*) FROM dbtse.articles") == [(3,)]


def test_the_printed_join_keeps_two_tables_with_the_same_keys_apart(cli, query):
    for table in ("public.first", 'public."o\'clock"'):
        query(
            f"CREATE TABLE {table} (id int PRIMARY KEY, title text); INSERT INTO {table} VALUES (1, 'Ferry')"
        )
        join = cli("attach", table).err.partition("Results join back with: ")[2]
    assert query(f"SELECT count(*) FROM {join}") == [(1,)]
