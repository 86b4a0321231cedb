"""How well found stories and pairs agree with gold ones, and the threshold search of Tanimura et al."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from dbtse.methods.assignment import assign, cosines
from dbtse.methods.pairing import days_apart
from dbtse.methods.windows import in_order_of_day
from dbtse.model.corpus import NO_DAY, Days, Rows
from dbtse.model.stories import Pairs

Labels = NDArray[np.integer]
Numbers = NDArray[np.float64]

THRESHOLDS = np.arange(1, 100) / 100
"""The paper tries 0.3 to 0.6, which is too narrow for English."""
BINS = np.arange(21) / 20


class Score(NamedTuple):
    precision: float
    recall: float
    f: float


class Fold(NamedTuple):
    """The threshold with the best mean daily F on one half of the days, and its score on the other half."""

    threshold: float
    f: float
    held_out: Score


class ThresholdSearch(NamedTuple):
    curves: list[list[float]]
    """For each half of the days, the mean daily F at each of THRESHOLDS."""
    folds: list[Fold]


def f_measure(right: Numbers | int, found: Numbers | int, wanted: Numbers | int) -> Numbers:
    """Precision, recall and F = 2RP / (R + P), along a new first axis."""
    return np.array(
        [
            right / np.maximum(found, 1),
            right / np.maximum(wanted, 1),
            2 * right / np.maximum(found + wanted, 1),
        ]
    )


def pairs_across_outlets(label: Labels, outlet: Labels, day: Days, days: int | None = None) -> int:
    """How many pairs share a label but not an outlet and, if both are dated, are within `days`."""

    def pairs(group: Labels) -> int:
        sizes = np.bincount(group).astype(np.int64)
        total = int(sizes @ (sizes - 1)) // 2
        if days is None:
            return total
        keys = np.sort((group.astype(np.int64) << 32 | day)[day != NO_DAY])
        beyond = np.searchsorted(keys, keys | 2**32 - 1) - np.searchsorted(keys, keys + days, "right")
        return total - int(beyond.sum())

    return pairs(label) - pairs(_crossed(label, outlet))


def story_score(story: Labels, gold: Labels, outlet: Labels, day: Days, days: int) -> Score:
    """Over pairs across outlets. Right ones count within `days`, and wrong ones at any distance."""
    both = _crossed(story, gold)
    right = pairs_across_outlets(both, outlet, day, days)
    wrong = pairs_across_outlets(story, outlet, day) - pairs_across_outlets(both, outlet, day)
    return Score(*f_measure(right, right + wrong, pairs_across_outlets(gold, outlet, day, days)).tolist())


def gold_matching(gold: Labels, rows: Rows, outlet: Labels, day: Days, days: int) -> Pairs:
    """As many right pairs of dated rows as can be had one-to-one between any two outlets."""
    stories = csr_array((np.ones(len(gold), np.float32), gold, np.arange(len(gold) + 1)))
    rows = in_order_of_day(rows[day[rows] != NO_DAY], day)
    edges = cosines(stories, rows, rows, day, days)
    return assign(edges.where(outlet[edges.left] < outlet[edges.right]), outlet)


def match_score(matches: Pairs, gold: Labels, wanted: Pairs, day: Days, days: int) -> Score:
    same = gold[matches.left] == gold[matches.right]
    right = int((same & (days_apart(day, matches.left, matches.right) <= days)).sum())
    return Score(*f_measure(right, right + int((~same).sum()), len(wanted.left)).tolist())


def histogram(similarity: NDArray[np.floating]) -> list[int]:
    """Section 4.2: how many pairs fall in each of BINS."""
    return np.histogram(similarity, BINS)[0].tolist()


def threshold_search(assigned: Pairs, gold: Labels, wanted: Pairs, day: Days) -> ThresholdSearch | None:
    """Sections 4.3 and 4.4, on alternate days. None with gold pairs on fewer than two days.

    A pair belongs to its earlier day. A day with neither a gold pair nor a found one has no F.
    """
    found_on, wanted_on = (np.minimum(day[pairs.left], day[pairs.right]) for pairs in (assigned, wanted))
    days = np.union1d(found_on, wanted_on)
    place, passed = np.searchsorted(days, found_on), np.searchsorted(THRESHOLDS, assigned.similarity)
    due = np.bincount(np.searchsorted(days, wanted_on), minlength=len(days))[:, None].astype(float)
    if np.count_nonzero(due) < 2:
        return None

    def over_threshold(weight: NDArray[np.bool_] | int) -> Numbers:
        table = np.zeros((len(days), len(THRESHOLDS) + 1))
        np.add.at(table, (place, passed), weight)
        return table[:, :0:-1].cumsum(axis=1)[:, ::-1]

    found = over_threshold(1)
    daily = f_measure(over_threshold(gold[assigned.left] == gold[assigned.right]), found, due)
    half = (due[:, 0] > 0).cumsum() % 2 == 1
    means = [daily[:, own].sum(axis=1) / ((found + due)[own] > 0).sum(axis=0) for own in (half, ~half)]
    folds = []
    for own, other in (means, means[::-1]):
        tied = np.flatnonzero(own[2] == own[2].max())
        best = tied[len(tied) // 2]
        folds.append(Fold(float(THRESHOLDS[best]), float(own[2, best]), Score(*other[:, best].tolist())))
    return ThresholdSearch([mean[2].tolist() for mean in means], folds)


def _crossed(one: Labels, other: Labels) -> Labels:
    return np.unique(one.astype(np.int64) << 32 | other, return_inverse=True)[1]
