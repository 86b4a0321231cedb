"""SMART's ltc weighting (Uejima et al., section 4.1)."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from dbtse.methods.sparse import unit_rows, with_data


def document_frequency(counts: csr_array) -> NDArray[np.integer]:
    frequency = np.zeros(counts.shape[1], np.int64)
    np.add.at(frequency, counts.indices, 1)
    return frequency


def idf(frequency: NDArray[np.integer], articles: int) -> NDArray[np.float32]:
    """log(N / df), with a term of every article counted as missing from half of one.

    Its weight is then tiny rather than zero, so that in an archive of two articles the terms that
    they share still make them similar.
    """
    articles = max(articles, 1)
    return np.log(articles / np.clip(frequency, 0.5, articles - 0.5)).astype(np.float32)


def ltc(counts: csr_array, weights: NDArray[np.float32]) -> csr_array:
    """(1 + log2 tf) * idf, scaled to unit length. `weights` holds each column's idf."""
    data = np.log2(counts.data, dtype=np.float32)
    data += 1
    data *= weights[counts.indices]
    return unit_rows(with_data(counts, data))
