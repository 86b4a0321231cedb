"""What an estimator returns. Every article is named by its row in the corpus."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dbtse.model.corpus import Days, Neighbors, Rows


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
