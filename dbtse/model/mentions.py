"""What texts say about time, as parallel arrays with one entry per phrase."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from enum import IntEnum
from typing import Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from dbtse.model.corpus import Rows

NO_WEEKDAY = -1
NO_TRAIT = 0


def trait(name: str) -> int:
    """The code of a trait, which is the same in every archive."""
    return crc32(name.encode()) or 1


class Kind(IntEnum):
    WEEKDAY = 0
    DAY_OF_MONTH = 1
    DATE = 2
    MONTH = 3
    YEAR = 4


@dataclass(frozen=True)
class Mentions:
    """Ordered by row. A year, month or day that the phrase leaves out is 0."""

    row: Rows
    kind: NDArray[np.int8]
    year: NDArray[np.int16]
    month: NDArray[np.int8]
    day: NDArray[np.int8]
    weekday: NDArray[np.int8]
    """Monday is 0."""
    dateline: NDArray[np.bool_]
    """Whether it is a full date, placed and worded as the article's own."""
    traits: NDArray[np.uint32]
    """(mentions, slots) codes of what may change its meaning: wording, place, tense, adjacent words."""
    passage: NDArray[np.uint32]
    """A hash of the phrase with the text around it."""
    start: NDArray[np.int32]
    end: NDArray[np.int32]
    """Bytes of UTF-8 into the title and the body, joined by a line feed."""

    def __len__(self) -> int:
        return len(self.row)

    def __getitem__(self, which: NDArray[np.integer] | NDArray[np.bool_]) -> Self:
        return type(self)(*(getattr(self, field.name)[which] for field in fields(self)))

    def of(self, rows: Rows) -> tuple[Self, Rows]:
        """The mentions of some rows, and for each its position in `rows`."""
        first, last = np.searchsorted(self.row, [rows, rows + 1])
        owner = np.repeat(np.arange(len(rows)), last - first)
        return self[np.arange(len(owner)) + (last - np.cumsum(last - first))[owner]], owner

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        whole = cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))
        return whole[np.argsort(whole.row, kind="stable")]
