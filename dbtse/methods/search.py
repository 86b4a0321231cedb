"""k nearest neighbours in memory: exact while that is cheap, and by a pruned index beyond."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from dbtse.contracts.toolkit import Workers
from dbtse.methods.ltc import document_frequency
from dbtse.methods.sparse import heaviest, row_products, spans, top_products
from dbtse.model.corpus import NO_ROW, Neighbors, Rows

EXACT_PRODUCTS = 300_000_000
"""A search that needs no more multiplications than this is exact."""
QUERY_TERMS = 48
PRODUCTS_PER_QUERY = (12_000, 24_000)
"""A pruned query may make one multiplication for each candidate, within these limits."""
_BLOCK = 2048


@dataclass(frozen=True)
class MemorySearch:
    """A `NeighborSearch` over any unit vectors, one row an article."""

    vectors: csr_array
    workers: Workers
    effort: float = 1
    """Scales the work of a search. A method that pools many neighbours can afford to miss a few."""

    def __call__(self, queries: Rows, candidates: Rows, k: int) -> Neighbors:
        if not len(queries) or not len(candidates):
            return Neighbors.none(len(queries), k)
        candidates = np.sort(candidates)
        searched = self.vectors[candidates]
        index = searched.T.tocsr()
        sample = self.vectors[queries[:: len(queries) // _BLOCK + 1]]
        products = document_frequency(sample) @ np.diff(index.indptr) * len(queries) / sample.shape[0]
        exact = products <= self.effort * EXACT_PRODUCTS
        if not exact:
            # Short queries can afford to read further down each term's list.
            terms = np.minimum(np.diff(sample.indptr), QUERY_TERMS).mean()
            index = heaviest(
                index, int(self.effort * np.clip(len(candidates), *PRODUCTS_PER_QUERY) / max(terms, 1))
            )
            # Flatter weights favour candidates that share many terms, who also gain most from the rest.
            index.data **= 0.65
        length = k + 1 + int(self.effort**2 * 12 * k**0.5)
        blocks = ((queries[span], self.vectors[queries[span]]) for span in spans(len(queries), _BLOCK))
        found = self.workers.map(_search_block, blocks, candidates, searched, index, k, length, exact)
        return Neighbors(*map(np.concatenate, zip(*found, strict=True)))


def _search_block(
    block: tuple[Rows, csr_array],
    candidates: Rows,
    searched: csr_array,
    index: csr_array,
    k: int,
    length: int,
    exact: bool,
) -> Neighbors:
    """`length` candidates are drawn from the index, and scored afresh unless it is `exact`."""
    queries, vectors = block
    probe = vectors if exact else heaviest(vectors, min(QUERY_TERMS, 28 + 4 * k))
    places, similarity = top_products(probe, index, length)
    if not exact:
        similarity = row_products(vectors, searched, places)
    rows = candidates[places].astype(np.int32)
    similarity[rows == queries[:, None]] = 0
    rows[similarity <= 0] = NO_ROW
    best = np.lexsort((rows, -similarity))[:, :k]
    return Neighbors(np.take_along_axis(rows, best, 1), np.take_along_axis(similarity, best, 1))
