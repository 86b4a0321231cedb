"""The terms by which a person can tell what a group of articles is about."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from dbtse.methods.sparse import group_sums, heaviest, padded
from dbtse.model.corpus import NO_ROW


def top_terms(
    vectors: csr_array, group: NDArray[np.integer], groups: int, terms: Sequence[str], most: int = 8
) -> list[list[str]]:
    """The heaviest terms of each group's centroid, heaviest first."""
    columns, weights = padded(heaviest(group_sums(vectors, group, groups), most), most)
    ordered = np.take_along_axis(columns, np.argsort(-weights, axis=1, kind="stable"), axis=1)
    return [[terms[column] for column in row if column != NO_ROW] for row in ordered.tolist()]
