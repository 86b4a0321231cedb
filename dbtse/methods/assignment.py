"""Tanimura et al.'s steps: weigh, match for the greatest total weight, cut, and merge the leftovers."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import min_weight_full_bipartite_matching

from dbtse.methods.pairing import best_of_each, components, slots
from dbtse.methods.sparse import unit_rows, with_data
from dbtse.methods.windows import each_day
from dbtse.model.corpus import Days, Rows
from dbtse.model.stories import Pairs, all_pairs

# The solver can cycle on rounding errors, so it is given whole numbers.
_STEPS = 2**20
_EDGES_AT_ONCE = 2000


def tf_idf(counts: csr_array, ltc: csr_array) -> csr_array:
    """Method 2 of section 3.2, at unit length. The ltc vectors carry the archive's idf."""
    return unit_rows(with_data(counts, ltc.data * counts.data / (1 + np.log2(counts.data))))


def cosines(vectors: csr_array, left: Rows, right: Rows, day: Days, days: int) -> Pairs:
    """The edge weights w(i, j) > 0 of all pairs within `days`. Both lists of rows are in order of day."""
    parts = []
    for own, reach in each_day(day[left], day[right], days):
        product = (vectors[left[own]] @ vectors[right[reach]].T).tocoo()
        parts.append(Pairs(left[own][product.row], right[reach][product.col], np.minimum(product.data, 1)))
    return all_pairs(parts)


def maximum_weight_matching(left: Rows, right: Rows, weight: NDArray[np.floating]) -> Rows:
    """Equations 1 and 2: the positions of the edges in a matching of the greatest total weight.

    `left` and `right` number the nodes of the two sides. Parts of the graph that no edge connects are
    solved apart, a batch at a time.
    """
    sides = int(left.max(initial=0)) + 1
    part = components(sides + int(right.max(initial=0)) + 1, left, right + sides)[left]
    order = np.argsort(part, kind="stable")
    starts = np.unique(np.searchsorted(part[order], part[order[::_EDGES_AT_ONCE]]))
    batches = (order[start:stop] for start, stop in pairwise([*starts, len(order)]))
    return np.concatenate(
        [order[:0], *(edges[_solve(left[edges], right[edges], weight[edges])] for edges in batches)]
    )


def _solve(left: Rows, right: Rows, weight: NDArray[np.floating]) -> NDArray[np.bool_]:
    """Each row may take a spare column of its own at no gain, so that a full matching always exists."""
    numbered = (np.unique(side, return_inverse=True)[1].astype(np.int32) for side in (left, right))
    row, column = sorted(numbered, key=np.max)
    spare = np.arange(row.max() + 1, dtype=np.int32)
    cost = np.concatenate(
        [_STEPS + 1 - np.ceil(weight.astype(float) * _STEPS), np.full(len(spare), _STEPS + 1.0)]
    )
    graph = csr_array(
        (cost, (np.concatenate([row, spare]), np.concatenate([column, column.max() + 1 + spare])))
    )
    return min_weight_full_bipartite_matching(graph)[1][row] == column


def assign(edges: Pairs, outlet: NDArray[np.integer]) -> Pairs:
    """The maximum-weight matching of every two outlets. Edges run from the lower outlet to the higher."""
    nodes = (np.unique(side, return_inverse=True)[1] for side in slots(edges, outlet))
    return edges.where(maximum_weight_matching(next(nodes), next(nodes), edges.similarity))


def above(pairs: Pairs, threshold: float) -> Pairs:
    """Step 6 of section 3.1, which comes after the matching."""
    return pairs.where(pairs.similarity > threshold)


def merge_targets(edges: Pairs) -> Pairs:
    """Section 3.3: of the edges from leftovers to matched articles, each leftover's strongest."""
    return edges.where(best_of_each(edges.left, edges.similarity, -edges.right))
