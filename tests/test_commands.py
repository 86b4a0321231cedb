"""Runs, SQL, status and corrections through the command line."""

import csv
import io
import json

from planted import news, store

from dbtse.pipeline.corrections import delete_articles
from dbtse.pipeline.lookup import find_article

NEAREST = ("estimate", "--method", "nearest", "--run")


def test_runs_are_listed_chosen_and_deleted(cli, archive, query):
    store(archive, news(5))
    assert "Would date 10 undated" in cli("estimate").out
    assert "No runs yet" in cli("runs").err
    cli(*NEAREST, "first")
    cli("estimate", "--run", "second", "--method", "uejima", "-k", "2")
    assert "exists" in cli(*NEAREST, "first", status=1).err
    assert json.loads(cli("runs", "show", "second", "--format", "json").out)[0]["parameters"]["k"] == 2
    assert query("SELECT count(*) > 0 FROM dbtse.current_events") == [(True,)]
    cli("runs", "use", "first")
    assert query("SELECT count(*) FROM dbtse.current_events") == [(0,)]
    assert "run first by nearest" in cli("status").out
    cli("runs", "delete", "first")
    assert [(r["name"], r["current"]) for r in json.loads(cli("runs", "list", "--format", "json").out)] == [
        ("second", True)
    ]
    assert query("SELECT count(*) FROM dbtse.estimates") == [(10,)]
    assert "no run named" in cli("runs", "use", "first", status=1).err


def test_unnamed_runs_are_pruned_and_named_ones_kept(cli, archive, query):
    store(archive, news(2))
    cli(*NEAREST, "keep")
    for _ in range(7):
        cli(*NEAREST)
    assert query("SELECT count(*), count(DISTINCT run_id) FROM dbtse.estimates") == [(24, 6)]
    cli("runs", "prune")
    assert query("SELECT name FROM dbtse.runs ORDER BY run_id") == [("keep",), ("dates-8",)]


def test_sql_formats(cli):
    text = (
        "SELECT 'a,\"b\"' || chr(10) AS t, null AS n, -2 AS i, DATE '2020-01-02' AS d, true AS b, '5%' AS p"
    )
    assert list(csv.reader(io.StringIO(cli("sql", "--format", "csv", text).out))) == [
        ["t", "n", "i", "d", "b", "p"],
        ['a,"b"\n', "", "-2", "2020-01-02", "true", "5%"],
    ]
    assert json.loads(cli("sql", "--format", "json", text).out) == [
        {"t": 'a,"b"\n', "n": None, "i": -2, "d": "2020-01-02", "b": True, "p": "5%"}
    ]
    assert (
        cli(
            "sql",
            "--format",
            "csv",
            "SELECT generate_series(1, 5000) FROM articles RIGHT JOIN (SELECT 1) s ON true",
        ).out.count("\n")
        == 5001
    )
    assert '"a": [null, 1.5]' in cli("sql", "--format", "json", "SELECT '{NaN,1.5}'::real[] AS a").out
    assert cli("sql", "SELECT nonsense", status=1).err == 'error: column "nonsense" does not exist\n'


def test_text_stays_text_in_terminals_and_spreadsheets(cli, archive):
    store(archive, [{"id": "1", "title": "=HYPERLINK(1) storm \x1b[2J"}, {"id": "2", "title": "storm"}])
    assert "\x1b" not in cli("search", "storm").out + cli("similar", "2").out
    assert ",'=HYPERLINK" in cli("similar", "2", "--format", "csv").out


def test_the_database_option_goes_before_or_after_the_command(cli, archive, new_database):
    store(archive, news(1))
    other = new_database()
    assert "none" not in cli("status").out
    assert "none" in cli("--database", other, "status").out
    assert "none" in cli("status", "--database", other).out


def test_built_ins_are_plugins(cli):
    listed = json.loads(cli("plugins", "--format", "json").out)
    assert {("estimator", "uejima"), ("analyzer", "japanese"), ("reader", "csv")} <= {
        (p["kind"], p["name"]) for p in listed
    }
    assert "Choose from" in cli("estimate", "--run", "--method", "nope", status=1).err


def test_a_corrected_date_outlives_a_reload_and_can_be_undone(cli, archive, query):
    articles = news(2)
    store(archive, articles)
    day = "SELECT published_on::text, date_origin, title FROM dbtse.articles WHERE external_id = 'e0r0'"
    cli("redate", "e0r0", "2021-02-02")
    assert store(archive, articles).present == 12
    store(archive, [{**articles[0], "title": "new", "published_at": "2021-09-09"}], replace=True)
    assert query(day) == [("2021-02-02", "correction", "new")]
    cli("redate", "e0r0", "none")
    assert query(day) == [(None, "correction", "new")]
    cli("redate", "e0r0", "given")
    assert query(day) == [("2021-09-09", None, "new")]
    assert "not been corrected" in cli("redate", "e0r0", "given", status=1).err
    assert "not a day" in cli("redate", "e0r0", "2/3/2021", status=1).err
    assert "in the future" in cli("redate", "e0r0", "9021-02-02", status=1).err
    assert "before 1600" in cli("redate", "e0r0", "0221-02-02", status=1).err


def test_deleted_articles_stay_out_until_readmitted(cli, archive):
    store(archive, news(2))
    assert "Deleted 3 articles" in cli("delete", "e0r0", "--source", "outlet1").err
    assert store(archive, news(2), replace=True).deleted == 3
    cli("readmit", "--source", "outlet1")
    assert store(archive, news(2)).added == 2
    assert "no article is from" in cli("delete", "--source", "nobody", status=1).err


def test_truncate_is_refused_since_it_would_strand_results(cli, archive):
    store(archive, news(1))
    assert "Use DELETE FROM dbtse.articles" in cli("sql", "TRUNCATE articles CASCADE", status=1).err


def test_an_id_of_the_users_that_looks_like_our_key_is_theirs(archive):
    store(archive, [{"id": name, "title": name} for name in ("first", "#1")])
    assert [find_article(archive, name) for name in ("#1", 1, "#2")] == [2, 1, 2]


def test_one_id_is_not_a_list_of_its_digits(archive, query):
    store(archive, [{"id": name, "title": name} for name in ("1", "2", "12")])
    delete_articles(archive, "12")
    assert query("SELECT external_id FROM dbtse.articles ORDER BY 1") == [("1",), ("2",)]


def test_times_are_read_whatever_style_the_server_prefers(cli, monkeypatch):
    monkeypatch.setenv("PGOPTIONS", "-c DateStyle=German -c IntervalStyle=iso_8601 -c TimeZone=UTC")
    printed = cli("sql", "SELECT timestamptz '03.02.2020', interval '2 days'").out
    assert "2020-02-03T00:00:00+00:00" in printed and "2 days" in printed


def test_a_statement_timeout_is_not_called_an_outage(cli):
    slow = "SET statement_timeout = 10; SELECT pg_sleep(5)"
    assert "statement_timeout=0" in cli("sql", slow, status=1).err
