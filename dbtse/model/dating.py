"""What an estimator returns. Every article is named by its row in the corpus."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from dbtse.model.corpus import Days, Neighbors, Rows

CONFIDENCE_DAYS = 7


@dataclass(frozen=True)
class Topics:
    names: Sequence[str]
    posteriors: NDArray[np.floating]
    """(articles, topics), each row summing to 1."""
    top_terms: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Events:
    event: NDArray[np.integer]
    """(articles,) the event of each article, counted from 0, or -1."""
    topic: NDArray[np.integer]
    """(events,) positions in `Topics.names`."""
    top_terms: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Curves:
    """Each article's probability by day, as steps. Article i has the entries indptr[i]:indptr[i + 1].

    An entry's mass is spread evenly from its day up to the next entry's. The last one has none.
    """

    indptr: NDArray[np.integer]
    day: Days
    mass: NDArray[np.float32]

    def __getitem__(self, articles: Rows) -> Self:
        """NO_ROW gives an empty curve."""
        lengths = np.append(np.diff(self.indptr), 0)[articles]
        indptr = np.append(0, lengths.cumsum())
        entries = np.arange(indptr[-1]) + np.repeat(self.indptr[articles] - indptr[:-1], lengths)
        return type(self)(indptr, self.day[entries], self.mass[entries])

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        lengths = np.concatenate([[0], *(np.diff(part.indptr) for part in parts)])
        day = np.concatenate([np.empty(0, np.int32), *(part.day for part in parts)])
        return cls(lengths.cumsum(), day, np.concatenate([np.empty(0, np.float32), *(p.mass for p in parts)]))


class Suspects(NamedTuple):
    """Dated rows whose given day is probably wrong."""

    rows: Rows
    day: Days
    """The day that the content points to, or NO_DAY."""
    confidence: NDArray[np.floating]
    reason: Sequence[str]
    neighbors: Neighbors | None = None


class Census(NamedTuple):
    """One entry for each dated article of the whole archive, for a corpus that holds only a part of it."""

    day: Days
    outlet: NDArray[np.integer]
    """Positions in the corpus's `outlets`, or their number for any other outlet."""


@dataclass(frozen=True)
class Dating:
    """The arrays run parallel to `rows`, which are the corpus's undated rows."""

    rows: Rows
    day: Days
    reason: Sequence[str | None]
    """Required where `day` is NO_DAY: why the article cannot be dated."""
    earliest: Days | None = None
    latest: Days | None = None
    """With `earliest`, an 80% interval."""
    confidence: NDArray[np.floating] | None = None
    """The probability that the truth is within 7 days of `day`."""
    neighbors: Neighbors | None = None
    topics: Topics | None = None
    events: Events | None = None
    day_for: Callable[[int], Days] | None = None
    """For a method that picks its day anew for each tolerance, as `evaluate` then does."""
    curves: Curves | None = None
    suspects: Suspects | None = None
    model: bytes | None = None
    """Stored with the run and handed back to `update`. It must hold no text of any article."""
