import itertools
import math
from collections import Counter

import numpy as np
import pytest
from newsroom import Newsroom, grouped, on, planted
from scipy.optimize import linear_sum_assignment

from dbtse.conformance import corpus_of, toolkit_for
from dbtse.errors import InputError
from dbtse.methods.assignment import maximum_weight_matching
from dbtse.plugins import hungarian
from dbtse.plugins.hungarian import Hungarian


def matched(articles, **options):
    corpus = corpus_of(articles)
    return Hungarian(**options).match(corpus, np.arange(len(corpus)), toolkit_for(corpus), {})


def pairs(found):
    return set(zip(found.left.tolist(), found.right.tolist(), strict=True))


def titles(**outlets):
    return [
        {"source": source, "title": title, "published_at": on(0)}
        for source, own in outlets.items()
        for title in own
    ]


@pytest.mark.parametrize("seed", range(60))
def test_assignment_equals_brute_force(seed):
    random = np.random.default_rng(seed)
    shape = random.integers(1, 7, 2)
    weights = random.integers(1, 5, shape) / 4 if seed % 2 else random.random(shape)
    weights *= random.random(shape) < 0.6
    left, right = np.nonzero(weights)
    chosen = maximum_weight_matching(left, right, weights[left, right])
    square = np.pad(weights, [(0, max(shape) - size) for size in shape])
    best = max(
        square[range(len(square)), order].sum() for order in itertools.permutations(range(len(square)))
    )
    assert len(set(left[chosen])) == len(set(right[chosen])) == len(chosen)
    assert weights[left[chosen], right[chosen]].sum() == pytest.approx(best, abs=1e-5)


@pytest.mark.parametrize("days", [0, 2])
def test_each_pair_of_outlets_gets_its_best_total_across_blocks(days, monkeypatch):
    monkeypatch.setattr(hungarian, "BLOCK", 30)
    corpus = corpus_of(Newsroom().fill([*range(8), 20, 21], sources="abcd"))
    method = Hungarian(days, weighting="tf")
    found = method.assigned(corpus, method.vectors(corpus), np.arange(len(corpus)), toolkit_for(corpus))
    counts = corpus.counts.toarray().astype(float)
    unit = counts / np.linalg.norm(counts, axis=1, keepdims=True)
    weights = unit @ unit.T * (abs(corpus.day[:, None] - corpus.day) <= days)
    for one, other in itertools.combinations(range(4), 2):
        part = weights[np.ix_(corpus.outlet == one, corpus.outlet == other)]
        own = (corpus.outlet[found.left] == one) & (corpus.outlet[found.right] == other)
        best = part[linear_sum_assignment(part, maximize=True)].sum()
        assert found.similarity[own].sum() == pytest.approx(best, abs=1e-3)


def test_the_threshold_comes_after_the_matching():
    # Row 0 is 0.6 from row 2, but the total is greater with two pairs of 0.4 and 0.45.
    articles = titles(a=["ant bee cat dog eel", "yak"], b=["ant bee cat yak owl", "dog eel fox gnu hen"])
    assert pairs(matched(articles, weighting="tf", threshold=0.3).matches) == {(0, 3), (1, 2)}
    assert not pairs(matched(articles, weighting="tf").matches)


def test_a_pair_must_be_strictly_above_the_threshold():
    articles = titles(a=["ant bee cat dog"], b=["ant bee eel fox"])
    assert not pairs(matched(articles, weighting="tf").matches)
    assert pairs(matched(articles, weighting="tf", threshold=0.49).matches) == {(0, 1)}


def test_tf_idf_is_raw_counts_times_log_n_over_df():
    texts = ["ant ant ant bee cat", "ant bee bee dog", "cat eel", "fox bee"]
    df = Counter(word for text in texts for word in set(text.split()))
    one, two = ({w: n * math.log(4 / df[w]) for w, n in Counter(t.split()).items()} for t in texts[:2])
    cosine = sum(one[w] * two.get(w, 0) for w in one) / math.hypot(*one.values()) / math.hypot(*two.values())
    found = matched(titles(a=texts[:1], b=texts[1:]), threshold=0)
    assert found.matches.similarity.tolist() == pytest.approx([cosine])


def test_a_repost_is_merged_and_unrelated_news_only_by_the_papers_rule():
    articles = titles(a=["ant bee cat dog", "ant bee cat eel", "ant fox gnu hen owl"], b=["ant bee cat dog"])
    found = matched(articles, weighting="tf")
    assert (pairs(found.matches), pairs(found.merges)) == ({(0, 3)}, {(1, 0)})
    assert found.representative.tolist() == [0, 0, 2, 0]
    assert matched(articles, weighting="tf", merge_threshold=0).representative.tolist() == [0, 0, 0, 0]


def test_days_and_undated_articles():
    room = Newsroom()
    room.fill([0, 1])
    late = [room.report("late", "a", 0), room.report("late", "b", 1)]
    room.report("s0.0", "d", None)
    room.report("s0.0", "a", None)
    names = [a["id"] for a in room.articles]
    assert grouped(names, matched(room.articles, days=1, threshold=0.25).representative) == planted(
        room.articles
    )
    assert frozenset([late[0]["id"]]) in grouped(names, matched(room.articles, threshold=0.25).representative)


@pytest.mark.parametrize(
    "options", [{"days": -1}, {"threshold": math.nan}, {"weighting": "bm25"}, {"merge_threshold": 2}]
)
def test_bad_options_are_refused(options):
    with pytest.raises(InputError):
        Hungarian(**options)
