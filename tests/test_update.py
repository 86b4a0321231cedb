"""`dbtse update` as a nightly job, and what deleting leaves behind."""

import json

from faults import contents
from planted import news, store

from dbtse import api

STORIES = "SELECT external_id, story_id FROM dbtse.current_stories"


def test_the_first_update_makes_runs_and_later_ones_add_to_them(cli, archive, query):
    assert "no articles" in cli("update").out
    store(archive, news(30))
    assert "Run stories-2: linkage" in cli("update").out
    before = dict(query(STORIES))
    assert cli("update").out.count("is up to date") == 2
    late = news(1, first=30)
    store(archive, late)
    said = cli("update").out
    assert said.count("6 new or changed articles") == 2 and "is due" not in said
    after = dict(query(STORIES))
    assert before.items() < after.items() and len({after[a["id"]] for a in late}) == 1
    found = query("SELECT estimated_on::text FROM dbtse.current_estimates WHERE external_id LIKE 'e30r%%'")
    assert found == [(late[0]["truth"],)] * 2
    assert query("SELECT count(*) FROM dbtse.runs") == [(2,)]
    store(archive, news(10, first=31))
    assert cli("update").out.count("A full run is due, as") == 2


def test_update_follows_an_attached_table(cli, query):
    query(
        "CREATE TABLE public.items (id text PRIMARY KEY, source text, title text, body text,"
        " published_at date)"
    )
    rows = "INSERT INTO public.items SELECT * FROM json_populate_recordset(null::public.items, %s)"
    query(rows, [json.dumps(news(10))])
    cli("attach", "public.items")
    cli("update")
    query(rows, [json.dumps(news(1, first=10))])
    query("DELETE FROM public.items WHERE id = 'e0r0'")
    cli("update")
    assert {name for name, _ in query(STORIES)} == {name for (name,) in query("SELECT id FROM public.items")}


def test_runs_are_compared(cli, archive):
    store(archive, news(10))
    for name in ("a", "b"):
        api.estimate(archive, f"dates {name}", method="nearest")
        api.match(archive, f"stories {name}", options={"days": 1})
        store(archive, news(1, first=10))
    dates = api.compare_runs(archive, "dates a", "dates b")
    assert (dates["same_day"], dates["only_in_first"], dates["only_in_second"]) == (20, 0, 2)
    stories = api.compare_runs(archive, "stories a", "stories b")
    assert (stories["same_story_id"], stories["only_in_second"], stories["pairs_in_both"]) == (60, 6, 150)
    assert "do not compare" in cli("runs", "compare", "dates a", "stories a", status=1).err


def test_deleted_text_leaves_no_copy(archive):
    secret = [
        {
            "id": f"s{n}",
            "source": "tabloid",
            "title": "zyzzyva " * 3,
            "body": "zyzzyva on Monday, March 8",
            "published_at": day,
        }
        for n, day in enumerate(["2021-03-08", "2021-03-08", None] * 20)
    ]
    store(archive, news(10) + [{**a, "topic": None} for a in secret])
    for method in ("uejima", None):
        api.estimate(archive, method=method)
    api.match(archive)
    assert "zyzzyva" in str(contents(archive.db.connection)["events"])
    api.delete_articles(archive, source="tabloid")
    left = str(contents(archive.db.connection))
    assert "zyzzyva" not in left and b"zyzzyva".hex() not in left


def test_deleted_text_leaves_the_names_of_discovered_topics(archive):
    secret = [
        {"id": f"s{n}", "source": "tabloid", "title": f"zyzzyva q{n % 5}x", "published_at": "2021-03-08"}
        for n in range(60)
    ]
    store(archive, [{**a, "topic": None} for a in news(10) + secret])
    api.estimate(archive)
    assert "zyzzyva" in str(api.sql(archive, "SELECT topic FROM topics").rows)
    api.delete_articles(archive, source="tabloid")
    assert "zyzzyva" not in str(contents(archive.db.connection))
