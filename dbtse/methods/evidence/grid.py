"""The candidate days of an article: a window of single days, and ever wider cells on each side.

An archive of a year or two has one window. In a longer one each article gets the window where its
neighbours lie, so the work for an article does not grow with the archive's span.
"""

from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from dbtse.model.corpus import Days

Floats = NDArray[np.float32]

_UNIX_EPOCH = date(1970, 1, 1).toordinal()
_LONGEST_WINDOW, _SHORTEST_WINDOW, _MOVING_WINDOW = 720, 120, 480
_MARGIN = 10
_FARTHEST = 200 * 365


def as_dates(days: Days) -> NDArray[np.datetime64]:
    return (days - _UNIX_EPOCH).astype("datetime64[D]")


def as_days(year: NDArray[np.integer], month: NDArray[np.integer], day: NDArray[np.integer]) -> Days:
    months = (year.astype(np.int64) - 1970) * 12 + month - 1
    return months.astype("datetime64[M]").astype("datetime64[D]").astype(np.int64) + day - 1 + _UNIX_EPOCH


class Kernel(NamedTuple):
    """A two-sided Lomax density over days: about `scale` wide, with a tail that falls as a power."""

    scale: float
    tail: float

    def beyond(self, distance: NDArray[np.number] | float) -> NDArray[np.float64]:
        return (1 + np.abs(distance) / self.scale) ** -self.tail / 2


class Shape(NamedTuple):
    """The cells, counted from a window's first day. All windows share it, and so share their kernels."""

    length: int
    reach: int
    moving: bool = False
    """Whether many articles are of days outside their window, which calls for finer cells there."""

    @lru_cache(maxsize=4)  # noqa: B019
    def edges(self) -> Days:
        growth = 1.12 if self.moving else 1.7
        widths = np.ceil(4 * growth ** np.arange(np.log(self.reach) / np.log(growth) + 1))
        outward = widths.cumsum().astype(np.int64)
        outward = outward[: np.searchsorted(outward, self.reach) + 1]
        return np.concatenate([-outward[::-1], np.arange(self.length + 1), self.length + outward])

    @lru_cache(maxsize=4)  # noqa: B019
    def cell_of_day(self) -> NDArray[np.int32]:
        widths = np.diff(self.edges())
        return np.repeat(np.arange(len(widths), dtype=np.int32), widths)

    @lru_cache(maxsize=32)  # noqa: B019
    def spread(self, kernel: Kernel) -> Floats:
        """(cells, cells) the density a day in the second cell, of an article in the first.

        It is scaled so that half a year on each side holds 1.
        """
        edges = self.edges()
        offset = edges - (edges[:-1, None] + edges[1:, None]) / 2
        mass = np.abs(np.diff(kernel.beyond(offset), axis=1))
        np.fill_diagonal(mass, 1 - 2 * kernel.beyond(np.diff(edges) / 2))
        return (mass / np.diff(edges) / (1 - 2 * kernel.beyond(183))).clip(1e-15).astype(np.float32)


@dataclass(frozen=True)
class Grid:
    shape: Shape
    start: int

    def __len__(self) -> int:
        return len(self.shape.edges()) - 1

    @property
    def edges(self) -> Days:
        """Cell c holds the days from edges[c] up to, but not including, edges[c + 1]."""
        return self.shape.edges() + self.start

    @property
    def width(self) -> Floats:
        return np.diff(self.shape.edges()).astype(np.float32)

    @property
    def centre(self) -> Days:
        return (self.edges[:-1] + self.edges[1:] - 1) // 2

    def cell(self, days: Days) -> NDArray[np.int32]:
        """Days beyond either end fall in the end cell."""
        return self.shape.cell_of_day().take(days - int(self.edges[0]), mode="clip")


class Windows(NamedTuple):
    """Windows overlap by half. Number 0 starts at `origin`."""

    shape: Shape
    origin: int
    single: bool
    """Whether window 0 holds all but stray dates."""

    @classmethod
    def over(cls, days: Days) -> Self:
        """For an archive with these dated days, one for each article."""
        if not len(days):
            return cls(Shape(_SHORTEST_WINDOW, 3 * 365), _UNIX_EPOCH, False)
        reach = int(min(np.ptp(days) + 3 * 365, _FARTHEST))
        low, high = np.quantile(days, [0.005, 0.995], method="nearest")
        usual = days[(days > low - 60) & (days < high + 60)]
        length = max(int(np.ptp(usual)) + 2 * _MARGIN, _SHORTEST_WINDOW)
        if length > _LONGEST_WINDOW:
            return cls(Shape(_MOVING_WINDOW, reach, moving=True), int(low), False)
        return cls(Shape(length, reach), (int(usual.min()) + int(usual.max()) - length) // 2, True)

    def widened(self, before: int, after: int) -> Self:
        """A single window with so many more days on each side."""
        if not self.single:
            return self
        shape = self.shape._replace(length=self.shape.length + before + after)
        return self._replace(shape=shape, origin=self.origin - before)

    def around(self, days: Days) -> NDArray[np.integer]:
        """The window that has each day in its middle half, or else window 0 if that is the only usual one."""
        offset = days - self.origin
        number = (offset - self.shape.length // 4) // (self.shape.length // 2)
        return np.where(self.single & (offset >= 0) & (offset < self.shape.length), 0, number)

    def grid(self, number: int) -> Grid:
        return Grid(self.shape, self.origin + number * (self.shape.length // 2))
