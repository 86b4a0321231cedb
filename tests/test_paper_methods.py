"""`nearest` and `uejima` from articles to stored tables."""

import pytest
from planted import news, store

from dbtse.errors import InputError
from dbtse.pipeline.estimate import estimate

ESTIMATES = "SELECT external_id, coalesce(estimated_on::text, reason) FROM dbtse.current_estimates"
both_methods = pytest.mark.parametrize("method", ["nearest", "uejima"])


@both_methods
@pytest.mark.parametrize("knn", ["sql", "memory"])
def test_planted_dates_are_recovered(archive, query, method, knn):
    articles = news()
    store(archive, articles)
    run = estimate(
        archive, method=method, knn=knn, options={"event_threshold": 0.3} if method == "uejima" else {}
    )
    assert dict(query(ESTIMATES)) == {a["id"]: a["truth"] for a in articles if not a["published_at"]}
    assert run.knn == knn
    assert query("SELECT origin, count(*) FROM dbtse.timeline GROUP BY 1 ORDER BY 1") == [
        ("estimated", 60),
        ("given", 120),
    ]


def test_uejima_stores_topics_events_and_neighbours(archive, query):
    store(archive, news())
    assert estimate(archive, method="uejima", options={"event_threshold": "0.3"}).knn == "sql"
    for name, topic, terms in query(
        "SELECT external_id, topic, top_terms FROM dbtse.current_topics WHERE probability > 0.5"
    ):
        assert topic == f"topic{int(name[1:-2]) % 3}" and terms[0].startswith(f"t{topic[-1]}")
    events = query(
        "SELECT array_agg(external_id), top_terms, last_day - first_day"
        " FROM dbtse.current_events GROUP BY 2, 3"
    )
    assert len(events) == 30
    for members, terms, days in events:
        assert (len(members), days) == (6, 0) and {name[:-2] for name in members} == {
            terms[0].partition("x")[0]
        }
    assert query("SELECT count(*), max(rank) FROM dbtse.neighbors") == [(180, 3)]


def test_uejima_discovers_topics_where_there_are_no_labels(archive, query):
    articles = [{**a, "topic": None} for a in news()]
    store(archive, articles)
    estimate(archive, method="uejima", options={"topics": 3, "event_threshold": 0.3})
    assert query("SELECT count(DISTINCT topic), count(DISTINCT article_id) FROM dbtse.current_topics") == [
        (3, 180)
    ]
    assert dict(query(ESTIMATES)) == {a["id"]: a["truth"] for a in articles if not a["published_at"]}


def test_a_topic_with_no_dated_article_searches_all_topics(archive, query):
    store(archive, [*news(6), {"id": "x", "title": "e4x1 e4x2 e4x3", "topic": "unseen"}])
    estimate(archive, method="uejima")
    assert dict(query(ESTIMATES))["x"] == "2021-03-13"


@both_methods
def test_archives_with_no_dated_article_and_with_one(archive, query, method):
    with pytest.raises(InputError, match="no articles"):
        estimate(archive, method=method)
    store(archive, [{"id": "empty", "title": "the"}])
    estimate(archive, method=method)
    assert dict(query(ESTIMATES)) == {"empty": "it has no usable term"}
    store(archive, [{"id": "near", "title": "harbour storm"}, {"id": "far", "title": "cup final"}])
    estimate(archive, method=method)
    assert dict(query(ESTIMATES))["near"] == "the archive has no dated article"
    store(archive, [{"id": "dated", "title": "storm damage", "published_at": "2020-05-04"}])
    estimate(archive, method=method)
    assert dict(query(ESTIMATES)) == {
        "empty": "it has no usable term",
        "near": "2020-05-04",
        "far": "it shares no telling term with a dated article",
    }


def test_another_analyzer_gets_its_own_space(archive, query):
    store(
        archive,
        [
            {"id": "a", "title": "Workers will strike"},
            {"id": "b", "title": "The strike ended", "published_at": "2020-05-04"},
        ],
    )
    estimate(archive, method="nearest", analyzer="english-nouns")
    assert dict(query(ESTIMATES)) == {"a": "it shares no telling term with a dated article"}
    estimate(archive, method="nearest")
    assert dict(query(ESTIMATES)) == {"a": "2020-05-04"}


@pytest.mark.parametrize(
    ("options", "message"),
    [({"k": 0}, "between 1 and"), ({"k": "many"}, "whole number"), ({"kk": 1}, "no option 'kk'")],
)
def test_bad_options_are_named(archive, options, message):
    with pytest.raises(InputError, match=message):
        estimate(archive, method="uejima", options=options)
