"""What a matcher returns. Every article is named by its row in the corpus."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from dbtse.model.corpus import Rows

StoryIds = NDArray[np.int64]
NO_STORY = 0


class Pairs(NamedTuple):
    left: Rows
    right: Rows
    similarity: NDArray[np.floating]

    def where(self, chosen: NDArray[np.bool_] | Rows) -> Self:
        return type(self)(self.left[chosen], self.right[chosen], self.similarity[chosen])


NO_PAIRS = Pairs(np.zeros(0, np.int32), np.zeros(0, np.int32), np.zeros(0, np.float32))


def all_pairs(parts: Iterable[Pairs]) -> Pairs:
    return Pairs(*map(np.concatenate, zip(NO_PAIRS, *parts, strict=True)))


@dataclass(frozen=True)
class Matching:
    representative: Rows
    """(articles,) the row that stands for each row's story. An article alone stands for itself."""
    matches: Pairs = NO_PAIRS
    """Pairs within a story, one-to-one between any two outlets."""
    merges: Pairs = NO_PAIRS
    """Articles in no match (`left`), each with the matched article that it was attached to."""
    copies: Pairs = NO_PAIRS
    """Pairs within a story that have the same text."""
    model: Mapping[str, float] = field(default_factory=dict)
    """What the matcher chose from the data. It is stored, and handed back when articles are added."""
