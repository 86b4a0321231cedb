"""The archive as a method sees it: parallel arrays with one row per article."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Rows = NDArray[np.integer]
"""Positions in a corpus."""
Days = NDArray[np.integer]
"""Days as `date.toordinal()` numbers them, with NO_DAY where there is none."""

NO_DAY = 0
NO_ROW = -1
NO_TOPIC = -1


class Text(NamedTuple):
    title: str
    body: str


class Neighbors(NamedTuple):
    """Both are (queries, k), best first. A short list is padded with NO_ROW at similarity 0."""

    rows: Rows
    similarity: NDArray[np.float32]

    @classmethod
    def none(cls, queries: int, k: int) -> Self:
        return cls(np.full((queries, k), NO_ROW, np.int32), np.zeros((queries, k), np.float32))


@dataclass(frozen=True)
class Corpus:
    """Rows and terms are in the order of a hash, which tells nothing of dates or of the input's order."""

    day: Days
    """Given days only, never estimates."""
    instant: NDArray[np.float64]
    """Seconds since 1970, or NaN."""
    not_before: Days
    not_after: Days
    outlet: NDArray[np.integer]
    """Positions in `outlets`. Articles with no outlet share the name ''."""
    outlets: Sequence[str]
    topic: NDArray[np.integer]
    """Positions in `topics`, or NO_TOPIC."""
    topics: Sequence[str]
    language: NDArray[np.integer]
    languages: Sequence[str]
    counts: csr_array
    """(articles, terms) raw counts over title and body, as float32."""
    vectors: csr_array
    """(articles, terms) ltc vectors of unit length, or empty."""
    terms: Sequence[str]
    read: Callable[[Rows, int | None], list[Text]]
    """The texts of some rows, with each body cut to so many characters. Ask for a block at a time."""

    def __len__(self) -> int:
        return len(self.day)

    @property
    def dated(self) -> Rows:
        return np.flatnonzero(self.day != NO_DAY)

    @property
    def undated(self) -> Rows:
        return np.flatnonzero(self.day == NO_DAY)

    def hiding(self, *, dates: NDArray[np.bool_], topics: NDArray[np.bool_]) -> Self:
        """A copy with no trace of the dates and the topics of the masked rows."""
        shown = ~topics & (self.topic != NO_TOPIC)
        kept, codes = np.unique(self.topic[shown], return_inverse=True)
        topic = np.full_like(self.topic, NO_TOPIC)
        topic[shown] = codes
        return replace(
            self,
            day=np.where(dates, NO_DAY, self.day),
            instant=np.where(dates, np.nan, self.instant),
            not_before=np.where(dates, NO_DAY, self.not_before),
            not_after=np.where(dates, NO_DAY, self.not_after),
            topic=topic,
            topics=[self.topics[code] for code in kept],
        )
