"""The terms of a vector space, as the columns of a matrix."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from dbtse.model.terms import DIMENSIONS


@dataclass(frozen=True)
class Vocabulary:
    ids: NDArray[np.int32]
    """Ascending."""
    frequency: NDArray[np.integer]
    terms: Sequence[str]

    @cached_property
    def _buckets(self) -> tuple[int, NDArray[np.int32]]:
        shift = max(DIMENSIONS.bit_length() - (4 * len(self.ids)).bit_length(), 0)
        sizes = np.bincount((self.ids >> shift) + 1, minlength=(DIMENSIONS >> shift) + 2)
        return shift, sizes.cumsum(dtype=np.int32)

    def columns(self, ids: NDArray[np.int32]) -> NDArray[np.int32]:
        """Where these ids stand. All must be in the vocabulary.

        Ids are evenly spread hashes, so their leading bits all but give the place, several times
        sooner than a binary search.
        """
        shift, first = self._buckets
        columns = first.take(ids >> shift)
        short = np.flatnonzero(self.ids.take(columns) != ids)
        while len(short):
            columns[short] += 1
            short = short[self.ids[columns[short]] != ids[short]]
        return columns

    def compact(self, by_id: csr_array) -> csr_array:
        """A matrix with term ids for columns, as one over this vocabulary."""
        parts = by_id.data, self.columns(by_id.indices), by_id.indptr
        return csr_array(parts, shape=(by_id.shape[0], len(self.ids)))
