"""From an article's neighbours to its event, its curve and its day (Uejima et al., section 5)."""

import numpy as np
from numpy.typing import NDArray

from dbtse.methods.events import NO_EVENT, forgetting
from dbtse.methods.sparse import spans
from dbtse.model.corpus import NO_DAY, Days

Integers = NDArray[np.integer]
Weights = NDArray[np.floating]


def vote(events: Integers, similarity: Weights) -> Integers:
    """The event with most of each article's neighbours, ties going to the larger summed similarity.

    Both are (articles, k), with NO_EVENT where there is no neighbour.
    """
    ballots = np.where(events == NO_EVENT, 0, 1 + similarity.astype(np.float64) / (events.shape[1] + 1))
    totals = np.stack(
        [(ballots * (events == events[:, [j]])).sum(axis=1) for j in range(events.shape[1])], axis=1
    )
    return events[np.arange(len(events)), totals.argmax(axis=1)]


def day_shares(events: Integers, days: Days) -> Weights:
    """distr: for each dated article, the share of its event's articles that are from its day."""
    keys = events.astype(np.int64) * (int(days.max(initial=0)) + 1) + days
    _, place, on_the_day = np.unique(keys, return_inverse=True, return_counts=True)
    return on_the_day[place] / np.bincount(events)[events]


def curve_heights(similarity: Weights, shares: Weights, in_winning_event: NDArray[np.bool_]) -> Weights:
    """The peak of each neighbour's curve TS, which falls away on both sides by the forgetting function."""
    return similarity * shares * in_winning_event


def window_sums(distance: Integers, tolerance: int, decay: float) -> Weights:
    """The sum, over ± tolerance days, of a curve of height 1 that peaks `distance` days from the middle."""
    near = np.convolve(
        forgetting(np.arange(-tolerance, 2 * tolerance + 1), decay), np.ones(2 * tolerance + 1), "valid"
    )
    farther = near[-1] * forgetting(np.arange(1, distance.max(initial=0) - tolerance + 1), decay)
    return np.concatenate([near, farther])[distance]


def best_day(days: Days, heights: Weights, tolerance: int, decay: float) -> Days:
    """The day whose window holds most of the summed curves, or NO_DAY where all heights are 0.

    A window that holds no peak can always gain by moving, so only days near a neighbour's are tried.
    """
    best = np.full(len(days), NO_DAY, np.int32)
    offsets = np.array(sorted(range(-tolerance, tolerance + 1), key=abs), np.int32)
    rows = np.flatnonzero(heights.any(axis=1))
    for span in spans(len(rows), 2**20 // (len(offsets) * days.shape[1] ** 2) + 1):
        height = heights[rows[span]]
        order = np.argsort(-height, axis=1, kind="stable")[:, : np.count_nonzero(height, axis=1).max()]
        peaks, height = np.take_along_axis(days[rows[span]], order, 1), np.take_along_axis(height, order, 1)
        peaks = np.where(height > 0, peaks, peaks[:, :1])
        tried = (peaks[:, :, None] + offsets).reshape(len(peaks), -1)
        sums = window_sums(np.abs(tried[:, :, None] - peaks[:, None, :]), tolerance, decay)
        choice = np.einsum("adn,an->ad", sums, height).argmax(axis=1)
        best[rows[span]] = tried[np.arange(len(tried)), choice]
    return best
