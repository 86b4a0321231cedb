"""Average linkage on a sparse graph, which joins groups only if most of their pairs belong together."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array

from dbtse.model.corpus import NO_DAY, Days, Rows
from dbtse.model.stories import Pairs


def average_linkage(links: Pairs, day: Days, *, cut: float, longest: int, most_links: int) -> Rows:
    """The lowest row of each row's group. Groups join while the mean weight between them is over `cut`.

    A pair that is not listed weighs 0. Since a row lists only its best partners, it is held to
    no more than `most_links` of them. Each round joins all groups that are each other's best choice.
    The dated rows of a group are at most `longest` days apart.
    """
    (left, right, weight), size = links, len(day)
    first, last = np.where(day == NO_DAY, np.iinfo(np.int32).max, day), day.copy()
    group, members = np.arange(size, dtype=np.int32), np.ones(size, np.float32)
    while True:
        graph = coo_array((weight, (np.minimum(left, right), np.maximum(left, right))), shape=(size, size))
        graph = graph.tocsr().tocoo()
        left, right, weight = graph.row, graph.col, graph.data
        fewer, more = np.minimum(members[left], members[right]), np.maximum(members[left], members[right])
        mean = weight / (fewer * np.minimum(more, most_links))
        span = np.maximum(last[left], last[right]) - np.minimum(first[left], first[right])
        strong = np.flatnonzero((mean > cut) & (span <= longest))
        if not len(strong):
            return group
        chosen = strong[_mutual_best(size, left[strong], right[strong], mean[strong])]
        into = np.arange(size, dtype=np.int32)
        host, guest = left[chosen], right[chosen]
        into[guest] = host
        members[host] += members[guest]
        first[host], last[host] = np.minimum(first[host], first[guest]), np.maximum(last[host], last[guest])
        kept = into[left] != into[right]
        group, left, right, weight = into[group], into[left[kept]], into[right[kept]], weight[kept]


def _mutual_best(size: int, left: Rows, right: Rows, value: NDArray[np.floating]) -> NDArray[np.bool_]:
    """Ties go by a scrambled order, so that a crowd of equals pairs off in few rounds."""
    scrambled = np.arange(len(left), dtype=np.uint32) * np.uint32(0x9E3779B1)
    # Positive floats sort as their bits do.
    rank = value.astype(np.float32).view(np.uint32).astype(np.uint64) << np.uint64(32) | scrambled
    best = np.zeros(size, np.uint64)
    np.maximum.at(best, left, rank)
    np.maximum.at(best, right, rank)
    return (best[left] == rank) & (best[right] == rank)
