"""From a probability for each cell to what is reported: a day, an interval and a compact curve."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from dbtse.methods.evidence.grid import Floats, Grid, Shape
from dbtse.model.corpus import Days, Rows
from dbtse.model.dating import CONFIDENCE_DAYS, Curves

TOLERANCES = {0: 2.5, 1: 1, 3: 1, 7: 2, 14: 0.8, 30: 0.7}
"""The day reported has the greatest weighted sum of the chances of being within each."""
LEVELS = np.arange(0.01, 1, 0.02)
_INTERVAL = 40
"""An interval spans so many of the steps between LEVELS."""
_TAIL = 0.001


def softmax(scores: Floats) -> Floats:
    """Overwrites the scores. A floor keeps clear of subnormal numbers, on which arithmetic is slow."""
    scores -= scores.max(axis=1, keepdims=True)
    np.exp(np.maximum(scores, -40, out=scores), out=scores)
    scores /= scores.sum(axis=1, keepdims=True)
    return scores


@lru_cache(maxsize=16)
def within(shape: Shape, days: int) -> Floats:
    """(cells, cells) the share of the second cell that is within so many days of the first's centre."""
    grid = Grid(shape, 0)
    low, high = grid.centre[:, None] - days, grid.centre[:, None] + days + 1
    overlap = np.minimum(high, grid.edges[1:]) - np.maximum(low, grid.edges[:-1])
    return (overlap.clip(0) / grid.width).astype(np.float32)


@lru_cache(maxsize=4)
def _reward(shape: Shape) -> Floats:
    return np.sum([weight * within(shape, days) for days, weight in TOLERANCES.items()], axis=0).T


def best_cell(probability: Floats, grid: Grid) -> Rows:
    """Never a cell that has been ruled out, however well it lies between others."""
    return ((probability @ _reward(grid.shape)) * (probability > 1e-12)).argmax(axis=1)


def chance_near(probability: Floats, grid: Grid, cell: Rows, days: int = CONFIDENCE_DAYS) -> Floats:
    return np.einsum("ij,ij->i", probability, within(grid.shape, days)[cell]).clip(max=1)


class Distribution:
    """Each article's cumulative probability, rising evenly through a wide cell."""

    def __init__(self, probability: Floats, grid: Grid) -> None:
        self.grid, self.probability = grid, probability
        # Summed across the rows too, it rises throughout, and one search serves every article.
        self.rising = probability.cumsum(dtype=np.float64)
        self.base = np.append(0, self.rising[len(grid) - 1 :: len(grid)])
        self.first = np.arange(len(probability))[:, None] * len(grid)

    def quantiles(self, levels: NDArray[np.floating]) -> Days:
        wanted = self.base[:-1, None] + levels * np.diff(self.base)[:, None]
        place = np.searchsorted(self.rising, wanted)
        left = ((self.rising[place] - wanted) / self.probability.ravel()[place]).clip(0, 0.9999)
        cell = place - self.first
        return (self.grid.edges[cell + 1] - 1 - (left * self.grid.width[cell]).astype(int)).astype(np.int32)

    def before(self, days: Days) -> NDArray[np.float64]:
        cell = self.grid.cell(days)
        left = ((self.grid.edges[cell + 1] - days) / self.grid.width[cell]).clip(0, 1)
        return self.rising[cell + self.first] - left * self.probability.ravel()[cell + self.first]


def interval(quantiles: Days, day: Days) -> tuple[Days, Days]:
    """The shortest that holds 80% and the day. `quantiles` are at LEVELS."""
    low, high = (
        np.minimum(quantiles[:, :-_INTERVAL], day[:, None]),
        np.maximum(quantiles[:, _INTERVAL:], day[:, None]),
    )
    shortest = np.arange(len(day)), (high - low).argmin(axis=1)
    return low[shortest], high[shortest]


def compact(distribution: Distribution, quantiles: Days, day: Days, low: Days, high: Days) -> Curves:
    """Even steps between `low` and `high`. A day that holds 4% or more is a step by itself."""
    ends = distribution.quantiles(np.array([_TAIL, 1 - _TAIL]))
    marks = np.column_stack([quantiles[:, ::2], day])
    cell = distribution.grid.cell(marks)
    alone = np.take_along_axis(distribution.probability, cell, 1) > 0.01
    edges = np.sort(np.column_stack([marks, marks + alone, day + 1, ends[:, 0], ends[:, 1] + 1]), axis=1)
    edges = edges.clip(low[:, None], high[:, None] + 1)
    mass = np.diff(distribution.before(edges), axis=1, append=0)
    mass[:, -1] = 0
    mass /= mass.sum(axis=1, keepdims=True).clip(1e-12)
    kept = np.diff(edges, axis=1, append=np.iinfo(np.int32).max) > 0
    return Curves(
        np.append(0, kept.sum(axis=1).cumsum()),
        edges[kept].astype(np.int32),
        mass[kept].clip(0).astype(np.float32),
    )
