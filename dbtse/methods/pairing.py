"""From groups to their representatives, and to the pairs that those make with other outlets."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array, csr_array
from scipy.sparse.csgraph import connected_components

from dbtse.methods.sparse import row_products
from dbtse.model.corpus import NO_DAY, Corpus, Days, Rows
from dbtse.model.stories import Pairs

_DAY_OF_1970 = 719_163
_SECONDS = 86_400


def components(size: int, left: Rows, right: Rows) -> Rows:
    """A label for each row, shared by those that the pairs connect."""
    graph = coo_array((np.ones(len(left), bool), (left, right)), shape=(size, size))
    return connected_components(graph, directed=False)[1]


def best_of_each(key: NDArray[np.integer], *merits: NDArray[np.number]) -> Rows:
    """For each distinct key, in order, the position with the highest merits, taken in turn."""
    order = np.lexsort((*(-merit for merit in reversed(merits)), key))
    return order[np.flatnonzero(np.diff(key[order], prepend=key.min(initial=0) - 1))]


def chosen_in_group(group: Rows, *merits: NDArray[np.number]) -> Rows:
    """For each row, the best row of its group."""
    best = best_of_each(group, *merits)
    return best[np.searchsorted(group[best], group)]


def both_ways(pairs: Pairs) -> Pairs:
    left, right, similarity = pairs
    return Pairs(np.concatenate([left, right]), np.concatenate([right, left]), np.tile(similarity, 2))


def days_apart(day: Days, left: Rows, right: Rows) -> Days:
    """0 where either is undated."""
    return abs(day[left] - day[right]) * ((day[left] != NO_DAY) & (day[right] != NO_DAY))


def earliness(corpus: Corpus) -> NDArray[np.float64]:
    """Higher for what was published sooner. A day with no time counts as its noon, and no day as last."""
    seconds = np.where(np.isnan(corpus.instant), (corpus.day - _DAY_OF_1970 + 0.5) * _SECONDS, corpus.instant)
    return np.where(corpus.day == NO_DAY, -np.inf, -seconds)


def representatives(group: Rows, links: Pairs, corpus: Corpus) -> Rows:
    """For each row, the member of its group closest to the other outlets. Of equals, the earliest."""
    links = both_ways(across_outlets(within_groups(links, group), corpus.outlet))
    closest = links.where(best_of_each(slots(links, corpus.outlet)[0], links.similarity))
    support = np.bincount(closest.left, closest.similarity, len(group))
    return chosen_in_group(group, support, earliness(corpus))


def star_pairs(representative: Rows, links: Pairs, corpus: Corpus, days: int) -> Pairs:
    """Each representative with each other outlet's closest article within `days`, and their cosine."""
    links, outlet = both_ways(links), corpus.outlet
    links = links.where(representative[links.right] == links.left)
    closeness = np.full(len(representative), -1.0)
    closeness[links.right] = links.similarity
    rows = np.flatnonzero(outlet != outlet[representative])
    rows = rows[days_apart(corpus.day, rows, representative[rows]) <= days]
    star = Pairs(representative[rows], rows, closeness[rows])
    star = star.where(best_of_each(slots(star, outlet)[0], star.similarity))
    return with_cosines(corpus.vectors, star.left, star.right)


def with_cosines(vectors: csr_array, left: Rows, right: Rows) -> Pairs:
    return Pairs(left, right, np.minimum(row_products(vectors[left], vectors, right[:, None])[:, 0], 1))


def slots(pairs: Pairs, outlet: NDArray[np.integer]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """An article has one slot for each other outlet. These are the slots that each pair takes up."""
    outlets = np.int64(outlet.max(initial=0) + 1)
    return pairs.left * outlets + outlet[pairs.right], pairs.right * outlets + outlet[pairs.left]


def across_outlets(pairs: Pairs, outlet: NDArray[np.integer]) -> Pairs:
    return pairs.where(outlet[pairs.left] != outlet[pairs.right])


def with_room(pairs: Pairs, beside: Pairs, outlet: NDArray[np.integer]) -> Pairs:
    """The pairs whose slots those `beside` them leave free."""
    taken = np.concatenate(slots(beside, outlet))
    left, right = slots(pairs, outlet)
    return pairs.where(~np.isin(left, taken) & ~np.isin(right, taken))


def within_groups(pairs: Pairs, group: Rows) -> Pairs:
    return pairs.where(group[pairs.left] == group[pairs.right])


def each_pair_once(pairs: Pairs) -> Rows:
    """Where each pair first occurs, either way round."""
    key = np.minimum(pairs.left, pairs.right).astype(np.int64) << 32 | np.maximum(pairs.left, pairs.right)
    return np.unique(key, return_index=True)[1]
