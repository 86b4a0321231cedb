"""Terms and their ids.

A term's id is a hash of its text. Blocks of articles can therefore be counted anywhere and in any
order with no shared vocabulary, and the ids are the positions in a pgvector `sparsevec`.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from xxhash import xxh3_64_intdigest

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray
    from scipy.sparse import csr_array

DIMENSIONS = 1_000_000_000
MOST_TERMS = 16_000
"""A sparsevec holds no more, so a longer text keeps its most frequent terms."""
KEY_TERMS = 32
"""An article is listed in the postings under so many of its heaviest terms."""


def term_id(term: str) -> int:
    """Counted from 0, as in a sparsevec's binary form. SQL counts from 1."""
    return xxh3_64_intdigest(term.encode()) % DIMENSIONS


class TermCounts(NamedTuple):
    counts: csr_array
    """(articles, terms) float32 with sorted indices."""
    ids: NDArray[np.int32]
    """(terms,) ascending."""
    terms: list[str]
