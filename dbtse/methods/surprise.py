"""How much a term says about which event an article reports."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from dbtse.methods.ltc import document_frequency
from dbtse.methods.sparse import each_entry, unit_rows, with_data
from dbtse.methods.windows import each_day
from dbtse.model.corpus import Days

# An article of the same days counts as this much of one: the burst of a story's names is no
# reason to trust them less, and yet an archive of one day has nothing else to count.
NEARBY = 0.15
BACKGROUND = 1000
UNSEEN_ARTICLES = 10
HABIT_ARTICLES = 4
HABIT_SHARE = 0.2
EVERY_PAGE = 0.9
LOCAL_TERMS = 8


def by_surprise(counts: csr_array, day: Days, outlet: NDArray[np.integer], days: int) -> csr_array:
    """Unit vectors that weigh a term by -log of how often it is seen anyway. Rows are in order of day.

    What an outlet repeats is no surprise there. But a few such terms are the names of its town,
    which do tell its events from others', so they are spared unless many come together, as in a footer.
    """
    anywhere = -np.log(background_share(counts, day, days))
    habit = habit_share(counts, outlet)
    at = np.flatnonzero(habit)
    row = np.searchsorted(counts.indptr, at, "right") - 1
    excess = np.maximum(anywhere[at] + np.log(habit[at]), 0)
    spared = np.square(LOCAL_TERMS / np.maximum(np.bincount(row, excess > 1), LOCAL_TERMS))
    anywhere[at] -= excess * np.where(habit[at] < EVERY_PAGE, 1 - spared[row], 1)
    return unit_rows(with_data(counts, np.sqrt(1 + np.log2(counts.data)) * anywhere))


def background_share(present: csr_array, day: Days, days: int) -> NDArray[np.float32]:
    """For each entry, the share of articles with its term, hardly counting those within `days`."""
    nearby, window = np.empty(present.nnz, np.float32), np.empty(len(day), np.float32)
    seen = np.zeros(present.shape[1], np.int32)
    for own, reach in each_day(day, day, days):
        entries = slice(present.indptr[own.start], present.indptr[own.stop])
        terms = present.indices[present.indptr[reach.start] : present.indptr[reach.stop]]
        np.add.at(seen, terms, np.int32(1))
        nearby[entries], window[own] = seen[present.indices[entries]], reach.stop - reach.start
        seen[terms] = 0
    frequency = document_frequency(present).astype(np.float32)[present.indices]
    discount = (1 - NEARBY) * np.minimum((len(day) - window) / BACKGROUND, 1)
    articles = len(day) - discount * window + UNSEEN_ARTICLES
    return (frequency - each_entry(present, discount) * (nearby - 1)) / each_entry(present, articles)


def habit_share(present: csr_array, outlet: NDArray[np.integer]) -> NDArray[np.float32]:
    """For each entry, the share of its outlet's articles with its term, if that amounts to a habit."""
    share = np.zeros(present.nnz, np.float32)
    seen = np.zeros(present.shape[1], np.int32)
    order = np.argsort(outlet, kind="stable")
    places = csr_array((np.arange(present.nnz), present.indices, present.indptr), shape=present.shape)[order]
    _, first, sizes = np.unique(outlet[order], return_index=True, return_counts=True)
    for row, size in zip(*(of[sizes >= HABIT_ARTICLES].tolist() for of in (first, sizes)), strict=True):
        own = slice(places.indptr[row], places.indptr[row + size])
        terms = places.indices[own]
        np.add.at(seen, terms, np.int32(1))
        times = seen[terms]
        habits = np.flatnonzero(times >= max(HABIT_ARTICLES, HABIT_SHARE * size))
        share[places.data[own][habits]] = times[habits] / size
        seen[terms] = 0
    return share
