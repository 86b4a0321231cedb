"""The candidate days of an article: a window of single days, and ever wider cells on each side.

An archive of a year or two has one window. In a longer one each article gets the window where its
neighbours lie, so the work for an article does not grow with the archive's span.
"""

from dataclasses import dataclass
from datetime import date
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from dbtse.model.corpus import Days

_UNIX_EPOCH = date(1970, 1, 1).toordinal()
_LAST_DAY = date.max.toordinal()


def as_dates(days: Days) -> NDArray[np.datetime64]:
    return (days - _UNIX_EPOCH).astype("datetime64[D]")


def as_days(year: NDArray[np.integer], month: NDArray[np.integer], day: NDArray[np.integer]) -> Days:
    months = (year.astype(np.int64) - 1970) * 12 + month - 1
    return months.astype("datetime64[M]").astype("datetime64[D]").astype(np.int64) + day - 1 + _UNIX_EPOCH


@dataclass(frozen=True)
class Grid:
    edges: Days
    """Cell c holds the days from edges[c] up to, but not including, edges[c + 1]."""

    def __len__(self) -> int:
        return len(self.edges) - 1

    @cached_property
    def width(self) -> NDArray[np.float32]:
        return np.diff(self.edges).astype(np.float32)

    @cached_property
    def centre(self) -> Days:
        return (self.edges[:-1] + self.edges[1:] - 1) // 2

    @cached_property
    def _cell_of_day(self) -> NDArray[np.int32]:
        return np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.edges))

    def cell(self, days: Days) -> NDArray[np.int32]:
        """Days beyond either end fall in the end cell."""
        return self._cell_of_day.take(days - self.edges[0], mode="clip")
