"""Compare the articles of one block of days with one another, and with a sample of the whole archive."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from dbtse.methods.ltc import document_frequency
from dbtse.methods.shingles import shingles
from dbtse.methods.sparse import heaviest, row_products, spans, top_products
from dbtse.methods.surprise import by_surprise
from dbtse.methods.windows import each_day
from dbtse.model.corpus import NO_DAY, NO_ROW, Days, Rows, Text

Floats = NDArray[np.float32]

OPENING_CHARACTERS = 600
PARTNERS = 64
QUERY_TERMS = 40
LEAST_COSINE = 0.02
COMMON_TERM = 1500
"""A term proposes no more articles than this, which keeps a crowded day linear."""
CROWD = 10
LOOK_ALIKES = 5
FAR_DAYS = 7
FEWEST_FAR, TYPICAL_ROUTINE = 300, 0.1
DECOYS = 10


class Articles(NamedTuple):
    rows: Rows
    day: Days
    outlet: NDArray[np.integer]
    words: csr_array
    opening: csr_array
    title: csr_array


class Block(NamedTuple):
    """`rows` are in order of day. Those `asked` about lie among all that are within reach of them."""

    rows: Rows
    day: Days
    outlet: NDArray[np.integer]
    counts: csr_array
    texts: list[Text]
    asked: Rows
    proposed: Rows | None = None
    """(asked, k) rows to compare with, in place of a search of the days within reach."""


class Likeness(NamedTuple):
    """Three cosines for each pair of rows. `title` repeats `opening` where an article has no title."""

    left: Rows
    right: Rows
    words: Floats
    opening: Floats
    title: Floats


class Comparison(NamedTuple):
    pairs: Likeness
    decoys: Likeness
    """Each article with its likest in the sample that is too far away to report the same event."""
    rows: Rows
    crowd: Floats
    """Each row's mean cosine with its closest neighbours in time."""
    routine: Floats
    """The same with its look-alikes on far days: high for a form that is filled in daily."""
    exposure: Floats
    """How many articles were within each row's reach, for each far one that it met."""


def compare(block: Block, sample: Articles, days: int) -> Comparison:
    seen = _weighed(block, sample, days)
    order = np.argsort(seen.rows)

    def places(rows: Rows) -> Rows:
        return np.where(rows == NO_ROW, NO_ROW, order[np.searchsorted(seen.rows, rows, sorter=order)])

    asked, own = places(block.asked), np.sort(places(block.rows))
    queries = heaviest(seen.words[asked], QUERY_TERMS)
    if block.proposed is None:
        found = list(_within_reach(queries, seen.day[asked], seen.words[own], seen.day[own], days))
        partners, rough, reach = map(np.concatenate, zip(*found, strict=True))
        partners = np.where((rough > 0) & (own[partners] != asked[:, None]), own[partners], NO_ROW)
        rough[partners == NO_ROW] = 0
    else:
        partners = places(block.proposed)
        rough, reach = row_products(queries, seen.words, partners), np.full(len(asked), len(own))
    crowd = _mean_of_best(rough, CROWD, reach - 1)
    partners[rough < np.maximum(LEAST_COSINE, crowd[:, None] / 2)] = NO_ROW

    decoy, routine, met = _look_alikes(queries, seen.day[asked], reach, seen, places(sample.rows), days)
    routine = np.where(seen.day[asked] == NO_DAY, np.maximum(routine, crowd), routine)
    exposure = ((reach - 1) / np.maximum(met, 1) * (met > 0)).astype(np.float32)
    pairs, decoys = _pairs(seen, asked, partners), _pairs(seen, asked, decoy[:, None])
    return Comparison(pairs, decoys, block.asked, crowd, routine, exposure)


def views(block: Block) -> Articles:
    """Three ways to see each article, not yet weighed."""
    opening = shingles([f"{title} {body}" for title, body in block.texts])
    title = shingles([title for title, _ in block.texts])
    return Articles(block.rows, block.day, block.outlet, block.counts, opening, title)


def _weighed(block: Block, sample: Articles, days: int) -> Articles:
    """The block and the sample together, in order of day."""
    rows, first = np.unique(np.concatenate([block.rows, sample.rows]), return_index=True)
    day = np.concatenate([block.day, sample.day])[first]
    by_day = np.argsort(day, kind="stable")
    kept, day = first[by_day], day[by_day]
    outlet = np.concatenate([block.outlet, sample.outlet])[kept]
    stacked = (vstack(both, format="csr")[kept] for both in zip(views(block)[3:], sample[3:], strict=True))
    return Articles(
        rows[by_day].astype(np.int32),
        day,
        outlet,
        *(by_surprise(_compact(of), day, outlet, days) for of in stacked),
    )


def _compact(matrix: csr_array) -> csr_array:
    column = np.cumsum(document_frequency(matrix) > 0, dtype=np.int32)
    shape = (matrix.shape[0], int(column.max(initial=0)) + 1)
    return csr_array((matrix.data, column[matrix.indices], matrix.indptr.astype(np.int32)), shape=shape)


def _within_reach(
    queries: csr_array, query_day: Days, words: csr_array, day: Days, days: int
) -> Iterator[tuple[Rows, Floats, Rows]]:
    """For each day's queries: their likest rows within `days`, the cosines, and how many rows that was."""
    for asked, reach in each_day(query_day, day, days):
        index = heaviest(words[reach].T.tocsr(), COMMON_TERM)
        columns, cosines = top_products(queries[asked], index, PARTNERS)
        yield columns + reach.start, cosines, np.full(len(columns), index.shape[1])


def _look_alikes(
    queries: csr_array, query_day: Days, reach: Rows, seen: Articles, sample: Rows, days: int
) -> tuple[Rows, Floats, Rows]:
    """Each query's likest far article of the sample, its mean cosine with a few, and how many are far."""
    index, found = seen.words[sample].T.tocsr(), []
    for span in spans(len(query_day), 512):
        day = query_day[span, None]
        far = (abs(day - seen.day[sample]) > days + FAR_DAYS) & (day != NO_DAY) & (seen.day[sample] != NO_DAY)
        cosines = (queries[span] @ index).toarray()
        cosines *= far
        least = TYPICAL_ROUTINE * (far.sum(axis=1) < FEWEST_FAR)
        routine = np.maximum(_mean_of_best(cosines, LOOK_ALIKES, LOOK_ALIKES), least)
        far &= np.arange(len(sample)) < DECOYS * reach[span, None]
        cosines *= far
        likest = np.where(cosines.any(axis=1), sample[cosines.argmax(axis=1)], NO_ROW)
        found.append((likest, routine, far.sum(axis=1)))
    likest, routine, met = map(np.concatenate, zip(*found, strict=True))
    return likest, routine, met


def _mean_of_best(values: Floats, most: int, among: Rows | int) -> Floats:
    best = np.sort(values, axis=1)[:, -most:]
    return (best.sum(axis=1) / np.clip(among, 1, most)).astype(np.float32)


def _pairs(seen: Articles, asked: Rows, partners: Rows) -> Likeness:
    real = partners != NO_ROW
    words, opening, title = (row_products(of[asked], of, partners)[real] for of in seen[3:])
    left, right = asked[np.nonzero(real)[0]], partners[real]
    titled = np.diff(seen.title.indptr) > 0
    title = np.where(titled[left] & titled[right], title, opening)
    return Likeness(seen.rows[left], seen.rows[right], words, opening, title)
