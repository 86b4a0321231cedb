"""Cut an archive into blocks that can be worked on apart."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import reverse_cuthill_mckee

from dbtse.methods.sparse import spans
from dbtse.model.corpus import NO_DAY, NO_ROW, Days, Rows


def in_order_of_day(rows: Rows, day: Days) -> Rows:
    return rows[np.lexsort((rows, day[rows]))]


def day_blocks(rows: Rows, day: Days, days: int, size: int) -> Iterator[tuple[Rows, Rows]]:
    """The dated rows in runs of whole days, each with all the rows within `days` of it."""
    rows = in_order_of_day(rows[day[rows] != NO_DAY], day)
    when, start = day[rows].astype(np.int64), 0
    while start < len(rows):
        # No run is shorter than its margins, and no stub is left for the end.
        last = when[-1] if len(rows) - start < 1.5 * size else max(when[start + size - 1], when[start] + days)
        low, stop, high = np.searchsorted(when, [when[start] - days, last + 1, last + days + 1])
        yield rows[start:stop], rows[low:high]
        start = stop


def neighborly_blocks(rows: Rows, partners: Rows, articles: int, size: int) -> Iterator[Rows]:
    """Positions in `rows`, in blocks whose rows have many of their (rows, k) partners in common."""
    real = partners != NO_ROW
    edges = rows[np.nonzero(real)[0]], partners[real]
    graph = csr_array((np.ones(real.sum(), np.int8), edges), shape=(articles, articles))
    order = np.argsort(np.argsort(reverse_cuthill_mckee(graph))[rows])
    return (order[span] for span in spans(len(rows), size))


def each_day(asked: Days, among: Days, days: int) -> Iterator[tuple[slice, slice]]:
    """Of two sorted lists of days: each day's part of the first, and the part of the second within reach."""
    distinct = np.unique(asked).astype(np.int64)[:, None]
    own = np.searchsorted(asked, distinct + np.array([0, 1])).tolist()
    reach = np.searchsorted(among, distinct + np.array([-days, days + 1])).tolist()
    return ((slice(*mine), slice(*theirs)) for mine, theirs in zip(own, reach, strict=True))
