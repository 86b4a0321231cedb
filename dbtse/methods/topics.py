"""Topics by naive Bayes and EM (Uejima et al., section 3)."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from dbtse.methods.sparse import heaviest, with_data
from dbtse.model.corpus import NO_TOPIC

Matrix = NDArray[np.floating]

_ARTICLES_PER_TOPIC = 25
_DISCOVERY_SAMPLE = 10_000
_DISCOVERY_TERMS = 50
_DISCOVERY_ROUNDS = 8


def presence_of(counts: csr_array) -> csr_array:
    """N(w, d): 1 where the word occurs."""
    return with_data(counts, np.ones_like(counts.data))


def word_probabilities(presence: csr_array, posteriors: Matrix) -> Matrix:
    """Equation 2: P(w | c) as (terms, topics), with add-one smoothing."""
    counts = presence.T @ posteriors
    return (1 + counts) / (presence.shape[1] + counts.sum(axis=0, dtype=np.float64)).astype(counts.dtype)


def topic_priors(posteriors: Matrix) -> Matrix:
    """Equation 3: P(c), with add-one smoothing. An article with no posterior yet is not counted."""
    counts = posteriors.sum(axis=0, dtype=np.float64)
    return ((1 + counts) / (len(counts) + counts.sum())).astype(posteriors.dtype)


def topic_posteriors(presence: csr_array, words: Matrix, priors: Matrix) -> Matrix:
    """Equation 1, normalised: P(c | d) as (articles, topics)."""
    scores = presence @ np.log(words) + np.log(priors)
    scores -= scores.max(axis=1, keepdims=True)
    # Weights this small would be subnormal numbers, on which arithmetic is very slow.
    weights = np.where(scores > -40, np.exp(scores.clip(-40)), 0)
    return weights / weights.sum(axis=1, keepdims=True)


def one_hot(labels: NDArray[np.integer], topics: int) -> Matrix:
    """All zeros for NO_TOPIC."""
    return (labels[:, None] == np.arange(topics)).astype(np.float32)


def em(
    presence: csr_array, labels: NDArray[np.integer], topics: int, iterations: int, *, hold: bool = True
) -> Matrix:
    """P(c | d) after fitting on the labelled articles and then `iterations` rounds over all.

    Labelled articles are held at 0 or 1, unless the labels are only a starting point.
    """
    posteriors = given = one_hot(labels, topics)
    held = (labels != NO_TOPIC) & hold
    for _ in range(iterations + 1):
        posteriors = topic_posteriors(
            presence, word_probabilities(presence, posteriors), topic_priors(posteriors)
        )
        posteriors[held] = given[held]
    return posteriors


def discover_topics(vectors: csr_array, most: int, rng: np.random.Generator) -> NDArray[np.integer]:
    """Starting labels for an archive that has none: spherical k-means on a sample. The rest are NO_TOPIC."""
    labels = np.full(vectors.shape[0], NO_TOPIC)
    rows = rng.permutation(np.flatnonzero(np.diff(vectors.indptr)))[:_DISCOVERY_SAMPLE]
    sample = heaviest(vectors[rows], _DISCOVERY_TERMS)
    topics = int(np.clip(len(rows) // _ARTICLES_PER_TOPIC, 1, most))
    nearest = np.arange(len(rows)) % topics
    for _ in range(_DISCOVERY_ROUNDS):
        centroids = sample.T @ one_hot(nearest, topics)
        nearest = (sample @ (centroids / np.linalg.norm(centroids, axis=0).clip(1e-9))).argmax(axis=1)
    labels[rows] = np.unique(nearest, return_inverse=True)[1]
    return labels
