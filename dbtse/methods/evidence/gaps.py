"""Undated articles that lie where no dated one does.

A crawler may have lost a month's dates, and tonight's articles are later than all the rest. So their
days are taken as a mixture of the dated articles' own spread and of even stretches over the calendar's
holes, and EM finds the shares (Saerens, Latinne and Decaestecker's adjustment to new priors).
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dbtse.methods.evidence.grid import Floats, Grid
from dbtse.model.corpus import Days

Stretches = Days
"""(stretches, 2) the first day of each, and the day after its last."""

BEYOND = np.array([7, 20, 45, 100, 220, 500])
"""The lengths of the stretches that start at each end of the dated days."""
_RECENT = np.array([1, 2, 4, 8, 16, 32])
_SHORTEST_HOLE, _LONGEST_PIECE, _MOST_PIECES = 5, 150, 100
_MONTH = 30
_SILENT = 0.1
_MISSING = 10
_STRAGGLERS = 2
_BUSIEST = 0.5
_DOUBT = 4
"""So many imagined articles lie as the dated ones do."""
_ROUNDS = 120
_LEAST_GAIN = 4


class Gaps(NamedTuple):
    stretches: Stretches
    share: NDArray[np.floating]
    """Of the undated articles, in each stretch. What is left of 1 follows the dated articles."""
    lift: NDArray[np.floating]
    """Turns each stretch's score into a likelihood ratio. In a hole, a lack of neighbours tells nothing."""

    @property
    def reach(self) -> tuple[int, int]:
        """How many days before the archive, and after it, hold enough articles to tell the days apart."""
        likely = self.share[: 2 * len(BEYOND)].reshape(-1, len(BEYOND)) > 0.02
        after, before = (likely * BEYOND.clip(max=150)).max(axis=1) if len(likely) else (0, 0)
        return int(before), int(after)

    def density(self, grid: Grid) -> Floats:
        return (evenly(self.stretches, grid) @ (self.share * self.lift) / grid.width).astype(np.float32)


class Rates(NamedTuple):
    """Articles for each day that is covered, as shares of all the undated."""

    dated: float
    undated: float


NO_GAPS = Gaps(np.empty((0, 2), np.int64), np.empty(0), np.empty(0))


def evenly(stretches: Stretches, grid: Grid) -> Floats:
    """(cells, stretches) the share of each stretch that is in each cell."""
    first, after = stretches.T
    overlap = np.minimum(after, grid.edges[1:, None]) - np.maximum(first, grid.edges[:-1, None])
    return (overlap.clip(0) / (after - first)).astype(np.float32)


def holes(days: Days, counts: Floats, level: float) -> Stretches:
    """Runs of days that would hold a good many dated articles, and hold none but a stray or two.

    The first and the last are the time before and after the archive.
    """
    if not len(days):
        return NO_GAPS.stretches
    each = np.repeat(days.astype(np.int64), counts.astype(int))
    length = max(_SHORTEST_HOLE, _MISSING / level)
    beside = np.searchsorted(each, days + length) - np.searchsorted(each, days - length, side="right")
    firm = days[beside > _STRAGGLERS] if (beside > _STRAGGLERS).any() else days
    edges = np.concatenate([[firm[0] - BEYOND[-1] - 1], firm, [firm[-1] + BEYOND[-1] + 1]])
    empty = np.diff(edges) > length
    empty[[0, -1]] = True
    return np.column_stack([edges[:-1][empty] + 1, edges[1:][empty]])


def stretches_over(holes: Stretches) -> Stretches:
    """Those after the archive's end, then those before its start, then the holes within it."""
    start, end = np.full(len(BEYOND), holes[0, 1]), np.full(len(BEYOND), holes[-1, 0])
    inner = _pieces(holes[1:-1], _LONGEST_PIECE)
    return np.vstack([np.column_stack([end, end + BEYOND]), np.column_stack([start - BEYOND, start]), inner])


def _pieces(whole: Stretches, longest: float) -> Stretches:
    """The longest few stretches, cut up."""
    whole = whole[np.argsort(-np.diff(whole).ravel(), kind="stable")[:_MOST_PIECES]]
    longest = max(longest, np.diff(whole).sum() / _MOST_PIECES)
    cuts = [np.linspace(a, b, int((b - a) / longest) + 2).astype(np.int64) for a, b in whole.tolist()]
    return np.vstack([whole[:0], *(np.column_stack([cut[:-1], cut[1:]]) for cut in cuts)])


def latest_stretches(holes: Stretches) -> Stretches:
    """The archive's last few days, where added articles mostly lie."""
    end = np.full(len(_RECENT), holes[-1, 0])
    return np.column_stack([end - _RECENT, end])


def lifts(dated: Floats) -> NDArray[np.float64]:
    """From the scores of dated articles, which are in no gap. A likelihood ratio averages 1 over those."""
    return (1 / ((dated.sum(axis=0, dtype=np.float64) + 10) / (len(dated) + 10))).clip(0.2, 200)


def covered_stretches(holes: Stretches) -> Stretches:
    """The time between the holes, in pieces of a month or more."""
    covered = np.column_stack([holes[:-1, 1], holes[1:, 0]])
    return _pieces(covered, _MONTH)


def plausible(stretches: Stretches, by_phrases: Floats, elsewhere: Floats) -> NDArray[np.bool_]:
    """Which stretches the time phrases bear out. `elsewhere` has their scores for the covered stretches.

    Articles of another genre lack dated neighbours just as those in a gap do, so that alone opens no gap.
    """
    group = np.minimum(np.arange(len(stretches)) // len(BEYOND), 2)
    whole = _mixture(np.hstack([by_phrases, elsewhere]))[1]
    gains = [whole - _mixture(np.hstack([by_phrases[:, group != one], elsewhere]))[1] for one in range(3)]
    # Where the texts name no times, a hole within the archive has the benefit of the doubt.
    silent = np.abs(np.log(elsewhere.clip(1e-3))).sum() < _SILENT * elsewhere.size
    return np.array([gains[0] > _LEAST_GAIN, gains[1] > _LEAST_GAIN, gains[2] > 1 or silent])[group]


def fit_gaps(
    stretches: Stretches, scores: Floats, lift: NDArray[np.floating], rates: Rates | None = None
) -> Gaps:
    """No gaps, unless they explain the articles clearly better."""
    share, gain = _mixture(scores * lift.astype(np.float32), rates)
    return Gaps(stretches, share * (gain > _LEAST_GAIN), lift)


def _mixture(ratio: Floats, rates: Rates | None = None) -> tuple[NDArray[np.float64], float]:
    """By EM, the share of each column, and the gain in log likelihood over having none."""
    share = np.full(ratio.shape[1], 0.5 / ratio.shape[1])
    for _ in range(_ROUNDS):
        total = ratio @ share.astype(np.float32) + np.float32(1 - share.sum())
        share = (share * ((1 / total) @ ratio) / (len(ratio) + _DOUBT)).clip(1e-12)
        if rates:
            # Neighbours draw whatever is beyond an end toward it, so it may be no busier than the archive.
            room = _BUSIEST * (rates.dated + rates.undated * (1 - share.sum())) * BEYOND
            for end in share[: 2 * len(BEYOND)].reshape(2, -1):
                end[:] = np.diff(np.minimum(end.cumsum(), np.append(room[:-1], 1)), prepend=0).clip(1e-12)
    return share, float(np.log(total).sum(dtype=np.float64) + _DOUBT * np.log(1 - share.sum()))
