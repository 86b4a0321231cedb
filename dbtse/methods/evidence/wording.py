"""Neighbours by shared wording: runs of about three words that few articles have.

A quotation, a press release or a teaser for another story is copied for a few days and then never
again. A run that many articles have is dropped, which keeps the search linear.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from dbtse.contracts.toolkit import Workers
from dbtse.methods.sparse import spans, top_products
from dbtse.model.corpus import NO_ROW, Neighbors, Rows, Text

Keys = NDArray[np.uint64]
"""A run's hash in the high bits, and its article's row in the low ones."""

_ROW_BITS = np.uint64(25)
_ROW_MASK = np.uint64(2**25 - 1)
_LOWER_CASE = np.uint64(0x2020202020202020)
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_MOST_ARTICLES = 50
_HABIT_ARTICLES, _HABIT_SHARE = 4, 0.25
_TERMS_READ_WHOLE = 6_000_000
_LEAST_SHARE = 0.25
_PARTS = 16
_BLOCK = 8192


def sampled_share(terms: float) -> float:
    """The share of runs to keep, in an archive of so many terms."""
    return float(np.clip(_TERMS_READ_WHOLE / max(terms, 1), _LEAST_SHARE, 1))


def run_keys(rows: Rows, texts: Sequence[Text], share: float) -> Keys:
    """Sorted and distinct. Runs are sampled by their first bytes, so every article keeps the same ones.

    A run is 16 bytes from the start of a word or a CJK character, or 32 in other multi-byte scripts.
    """
    encoded = [f" {title} {body}".encode() for title, body in texts]
    ends = np.cumsum([len(text) for text in encoded])
    data = np.frombuffer(b"".join([*encoded, bytes(40)]), np.uint8)
    text = data[: ends[-1] + 1]
    starts = np.flatnonzero(((text[:-1] <= 32) & (text[1:] > 32)) | (text[1:] >= 0xE3)) + 1
    eights = np.ndarray(len(data) - 7, "<u8", data.data, strides=(1,))
    hashed = (eights[starts] | _LOWER_CASE) * _MIXER
    if share < 1:
        kept = np.flatnonzero(hashed < np.uint64(share * 2**64))
        starts, hashed = starts[kept], hashed[kept]
    lead = data[starts]
    wide = np.flatnonzero((lead >= 0xC0) & (lead < 0xE2))
    for offset, which in ((16, wide), (24, wide), (8, slice(None))):
        mixed = hashed[which] ^ hashed[which] >> np.uint64(29)
        hashed[which] = (mixed + (eights[starts[which] + offset] | _LOWER_CASE)) * _MIXER
    runs = np.diff(np.searchsorted(starts, ends), prepend=0)
    # The last runs of a text would reach into whichever text happens to follow it.
    room = np.repeat(ends, runs) - starts
    room[wide] -= 16
    keys = np.sort((hashed & ~_ROW_MASK | np.repeat(rows.astype(np.uint64), runs))[room >= 16])
    return keys[_changes(keys)]


def _changes(ordered: NDArray[np.integer]) -> NDArray[np.bool_]:
    changes = np.ones(len(ordered), bool)
    changes[1:] = ordered[1:] != ordered[:-1]
    return changes


def shared_runs(keys: list[Keys], outlet: NDArray[np.integer], share: float, workers: Workers) -> csr_array:
    """(runs, articles) weighted so that a rare run and a short article count for more."""
    found = list(workers.map(_shared_in_part, _parts(keys), outlet))
    rows, holders = (np.concatenate([part[i] for part in found]) for i in (0, 1))
    length = sum(part[2] for part in found) / share
    weights = np.repeat(holders.astype(np.float32) ** -0.4, holders)
    weights *= ((length + 20) ** -0.25 / share**0.5).astype(np.float32)[rows]
    indptr = np.append(0, holders.cumsum()).astype(np.int32)
    return csr_array((weights, rows, indptr), shape=(len(holders), len(outlet)))


def _parts(keys: list[Keys]) -> Iterator[Keys]:
    bounds = np.arange(1, _PARTS, dtype=np.uint64) * np.uint64(2**64 // _PARTS)
    pieces = [np.split(block, np.searchsorted(block, bounds)) for block in keys]
    return map(np.concatenate, zip(*pieces, strict=True))


def _shared_in_part(keys: Keys, outlet: NDArray[np.integer]) -> tuple[Rows, Rows, Rows]:
    """The rows that hold each shared run, how many those are, and every article's number of runs."""
    keys = np.sort(keys)
    rows = (keys & _ROW_MASK).astype(np.int32)
    length = np.bincount(rows, minlength=len(outlet))
    holders = np.diff(np.flatnonzero(_changes(keys >> _ROW_BITS)), append=len(keys))
    shared = (holders > 1) & (holders <= _MOST_ARTICLES)
    rows, holders = rows[np.repeat(shared, holders)], holders[shared]
    first = holders.cumsum() - holders
    # A small outlet's footer is in too few articles to be dropped as common.
    habit = np.add.reduceat(1 / np.bincount(outlet).clip(_HABIT_ARTICLES / _HABIT_SHARE)[outlet[rows]], first)
    outlets = np.add.reduceat(outlet[rows] != np.repeat(outlet[rows[first]], holders), first)
    kept = (habit < _HABIT_SHARE) | (2 * outlets >= holders)
    return rows[np.repeat(kept, holders)], holders[kept], length


def wording_neighbors(runs: csr_array, groups: Sequence[Rows], k: int, workers: Workers) -> list[Neighbors]:
    """Every article's k likest in each group of rows. Similarities are on the scale of a cosine."""
    by_article = runs.T.tocsr()
    blocks = ((np.arange(span.start, span.stop), by_article[span]) for span in spans(runs.shape[1], _BLOCK))
    indexes = [by_article[group].T.tocsr() for group in groups]
    found = zip(*workers.map(_search_block, blocks, groups, indexes, k), strict=True)
    return [Neighbors(*map(np.concatenate, zip(*parts, strict=True))) for parts in found]


def _search_block(
    block: tuple[Rows, csr_array], groups: Sequence[Rows], indexes: list[csr_array], k: int
) -> list[Neighbors]:
    queries, runs = block
    found = []
    for group, index in zip(groups, indexes, strict=True):
        if not len(group) or not runs.nnz:
            found.append(Neighbors.none(len(queries), k))
            continue
        places, overlap = top_products(runs, index, k + 1)
        overlap[group[places] == queries[:, None]] = 0
        rows = np.where(overlap > 0, group[places], NO_ROW).astype(np.int32)
        best = np.lexsort((rows, -overlap))[:, :k]
        overlap = np.take_along_axis(overlap, best, 1)
        found.append(Neighbors(np.take_along_axis(rows, best, 1), 0.6 * np.sqrt(overlap / (1 + overlap))))
    return found
