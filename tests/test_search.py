"""Both k-NN back ends, and the searches that users call, against brute force."""

import numpy as np
import pytest
from planted import news, store
from pytest import approx

from dbtse.db import search as sql_search
from dbtse.errors import InputError
from dbtse.methods import search as memory_search
from dbtse.pipeline.corpus import load_corpus, toolkit_for
from dbtse.pipeline.search import search
from dbtse.pipeline.similar import similar

EMPTY = {"id": "empty", "source": "outlet0", "title": "the of and"}


def brute_force(vectors, queries, candidates, k):
    scores = (vectors[queries] @ vectors[candidates].T).toarray() * (queries[:, None] != candidates)
    return -np.sort(-scores, axis=1)[:, :k]


@pytest.mark.parametrize("knn", ["sql", "memory"])
@pytest.mark.parametrize("pruned", [False, True])
@pytest.mark.parametrize("among", ["dated", "all"])
def test_back_ends_match_brute_force(archive, query, monkeypatch, knn, pruned, among):
    if pruned:
        monkeypatch.setattr(memory_search, "EXACT_PRODUCTS", 0)
        monkeypatch.setattr(sql_search, "EXACT_CANDIDATES", 0)
        monkeypatch.setattr(sql_search, "EXACT_PAIRS", 0)
    store(archive, [*news(80), EMPTY])
    with archive.writing():
        loaded = load_corpus(archive)
        vectors, queries = loaded.corpus.vectors, loaded.corpus.undated
        candidates = loaded.corpus.dated if among == "dated" else np.arange(vectors.shape[0])
        found = toolkit_for(archive, loaded, knn, 0).search(queries, candidates, 8)
    right = np.isclose(found.similarity, brute_force(vectors, queries, candidates, 8), atol=1e-5)
    assert right.mean() > 0.97 if pruned else right.all()
    claimed = np.take_along_axis((vectors[queries] @ vectors.T).toarray(), found.rows, 1) * (found.rows >= 0)
    assert found.similarity == approx(claimed, abs=1e-5)
    assert set(found.rows.ravel()) <= {-1, *candidates} and not (found.rows == queries[:, None]).any()
    assert (found.rows == -1).all(axis=1).sum() == 1
    assert query("SELECT count(*) FROM dbtse.postings WHERE index_id < 0") == [(0,)]


@pytest.mark.parametrize("events", [10, 400])
def test_similar_articles_matches_pgvectors_own_cosine(archive, query, events):
    store(archive, [*news(events), EMPTY])
    expected = query("""
        SELECT v.article_id, 1 - (v.vector <=> q.vector) FROM dbtse.vectors AS v, dbtse.vectors AS q
        WHERE q.article_id = 8 AND v.article_id <> 8 AND l2_norm(v.vector) > 0 ORDER BY 2 DESC LIMIT 5""")
    query("SET search_path = ''")
    found = query("SELECT article_id, similarity FROM dbtse.similar_articles(8, 5)")
    assert [row[0] for row in found] == [row[0] for row in expected]
    assert dict(found) == approx(dict(expected), abs=1e-5)
    assert similar(archive, "empty") == []
    assert len(similar(archive, 8, 50)) == 50
    filtered = similar(archive, "e1r1", 20, dated_only=True, other_outlets=True)
    assert len(filtered) == 20 and all(hit.published_on and hit.source != "outlet1" for hit in filtered)
    assert {hit.external_id[:3] for hit in search(archive, "E4x1, e4x2 and e4x3")} == {"e4r"}


def test_search_reads_the_text_in_the_archives_languages(archive):
    assert search(archive, "anything") == []
    titles = {"en": "Trams are running", "ja": "路面電車が開業した", "de": "Die Regierungen tagen"}
    store(archive, [{"id": code, "title": title, "language": code} for code, title in titles.items()])
    for text, expected in {
        "tram runs": ["en"],
        "電車の開業": ["ja"],
        "Regierungen": ["de"],
        "the": [],
        "'; --": [],
    }.items():
        assert [hit.external_id for hit in search(archive, text)] == expected


def test_ids_are_resolved_or_refused_with_the_choices(archive):
    both = [{"id": "a:1", "source": source, "title": f"harbour {source}"} for source in ("north", "south")]
    store(archive, [*both, {"url": "https://x.example/9", "title": "harbour south"}])
    with pytest.raises(InputError, match="north:a:1, south:a:1"):
        similar(archive, "a:1")
    with pytest.raises(InputError, match="no article has the id"):
        similar(archive, "b")
    assert similar(archive, "south:a:1")[0].article_id == 3
    assert similar(archive, "https://x.example/9") == similar(archive, "#3")
