"""Each equation of Uejima et al. on a worked example, and the algorithms against independent oracles."""

import math

import numpy as np
import pytest
from pytest import approx
from scipy.sparse import csr_array, random_array
from sklearn.metrics import adjusted_rand_score
from sklearn.naive_bayes import MultinomialNB

from dbtse.methods import events, timestamp, topics
from dbtse.methods.ltc import document_frequency, idf, ltc
from dbtse.methods.sparse import heaviest, row_products, unit_rows
from dbtse.methods.top_terms import top_terms
from dbtse.model.corpus import NO_DAY


def sparse(rows):
    return csr_array(np.array(rows, np.float32))


def test_ltc():
    counts = sparse([[4, 1, 0], [0, 2, 0], [0, 0, 1], [0, 0, 0]])
    weights = idf(document_frequency(counts), 4)
    assert weights == approx([math.log(4), math.log(2), math.log(4)])
    # (1 + log2 4) ln 4 = 6 ln 2, against (1 + log2 1) ln 2.
    expected = [[6 / 37**0.5, 1 / 37**0.5, 0], [0, 1, 0], [0, 0, 1], [0, 0, 0]]
    assert ltc(counts, weights).toarray() == approx(np.array(expected))


def test_a_term_of_every_article_weighs_next_to_nothing():
    assert 0 < idf(np.array([1000]), 1000)[0] < 0.001


PRESENCE = sparse([[1, 1, 0], [1, 0, 0], [0, 0, 1]])
POSTERIORS = np.array([[1, 0], [0.5, 0.5], [0, 1]])


def test_equation_2():
    expected = [[2.5 / 5.5, 1.5 / 4.5], [2 / 5.5, 1 / 4.5], [1 / 5.5, 2 / 4.5]]
    assert topics.word_probabilities(PRESENCE, POSTERIORS) == approx(np.array(expected))


def test_equation_3():
    assert topics.topic_priors(np.array([[1, 0], [0.75, 0.25], [1, 0]])) == approx([3.75 / 5, 1.25 / 5])


def test_equation_1():
    words, priors = np.array([[0.5, 0.2], [0.3, 0.2], [0.2, 0.6]]), np.array([0.4, 0.6])
    found = topics.topic_posteriors(sparse([[1, 1, 0], [0, 0, 0]]), words, priors)
    assert found == approx(np.array([[0.06 / 0.084, 0.024 / 0.084], [0.4, 0.6]]))


def planted_topics(rng, articles=600, words=300):
    truth = rng.integers(4, size=articles)
    rates = rng.dirichlet(np.full(words, 0.2), 4) * 0.5 + 0.5 / words
    return sparse([rng.multinomial(30, rates[topic]) for topic in truth]), truth


def test_first_step_of_em_is_multinomial_naive_bayes():
    counts, truth = planted_topics(np.random.default_rng(1))
    labels = np.where(np.arange(len(truth)) < 40, truth, -1)
    presence = (counts.toarray() > 0).astype(float)
    prior = (1 + np.bincount(truth[:40])) / (4 + 40)
    oracle = MultinomialNB(alpha=1, class_prior=prior).fit(presence[:40], truth[:40])
    found = topics.em(topics.presence_of(counts), labels, 4, 0)
    assert found[40:] == approx(oracle.predict_proba(presence[40:]), abs=1e-4)
    assert (found[:40] == np.eye(4)[truth[:40]]).all()


def test_em_recovers_planted_topics_from_two_labels_each():
    counts, truth = planted_topics(np.random.default_rng(2))
    labels = np.full(len(truth), -1)
    for topic in range(4):
        labels[np.flatnonzero(truth == topic)[:2]] = topic
    right = [(topics.em(topics.presence_of(counts), labels, 4, n).argmax(1) == truth).mean() for n in (0, 10)]
    assert right[0] < 0.9 < 0.95 < right[1]


def test_topics_are_discovered_with_no_label():
    rng = np.random.default_rng(3)
    counts, truth = planted_topics(rng)
    start = topics.discover_topics(ltc(counts, idf(document_frequency(counts), 600)), 4, rng)
    found = topics.em(topics.presence_of(counts), start, 4, 10, hold=False)
    assert adjusted_rand_score(truth, found.argmax(1)) > 0.95


def test_similarity_to_an_event_fades_and_ends_with_the_window():
    found = events.event_similarity(np.full(4, 0.5), np.array([0, 30, 90, 91]), 0.97, 90)
    assert found == approx([0.5, 0.5 * 0.97**30, 0.5 * 0.97**90, 0])


def test_single_pass_on_a_worked_example():
    vectors = unit_rows(sparse([[1, 0], [1, 1], [0, 1], [1, 0], [0, 0]]))
    # The third has cosine 0.38 to the centroid; the fourth has 0.71, times 0.97 ** 70 = 0.08.
    assert events.single_pass(vectors, np.array([1, 1, 1, 71, 71]), 0.1, 0.97, 90).tolist() == [0, 0, 0, 1, 2]
    assert events.single_pass(vectors, np.array([1, 1, 1, 2, 2]), 0.4, 0.97, 90).tolist() == [0, 0, 1, 0, 2]


@pytest.mark.parametrize("seed", range(3))
def test_single_pass_matches_the_papers_loop(seed):
    rng = np.random.default_rng(seed)
    vectors = unit_rows(random_array((700, 60), density=0.05, rng=rng, dtype=np.float32, format="csr"))
    days = np.sort(rng.integers(1, 400, 700))
    clusters, expected = [], []
    for row, vector in enumerate(vectors.toarray()):
        scores = []
        for members, total in clusters:
            silence = days[row] - days[members[-1]]
            cosine = vector @ total / (np.linalg.norm(total) or 1)
            scores.append(cosine * 0.97**silence if silence <= 20 else 0)
        best = int(np.argmax(scores)) if scores and max(scores) > 0.3 else len(clusters)
        if best == len(clusters):
            clusters.append(([], np.zeros(60)))
        clusters[best][0].append(row)
        clusters[best][1][:] += vector
        expected.append(best)
    assert events.single_pass(vectors, days, 0.3, 0.97, 20).tolist() == expected


def test_vote_counts_neighbours_and_breaks_ties_by_similarity():
    neighbours = np.array([[7, 4, 4, -1], [1, 2, 2, 1], [-1, -1, -1, -1]])
    similarity = np.array([[1, 0.01, 0.01, 0], [0.5, 0.45, 0.4, 0.1], [0, 0, 0, 0]])
    assert timestamp.vote(neighbours, similarity).tolist() == [4, 2, -1]


def test_curve_heights():
    shares = timestamp.day_shares(np.array([0, 0, 0, 1]), np.array([5, 5, 6, 5]))
    assert shares == approx([2 / 3, 2 / 3, 1 / 3, 1])
    heights = timestamp.curve_heights(np.array([0.6, 0.3, 0.9]), shares[1:], np.array([True, True, False]))
    assert heights == approx([0.4, 0.1, 0])


def test_window_sums():
    assert timestamp.window_sums(np.array([0, 1, 3]), 1, 0.5) == approx([2, 1.75, 0.25 + 0.125 + 0.0625])


@pytest.mark.parametrize("tolerance", [0, 1, 7, 30])
def test_best_day_matches_a_scan_of_the_whole_curve(tolerance):
    rng = np.random.default_rng(tolerance)
    days, heights = rng.integers(100, 200, (60, 4)), rng.random((60, 4)) * (rng.random((60, 4)) < 0.6)
    found = timestamp.best_day(days, heights, tolerance, 0.97)
    for peaks, height, day in zip(days, heights, found, strict=True):
        curve = height @ 0.97 ** np.abs(np.arange(300) - peaks[:, None])
        windows = np.convolve(curve, np.ones(2 * tolerance + 1), "same")
        assert day == (windows.argmax() if height.any() else NO_DAY)


def test_top_terms_are_those_of_the_centroid():
    vectors = sparse([[1, 2, 0], [3, 0, 0], [0, 0, 1], [0, 9, 0]])
    assert top_terms(vectors, np.array([0, 0, 1, -1]), 3, "abc") == [["a", "b"], ["c"], []]


@pytest.mark.parametrize("most", [1, 3, 20])
def test_heaviest_keeps_the_earliest_of_equal_entries(most):
    rng = np.random.default_rng(most)
    dense = rng.integers(0, 4, (200, 70)) * (rng.random((200, 70)) < rng.random((200, 1)))
    expected = np.zeros_like(dense)
    best = np.argsort(-dense, axis=1, kind="stable")[:, :most]
    np.put_along_axis(expected, best, np.take_along_axis(dense, best, 1), 1)
    assert (heaviest(sparse(dense), most).toarray() == expected).all()


def test_row_products_match_a_dense_product():
    rng = np.random.default_rng(0)
    left, right = (
        random_array((600, 90), density=0.04, rng=rng, dtype=np.float32, format="csr") for _ in "lr"
    )
    partners = rng.integers(-1, 600, (600, 7))
    expected = np.take_along_axis((left @ right.T).toarray(), partners, 1) * (partners >= 0)
    assert row_products(left, right, partners) == approx(expected, abs=1e-6)
