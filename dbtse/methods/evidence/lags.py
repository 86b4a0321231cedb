"""What a time phrase says of a candidate day: a weight for each band of the lag between the two.

A mention's weights are the sum of one row for each of its traits, so "last Friday" in a lead can mean
something else than "next Friday" near the end. The rows are learned from the archive.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from dbtse.methods.evidence.grid import Grid, as_dates, as_days
from dbtse.model.mentions import NO_TRAIT, NO_WEEKDAY, Kind, Mentions, trait

# The first lag of each band after the first. A lag is the candidate day less the first day named.
# fmt: off
EDGES = {
    Kind.WEEKDAY: [1, 2, 3, 4, 5, 6],
    Kind.DAY_OF_MONTH: [-10, -7, -4, -2, -1, 0, 1, 2, 3, 4, 6, 9],
    Kind.DATE: [-365, -183, -120, -75, -45, -30, -21, -14, -10, -7, -4, -2, -1, 0, 1, 2, 3, 4, 6, 8, 12, 18,
                30, 60, 120, 183, 365],
    Kind.MONTH: [-365, -183, -120, -90, -60, -30, -15, 0, 10, 20, 31, 41, 51, 61, 76, 92, 122, 153, 183,
                 365, 730],
    Kind.YEAR: [-1825, -730, -365, -270, -180, -90, -30, 0, 30, 90, 180, 270, 335, 365, 395, 455, 545,
                730, 1095, 1825, 3650],
}
# fmt: on
BANDS = 29
_BLURRED = BANDS - 1
"""The band of a cell too wide to lie at any one lag. It takes the mean odds over a week or a month."""
_DAYS_IN_CYCLE = {Kind.WEEKDAY: np.ones(7), Kind.DAY_OF_MONTH: np.diff([-15, *EDGES[Kind.DAY_OF_MONTH], 16])}
_FARTHEST = 4000
_BAND_OF_LAG = np.array(
    [np.searchsorted(EDGES[kind], np.arange(-_FARTHEST, _FARTHEST + 1), side="right") for kind in Kind],
    np.uint8,
)
_FEWEST_USES = 6
_OVERLAP = 0.15

# Starting weights, as (lag, weight) corners. They decide only where an archive has few dated articles.
_START: dict[tuple[Kind, str], list[tuple[int, float]]] = {
    (Kind.WEEKDAY, "any"): [(0, 0.8), (1, 0.6), (2, 0), (3, -0.3), (5, -0.4), (6, -0.2)],
    (Kind.WEEKDAY, "first"): [(0, 1.2), (1, 0.7), (2, 0), (3, -0.4), (6, -0.4)],
    (Kind.WEEKDAY, "lead"): [(0, 0.6), (1, 0.3), (2, -0.2)],
    (Kind.DAY_OF_MONTH, "past"): [(-1, -0.4), (0, 0.4), (3, 0.4), (9, 0)],
    (Kind.DAY_OF_MONTH, "future"): [(-10, 0.3), (-1, 0.5), (2, -0.4)],
    (Kind.DAY_OF_MONTH, "any"): [(-10, -0.3), (-1, 0.3), (0, 1.5), (1, 1.5), (3, 0.5), (9, -0.3)],
    (Kind.DATE, "any"): [
        (-183, -0.3),
        (-45, 0.3),
        (-7, 1),
        (0, 1.8),
        (1, 1.8),
        (8, 1),
        (30, 0.4),
        (183, -0.3),
    ],
    (Kind.DATE, "first"): [(-120, 0), (-14, 0.6), (0, 1), (2, 1), (14, 0.5), (120, 0)],
    (Kind.DATE, "dateline"): [(-1, 0), (0, 8), (1, 5), (2, 3), (4, 0)],
    (Kind.DATE, "lead"): [(-120, -0.2), (-14, 0.3), (0, 0.8), (2, 0.8), (14, 0.2), (120, -0.2)],
    (Kind.DATE, "past"): [(-1, -0.4), (0, 0.4), (30, 0.3), (183, 0)],
    (Kind.DATE, "future"): [(-183, 0), (-30, 0.4), (-1, 0.5), (1, -0.4)],
    (Kind.DATE, "~holiday"): [(-75, -0.2), (-21, 1), (0, 1.8), (4, 1.4), (18, 0.5), (60, -0.2)],
    (Kind.MONTH, "~season"): [(-183, -0.2), (-60, 0.4), (10, 0.6), (61, 0.2), (122, -0.2)],
    (Kind.MONTH, "~quarter"): [(-120, -0.3), (0, 0.3), (51, 0.8), (92, 0.3), (183, -0.3)],
    (Kind.MONTH, "any"): [(-183, -0.2), (-30, 0.2), (10, 0.5), (41, 0.6), (92, 0.2), (183, -0.2)],
    (Kind.YEAR, "any"): [(-730, -0.8), (-90, 0), (0, 0.8), (335, 0.8), (455, 0.3), (1095, 0), (3650, -0.2)],
}


def _keys(kind: NDArray[np.integer], traits: NDArray[np.integer]) -> NDArray[np.int64]:
    return traits.astype(np.int64) * len(Kind) + kind


@dataclass(frozen=True)
class LagWeights:
    keys: NDArray[np.int64]
    """Ascending codes, each of a trait with a kind of mention."""
    weights: NDArray[np.float32]
    """(keys, BANDS)"""

    def design(self, mentions: Mentions) -> csr_array:
        """(mentions, keys) which rows each mention sums."""
        keys = _keys(mentions.kind[:, None], mentions.traits)
        place = np.searchsorted(self.keys, keys)
        known = self.keys.take(place, mode="clip") == keys
        indptr = np.append(0, known.sum(axis=1).cumsum())
        return csr_array(
            (np.ones(indptr[-1], np.float32), place[known], indptr), shape=(len(keys), len(self.keys))
        )

    def profiles(self, mentions: Mentions) -> NDArray[np.float32]:
        """(mentions, BANDS)"""
        profiles = self.design(mentions) @ self.weights
        for kind, days in _DAYS_IN_CYCLE.items():
            odds = np.exp(profiles[mentions.kind == kind, : len(days)])
            profiles[mentions.kind == kind, _BLURRED] = np.log(odds @ days / days.sum())
        return profiles


def starting_weights(examples: Mentions) -> LagWeights:
    """A row for each trait that has a starting weight or that the examples use often enough to learn."""
    used, uses = np.unique(
        _keys(examples.kind[:, None], examples.traits)[examples.traits != NO_TRAIT], return_counts=True
    )
    preset = [trait(name) * len(Kind) + kind for kind, name in _START]
    keys = np.union1d(used[uses >= _FEWEST_USES], preset)
    weights = np.zeros((len(keys), BANDS), np.float32)
    for key, ((kind, _), corners) in zip(preset, _START.items(), strict=True):
        edges = np.array([EDGES[kind][0] - 1, *EDGES[kind], EDGES[kind][-1] + 1])
        middles = (edges[:-1] + edges[1:] - 1) / 2
        weights[np.searchsorted(keys, key), : len(middles)] = np.interp(
            middles, [lag for lag, _ in corners], [weight for _, weight in corners]
        )
    return LagWeights(keys, weights)


def bands(mentions: Mentions, grid: Grid) -> NDArray[np.uint8]:
    """(mentions, cells) the band of each cell's lag after each mention."""
    parts = (mentions.kind, mentions.year, mentions.month, mentions.day, mentions.weekday + 1)
    _, first, same = np.unique(
        np.ravel_multi_index(parts, (8, 4096, 16, 32, 8)), return_index=True, return_inverse=True
    )
    distinct = mentions[first]
    table = np.empty((len(distinct), len(grid)), np.uint8)
    for kind in np.unique(distinct.kind):
        table[distinct.kind == kind] = _bands_of_kind(Kind(kind), distinct[distinct.kind == kind], grid)
    return table[same]


def _bands_of_kind(kind: Kind, mentions: Mentions, grid: Grid) -> NDArray[np.uint8]:
    days = grid.centre
    if kind == Kind.WEEKDAY:
        lag = (days - 1 - mentions.weekday[:, None]) % 7
    elif kind == Kind.DAY_OF_MONTH:
        lag = _lag_after_day_of_month(days, mentions.day)
    else:
        lag = _lag_after_date(days, mentions)
    coarse = grid.width > 1
    if kind > Kind.DAY_OF_MONTH:
        # Most days of a wide cell are some way off, even if its centre is not.
        wide = lag[:, coarse]
        lag[:, coarse] = np.where(wide < 0, -1, 1) * np.maximum(abs(wide), grid.width[coarse] // 6 + 2)
    table = _BAND_OF_LAG[kind].take(lag + _FARTHEST, mode="clip")
    if kind <= Kind.DAY_OF_MONTH:
        table[:, coarse] = _BLURRED
    return table


def _lag_after_day_of_month(days: NDArray[np.integer], named: NDArray[np.integer]) -> NDArray[np.integer]:
    """From the nearest such day, in this month or one beside it."""
    dates = as_dates(days)
    previous, this, following = ((dates.astype("M8[M]") + step).astype("M8[D]") for step in (-1, 0, 1))
    lag = (dates - this).astype(int) + 1 - named[:, None]
    lag = np.where(lag > 15, lag - (following - this).astype(int), lag)
    return np.where(lag < -15, lag + (this - previous).astype(int), lag)


def _lag_after_date(days: NDArray[np.integer], mentions: Mentions) -> NDArray[np.integer]:
    """With no year given, from the nearest such date, unless that is not on the weekday given."""
    month, day = np.maximum(mentions.month, 1), np.maximum(mentions.day, 1)
    years, year_of_day = np.unique(as_dates(days).astype("M8[Y]").astype(int) + 1970, return_inverse=True)

    def in_year(step: int) -> NDArray[np.integer]:
        named = np.where(mentions.year[:, None] > 0, mentions.year[:, None], years + step)
        return as_days(named, month[:, None], day[:, None]).astype(np.int32)[:, year_of_day]

    lag = days.astype(np.int32) - in_year(0)
    lag = np.where(lag > 182, days - in_year(1), np.where(lag < -182, days - in_year(-1), lag))
    checked = np.flatnonzero((mentions.weekday != NO_WEEKDAY) & (mentions.year == 0))
    wrong_year = (days - lag[checked] - 1) % 7 != mentions.weekday[checked, None]
    lag[checked] = np.where(wrong_year, 182, lag[checked])
    return lag


def shares(mentions: Mentions) -> NDArray[np.float32]:
    """Mentions of one kind in one text overlap in what they tell, so each counts a little less."""
    _, group, size = np.unique(
        mentions.row.astype(np.int64) * len(Kind) + mentions.kind, return_inverse=True, return_counts=True
    )
    return (size[group] ** -_OVERLAP).astype(np.float32)


def at_cells(band: NDArray[np.uint8]) -> NDArray[np.intp]:
    """Positions in the flattened profiles."""
    return band + BANDS * np.arange(len(band))[:, None]


def summing(mentions: Mentions, owner: NDArray[np.integer], articles: int) -> csr_array:
    """(articles, mentions) the matrix that adds each article's mentions together."""
    indptr = np.searchsorted(owner, np.arange(articles + 1))
    return csr_array((shares(mentions), np.arange(len(owner)), indptr), shape=(articles, len(owner)))
