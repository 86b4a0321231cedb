"""Identity, and the vector space as articles come, change and go."""

import math
from collections import Counter

import pytest
from planted import news, store
from pytest import approx

from dbtse.pipeline import term_counts
from dbtse.pipeline.corpus import load_corpus
from dbtse.pipeline.similar import similar
from dbtse.pipeline.spaces import current_space

VECTORS = """
    SELECT external_id, term, weight FROM dbtse.articles JOIN dbtse.vectors USING (article_id),
        dbtse.term_entries(vector) JOIN dbtse.terms USING (term_id)
"""


def assert_df_is_true(query):
    texts = query("SELECT title || ' ' || body FROM dbtse.articles")
    expected = Counter(word for (text,) in texts for word in set(text.split()))
    assert dict(query("SELECT term, articles FROM dbtse.terms")) == expected
    assert (
        query("SELECT articles FROM dbtse.spaces")
        == [(len(texts),)]
        == query("SELECT count(*) FROM dbtse.vectors")
    )


def test_stored_vectors_are_ltc(archive, query):
    articles = news(5)
    store(archive, articles)
    counts = {a["id"]: Counter(f"{a['title']} {a['body']}".split()) for a in articles}
    df = Counter(term for counted in counts.values() for term in counted)
    expected = {}
    for name, counted in counts.items():
        raw = {t: (1 + math.log2(n)) * math.log(30 / min(df[t], 29.5)) for t, n in counted.items()}
        expected |= {(name, t): weight / math.hypot(*raw.values()) for t, weight in raw.items()}
    assert {(name, term): weight for name, term, weight in query(VECTORS)} == approx(expected, abs=1e-5)


def test_a_second_load_adds_nothing(archive):
    assert store(archive, news(3) * 2).added == 18
    again = store(archive, news(3))
    assert (again.added, again.present, again.conflicts) == (0, 18, [])


def test_identity_is_outlet_and_id_else_url_else_content(archive):
    distinct = [
        {"id": "1", "source": "a", "title": "x"},
        {"id": "1", "source": "b", "title": "x"},
        {"id": "1", "title": "one file"},
        {"id": "1", "title": "another file"},
        {"url": "https://a.example/" + "long" * 2000, "title": "x"},
        {"id": "long" * 2000, "source": "a", "title": "x"},
        {"title": "Markets", "published_at": "2020-01-01"},
        {"title": "Markets", "published_at": "2020-01-02"},
    ]
    assert store(archive, distinct).added == len(distinct)
    changed = store(archive, [{**distinct[0], "title": "y", "line": 7}, {**distinct[4], "title": "y"}])
    assert (changed.added, [conflict.line for conflict in changed.conflicts]) == (0, [7, None])


def test_a_failed_load_leaves_nothing(archive, query):
    def failing():
        yield from news(700)
        raise KeyError

    with pytest.raises(KeyError):
        store(archive, failing())
    assert query("SELECT count(*) FROM dbtse.articles") == [(0,)]
    assert store(archive, news(1)).added == 6


def test_document_frequencies_follow_loads_edits_and_plain_sql(archive, query, monkeypatch):
    monkeypatch.setattr(term_counts, "_BLOCK_BYTES", 5000)
    store(archive, news(20))
    store(archive, news(1, first=20))
    assert_df_is_true(query)
    assert store(archive, [{**news(1)[0], "body": "q1x q2x"}], replace=True).replaced == 1
    assert_df_is_true(query)
    query("DELETE FROM dbtse.articles WHERE external_id LIKE 'e7r%%'")
    query("UPDATE dbtse.articles SET title = 'q1x q2x', body = '' WHERE external_id = 'e3r3'")
    assert similar(archive, "e3r3", 1)[0].external_id == "e0r0"
    assert_df_is_true(query)


def test_loading_in_parts_ends_with_the_same_vectors(archive, query):
    store(archive, news(20))
    whole = sorted(query(VECTORS))
    query("DELETE FROM dbtse.articles")
    store(archive, news(20)[5:][::-1])
    store(archive, news(20)[:5])
    assert sorted(query(VECTORS)) != whole
    current_space(archive, drift=0)
    assert sorted(query(VECTORS)) == whole


def test_an_article_with_more_terms_than_a_sparsevec_holds_keeps_the_most_frequent(archive, query):
    store(
        archive,
        [
            {
                "id": "big",
                "title": "often often",
                "body": " ".join(f"w{n}x" for n in range(17_000)) + " zebra zebra",
            }
        ],
    )
    assert query("SELECT count(*), bool_or(term = 'zebra') FROM dbtse.terms") == [(16_000, True)]


def test_languages_mix_and_are_identified(archive, query):
    store(archive, [{"id": "1", "title": "路面電車が開業した"}, {"id": "2", "title": "New trams open today"}])
    assert query("SELECT language FROM dbtse.articles ORDER BY external_id") == [("ja",), ("en",)]
    assert {"電車", "tram"} <= {term for (term,) in query("SELECT term FROM dbtse.terms")}


def test_much_japanese_is_counted_in_processes_with_the_same_result(archive, query, monkeypatch):
    monkeypatch.setattr(term_counts, "_WORTH_PROCESSES_BYTES", 0)
    store(archive, [{"id": str(n), "title": "路面電車が開業した", "language": "ja"} for n in range(3)])
    assert dict(query("SELECT term, articles FROM dbtse.terms")) == {"路面": 3, "電車": 3, "開業": 3}


def test_part_of_the_corpus_has_the_same_vectors_as_the_whole(archive):
    store(archive, news(30))
    with archive.writing():
        whole = load_corpus(archive)
        part = load_corpus(archive, only=whole.article_ids[[4, 9]])
        assert part.corpus.read([1], 5) == whole.corpus.read([9], 5)
    assert len(part.corpus.terms) < len(whole.corpus.terms)
    assert part.corpus.vectors.data.tolist() == whole.corpus.vectors[[4, 9]].data.tolist()
