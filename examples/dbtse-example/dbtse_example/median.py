"""An estimator: the median day of the nearest dated articles."""

from dataclasses import dataclass
from statistics import median_low

import numpy as np

from dbtse.contracts.toolkit import Toolkit
from dbtse.model.corpus import NO_DAY, NO_ROW, Corpus
from dbtse.model.dating import Dating


@dataclass(frozen=True)
class Median:
    """The median day of the k most similar dated articles."""

    k: int = 3

    def estimate(self, corpus: Corpus, toolkit: Toolkit) -> Dating:
        neighbors = toolkit.search(corpus.undated, corpus.dated, self.k)
        found = [corpus.day[rows[rows != NO_ROW]] for rows in neighbors.rows]
        days = np.array([median_low(near) if len(near) else NO_DAY for near in found], np.int32)
        reasons = [None if len(near) else "no dated article is like it" for near in found]
        return Dating(corpus.undated, days, reasons, neighbors=neighbors)
