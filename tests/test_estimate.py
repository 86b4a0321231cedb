"""The default method through the commands and the SQL views."""

import csv
import io
import json
import random
from datetime import date, timedelta

import pytest
from dated_news import START, dated_news
from planted import store

from dbtse.pipeline.estimate import estimate
from dbtse.pipeline.explain_date import explain_date
from dbtse.pipeline.runs import list_runs
from dbtse.pipeline.update_dates import update_dates

ESTIMATES = """
    SELECT external_id, estimated_on, earliest, latest, confidence FROM dbtse.current_estimates ORDER BY 1
"""


def share_within(query, articles, days):
    guess = {row[0]: row[1] for row in query(ESTIMATES)}
    undated = [a for a in articles if not a["published_at"]]
    off = [abs((guess[a["id"]] or date.min) - date.fromisoformat(a["truth"])).days for a in undated]
    return sum(error <= days for error in off) / len(off)


def test_a_run_stores_estimates_curves_topics_and_events(archive, query, cli):
    articles = dated_news(80)
    store(archive, [*articles, {"id": "alone", "title": "zebra"}])
    said = cli("estimate", "--run").out
    assert "evidence dated" in said and "Expect about" in said and "1 not dated: no evidence" in said
    assert share_within(query, articles, 0) > 0.5
    assert query("SELECT count(DISTINCT article_id) FROM dbtse.current_topics") == [(len(articles) + 1,)]
    assert query("SELECT count(*) > 100 FROM dbtse.current_events") == [(True,)]
    totals = query("""
        SELECT sum(probability), sum(probability) FILTER (WHERE day BETWEEN earliest AND latest)
        FROM dbtse.current_date_probabilities JOIN dbtse.current_estimates USING (article_id)
        GROUP BY article_id
    """)
    assert all(whole == pytest.approx(1, abs=1e-3) and inside > 0.74 for whole, inside in totals)
    slow = dict(query("SELECT day, sum(probability) FROM dbtse.current_date_probabilities GROUP BY day"))
    quick = dict(query("SELECT day, estimated FROM dbtse.daily_counts"))
    assert all(quick.get(day, 0) == pytest.approx(share, abs=1e-4) for day, share in slow.items())
    assert query("SELECT round(sum(articles)) FROM dbtse.daily_counts") == [(len(articles),)]


def test_a_method_with_no_curve_counts_on_its_day(archive, query):
    store(archive, dated_news(20))
    estimate(archive, method="nearest")
    curves = query("SELECT external_id, day, probability FROM dbtse.current_date_probabilities ORDER BY 1")
    assert curves == [(name, day, 1) for name, day, *_ in query(ESTIMATES) if day]


def test_neither_the_order_of_input_nor_the_search_changes_the_days(archive, query):
    articles = dated_news(60)
    store(archive, articles)
    estimate(archive)
    first = query(ESTIMATES)
    query("DELETE FROM dbtse.articles")
    assert query("SELECT count(*) FROM dbtse.curves") == [(0,)]
    store(archive, random.Random(0).sample(articles, len(articles)))
    estimate(archive)
    assert query(ESTIMATES) == first
    assert estimate(archive, knn="sql").knn == "sql"
    assert sum(a[:2] == b[:2] for a, b in zip(first, query(ESTIMATES), strict=True)) > 0.9 * len(first)


def test_a_suspect_is_listed_explained_and_unchanged_until_it_is_corrected(archive, query, cli):
    articles = dated_news(120, dated=1)
    wrong = next(a for a in articles if a["id"].endswith("r9") and a["truth"] < "2021-05")
    wrong["published_at"] = "2021-09-01"
    store(archive, articles)
    assert "doubts 1 given date" in cli("estimate", "--run").out
    ((name, given, guess),) = query(
        "SELECT external_id, published_on, estimated_on FROM dbtse.current_suspect_dates"
    )
    assert (name, given) == (wrong["id"], date(2021, 9, 1))
    assert abs(guess - date.fromisoformat(wrong["truth"])).days <= 7
    said = cli("explain", name).out
    assert "That date is doubted" in said and "Dated articles like it" in said
    query("UPDATE dbtse.articles SET published_on = %s WHERE external_id = %s", [wrong["truth"], name])
    assert query("SELECT * FROM dbtse.current_suspect_dates") == []
    assert update_dates(archive).suspects == 0


def test_explain_shows_the_curve_the_neighbours_and_the_phrases(archive, cli):
    articles = dated_news(80)
    like = next(a for a in articles if a["published_at"] and a["id"].endswith("r7"))
    day = date.fromisoformat(like["truth"])
    body = f"Café \x1b[2J said on {day:%A} " + " ".join(word for word in like["body"].split() if "x" in word)
    store(archive, [*articles, {"id": "it", "title": "Élan in 2021", "body": body, "language": "en"}])
    assert "Run `dbtse estimate --run`" in cli("explain", "it").out
    estimate(archive)
    found = explain_date(archive, "it")
    assert found.estimated_on == day and sum(step.probability for step in found.curve) == pytest.approx(1)
    assert found.neighbors[0].external_id == like["id"]
    assert set(found.neighbors[0].shared_terms) <= set(body.split())
    year, weekday = found.phrases
    assert found.title[year.start : year.end] == "2021" and body[weekday.start : weekday.end] == f"{day:%A}"
    assert weekday.factor > 3
    said = cli("explain", "it").out
    assert "█" in said and "▲" in said and f"[{day:%A}]" in said and "\x1b" not in said


def test_an_update_dates_new_words_on_later_days_and_leaves_the_rest(archive, query):
    store(archive, dated_news(100))
    run, before = estimate(archive), query(ESTIMATES)
    later = dated_news(25, 3, dated=0.4, seed=1, start=START + timedelta(230), first=1000)
    store(archive, later)
    update = update_dates(archive)
    assert (update.run.run_id, update.full, update.articles) == (run.run_id, False, len(later))
    assert share_within(query, later, 7) > 0.9 and share_within(query, later, 0) > 0.5
    assert set(before) <= set(query(ESTIMATES))
    assert update_dates(archive).articles == 0


def test_an_update_follows_a_corrected_neighbour_and_gives_topics(archive, query):
    articles = dated_news(100)
    pair = [
        {"id": name, "title": "zebra quagga okapi tapir", "body": name, "language": "en"} for name in "ab"
    ]
    store(archive, [*articles, {**pair[0], "published_at": "2021-04-01"}, pair[1]])
    estimate(archive)
    query("UPDATE dbtse.articles SET published_on = '2021-08-01' WHERE external_id = 'a'")
    store(archive, [{**articles[0], "id": "new", "published_at": None}])
    assert update_dates(archive).articles == 3
    ((day,),) = query("SELECT estimated_on FROM dbtse.current_estimates WHERE external_id = 'b'")
    assert abs(day - date(2021, 8, 1)).days <= 2
    assert query("SELECT count(*) > 0 FROM dbtse.current_topics WHERE external_id = 'new'") == [(True,)]


def test_a_method_with_no_model_is_run_again_with_its_options(archive):
    store(archive, dated_news(20))
    estimate(archive, method="uejima", options={"k": 2})
    store(archive, dated_news(2, first=100))
    update = update_dates(archive)
    assert update.full and (update.run.method, update.run.parameters["k"]) == ("uejima", 2)


def table(cli, *words):
    printed = cli("evaluate", "dates", "--format", "csv", *words)
    return list(csv.DictReader(io.StringIO(printed.out))), printed.err


def test_evaluate_scores_beside_the_baselines_and_stores_nothing(archive, cli):
    store(archive, dated_news(100, dated=1))
    (middle, nearest, evidence), _ = table(cli, "--splits", 1, "--dated", 0.3)
    assert float(middle["within_0"]) < float(nearest["within_0"]) < float(evidence["within_0"])
    assert nearest["interval_cover"] == "" and 70 < float(evidence["interval_cover"]) <= 100
    assert abs(float(evidence["claimed_within_7"]) - float(evidence["within_7"])) < 10
    assert list_runs(archive) == []


def test_evaluate_hides_an_outlet_or_a_range(archive, cli):
    articles = dated_news(80, dated=1)
    store(archive, articles)
    _, told = table(cli, "--hide-outlet", "outlet1")
    assert f"of {sum(a['source'] == 'outlet1' for a in articles)} hidden dates, over 1 split" in told
    _, told = table(cli, "--hide-range", "2021-05-01..2021-05-31", "--dated", 0.5, "--splits", 2)
    assert f"of {sum(a['truth'][:7] == '2021-05' for a in articles)} hidden dates, over 2 splits" in told
    for words, cause in [
        (["--hide-outlet", "outlet9"], "outlet0"),
        (["--hide-range", "May"], "two days"),
        (["--hide-range", "2021-06-01..2021-05-01"], "after its end"),
        (["--hide-range", "1990-01-01..1990-02-01"], "nothing to hide"),
        (["--hide-range", "1990-01-01..2030-02-01"], "every date"),
    ]:
        assert cause in cli("evaluate", "dates", *words, status=1).err


@pytest.mark.parametrize(("name", "rows"), [("k", 7), ("em", 6), ("on-topic", 4), ("month", 7)])
def test_evaluate_prints_each_of_the_papers_tables(archive, cli, name, rows):
    articles = [a for a in dated_news(60, dated=1) if a["truth"] < "2021-10"]
    store(archive, [{**a, "topic": f"topic{len(a['id']) % 2}"} for a in articles])
    printed = cli("evaluate", "dates", "--table", name, "--splits", 1, "--knn", "memory", "--format", "json")
    assert len(json.loads(printed.out)) == rows


@pytest.mark.parametrize("later", [20, 900])
def test_one_later_dated_article_counts_at_once(archive, query, later):
    articles = dated_news(150, dated=0.6)
    store(archive, articles)
    estimate(archive)
    day, text = START + timedelta(200 + later), f"zebra quagga okapi tapir {articles[3]['title']}"
    new = [{"id": "a", "title": text, "published_at": day.isoformat()}, {"id": "b", "title": f"{text} w1x"}]
    store(archive, [{**article, "language": "en"} for article in new])
    assert update_dates(archive).suspects == 0
    assert query("SELECT estimated_on FROM dbtse.current_estimates WHERE external_id = 'b'") == [(day,)]


def test_one_label_is_not_every_topic_and_a_label_leaves_with_its_article(archive, query):
    articles = dated_news(40)
    store(archive, [{**articles[0], "topic": "secret"}, *articles[1:]])
    assert estimate(archive).summary["topics"] > 1
    store(archive, [{"id": "other", "title": "zebra", "topic": "open"}])
    estimate(archive)
    members = query("SELECT * FROM dbtse.event_members ORDER BY 1, 2")
    query("UPDATE dbtse.articles SET url = external_id WHERE external_id LIKE '%r1'")
    assert not update_dates(archive).full
    assert query("SELECT * FROM dbtse.event_members ORDER BY 1, 2") == members
    query("DELETE FROM dbtse.articles WHERE topic = 'secret'")
    assert query("SELECT DISTINCT topic FROM dbtse.current_topics ORDER BY 1") == [("2:",), ("open",)]
