"""The same results on a Dask cluster of separate processes, and whatever the order of the input."""

import random
import socket

import psutil
import pytest
from distributed import LocalCluster
from planted import news, store

from dbtse.errors import InputError
from dbtse.methods import search
from dbtse.pipeline import cluster as remote
from dbtse.pipeline import term_counts
from dbtse.pipeline.archive import connect
from dbtse.pipeline.estimate import estimate
from dbtse.pipeline.match import match
from dbtse.pipeline.status import sql

ESTIMATES = "SELECT external_id, estimated_on, earliest, latest, confidence FROM current_estimates ORDER BY 1"
TOPICS = "SELECT external_id, topic, probability FROM current_topics ORDER BY 1, 2"
STORIES = "SELECT story_id, external_id, is_representative FROM current_stories ORDER BY 2"


def results(archive, *loads, knn="memory"):
    for articles in loads:
        store(archive, articles)
    found = []
    for method in ("nearest", "uejima", None):
        estimate(archive, method=method, knn=knn)
        found += sql(archive, ESTIMATES).rows + sql(archive, TOPICS).rows
    match(archive)
    return found + sql(archive, STORIES).rows


def with_ties():
    """Exact copies on other days, so that only the tie-break can choose between them."""
    articles = [{**a, "topic": None} for a in news(40)]
    return articles + [{**a, "id": f"copy-{a['id']}", "published_at": "2021-01-05"} for a in articles[::7]]


@pytest.mark.parametrize("knn", ["sql", "memory"])
def test_the_order_of_the_input_does_not_matter(archive, new_database, knn):
    shuffled = random.Random(0).sample(with_ties(), len(with_ties()))
    with connect(new_database()) as other:
        assert results(other, shuffled[9:], shuffled[:9], knn=knn) == results(archive, with_ties(), knn=knn)


def test_a_cluster_gives_the_same_results_also_when_a_worker_is_killed(archive, new_database, monkeypatch):
    monkeypatch.setattr(term_counts, "_BLOCK_BYTES", 8000)
    monkeypatch.setattr(search, "_BLOCK", 16)
    expected = results(archive, with_ties())
    submit, submitted = remote.Cluster._submit, []
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        victim = cluster.workers[0].pid

        def submit_and_kill(*arguments):
            submitted.append(submit(*arguments))
            if len(submitted) == 5:
                psutil.Process(victim).kill()
            return submitted[-1]

        monkeypatch.setattr(remote.Cluster, "_submit", submit_and_kill)
        with connect(new_database(), scheduler=cluster.scheduler_address) as other:
            assert results(other, with_ties()) == expected
        assert cluster.workers[0].pid != victim and len(submitted) > 30


def test_a_missing_scheduler_is_named_and_nothing_is_stored(url, query, monkeypatch):
    monkeypatch.setattr(remote, "_PATIENCE_SECONDS", 0.3)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        with (
            connect(url, scheduler=f"127.0.0.1:{ours.getsockname()[1]}") as archive,
            pytest.raises(InputError, match="Dask scheduler"),
        ):
            store(archive, news(1))
    assert query("SELECT count(*) FROM dbtse.articles") == [(0,)]
