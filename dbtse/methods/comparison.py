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
from dbtse.model.stories import Pairs

Floats = NDArray[np.float32]

WORDS, OPENING, TITLE = 0.62, 0.25, 0.13
OPENING_CHARACTERS = 600
QUERY_TERMS = 40
"""An article's partners are proposed by so many of its heaviest terms, and then compared in full."""
PARTNERS = 64
LEAST_COSINE = 0.02
COMMON_TERM = 1500
"""A term proposes no more articles than this, which keeps a crowded day linear."""
NEIGHBORS = 10
LOOK_ALIKES = 5
FAR_DAYS = 7
FEWEST_FAR, TYPICAL_ROUTINE = 300, 0.1
"""With fewer far articles to judge by, `routine` is taken to be at least typical."""
DECOYS = 10
"""The most far articles that are tried as decoys, for each article within reach."""
COPY = 0.9
OVER_TITLE = 0.3
"""Two pages of one outlet count as no more than this much liker than their titles."""


class Articles(NamedTuple):
    rows: Rows
    day: Days
    outlet: NDArray[np.integer]
    words: csr_array
    opening: csr_array
    title: csr_array


class Block(NamedTuple):
    """The rows `asked` about, in order of day, among all the `rows` that are within their reach."""

    rows: Rows
    day: Days
    outlet: NDArray[np.integer]
    counts: csr_array
    texts: list[Text]
    asked: Rows
    proposed: Rows | None = None
    """(asked, k) rows to compare with, in place of a search of the days within reach."""


class Traits(NamedTuple):
    """What each article is like beside others in general."""

    crowd: Floats
    """Its mean cosine with its closest neighbours in time: high within a running subject."""
    routine: Floats
    """The same with its look-alikes on far days: high for news of a kind that recurs."""
    form: Floats
    """Its likeness to the closest of those: high for a form that is filled in anew each day."""
    exposure: Floats
    """How many articles were within its reach, for each that was tried as its decoy."""


class Comparison(NamedTuple):
    rows: Rows
    traits: Traits
    pairs: Pairs
    """With their likeness."""
    copied: NDArray[np.bool_]
    """Which pairs are so alike that one may be a copy of the other."""
    decoys: Pairs
    """Each article with its likest among some that are too far away to report the same event."""


def likeness(words: Floats, opening: Floats, title: Floats) -> Floats:
    """From the cosines of the three views. Square roots spread out the low ones, where the doubt lies."""
    return np.asarray(WORDS * np.sqrt(words) + OPENING * np.sqrt(opening) + TITLE * np.sqrt(title))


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
    crowd = _mean_of_best(rough, NEIGHBORS, reach - 1)
    partners[rough < np.maximum(LEAST_COSINE, crowd[:, None] / 2)] = NO_ROW
    pairs, copied = _pairs(seen, asked, partners)

    parts = _look_alikes(queries, seen.day[asked], reach, seen, places(sample.rows), days)
    routine, likest, decoy, tried = map(np.concatenate, zip(*parts, strict=True))
    form = np.zeros(len(asked), np.float32)
    form[likest != NO_ROW] = _pairs(seen, asked, likest[:, None])[0].similarity
    # Any of an undated article's neighbours may be a far look-alike.
    routine = np.where(seen.day[asked] == NO_DAY, np.maximum(routine, crowd), routine)
    exposure = ((reach - 1) / np.maximum(tried, 1) * (tried > 0)).astype(np.float32)
    traits = Traits(crowd, routine, form, exposure)
    return Comparison(block.asked, traits, pairs, copied, _pairs(seen, asked, decoy[:, None])[0])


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
) -> Iterator[tuple[Floats, Rows, Rows, Rows]]:
    """For a few queries at a time: `routine`, the likest far row, the decoy, and how many were tried."""
    index, their_day = seen.words[sample].T.tocsr(), seen.day[sample]

    def likest(cosines: Floats) -> Rows:
        return np.where(cosines.any(axis=1), sample[cosines.argmax(axis=1)], NO_ROW)

    for span in spans(len(query_day), 512):
        day = query_day[span, None]
        far = (abs(day - their_day) > days + FAR_DAYS) & (day != NO_DAY) & (their_day != NO_DAY)
        cosines = (queries[span] @ index).toarray() * far
        least = TYPICAL_ROUTINE * (far.sum(axis=1) < FEWEST_FAR)
        routine = np.maximum(_mean_of_best(cosines, LOOK_ALIKES, LOOK_ALIKES), least, dtype=np.float32)
        tried = far & (np.arange(len(sample)) < DECOYS * reach[span, None])
        yield routine, likest(cosines), likest(cosines * tried), tried.sum(axis=1)


def _mean_of_best(values: Floats, most: int, among: Rows | int) -> Floats:
    best = np.sort(values, axis=1)[:, -most:]
    return (best.sum(axis=1) / np.clip(among, 1, most)).astype(np.float32)


def _pairs(seen: Articles, asked: Rows, partners: Rows) -> tuple[Pairs, NDArray[np.bool_]]:
    real = partners != NO_ROW
    words, opening, title = (row_products(of[asked], of, partners)[real] for of in seen[3:])
    left, right = asked[np.nonzero(real)[0]], partners[real]
    titled = np.diff(seen.title.indptr) > 0
    title = np.where(titled[left] & titled[right], title, opening)
    alike, copied = likeness(words, opening, title), (words > COPY) | (opening > COPY)
    # An outlet with few pages shows no habits, so what two of them share may be its footer.
    suspect = (seen.outlet[left] == seen.outlet[right]) & (words <= COPY)
    alike[suspect] = np.minimum(alike, np.sqrt(title) + OVER_TITLE)[suspect]
    return Pairs(seen.rows[left], seen.rows[right], alike), copied
