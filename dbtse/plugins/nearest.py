"""The paper's baseline."""

from dataclasses import dataclass

import numpy as np

from dbtse.contracts.toolkit import Toolkit
from dbtse.model.corpus import NO_DAY, NO_ROW, Corpus, Days, Rows
from dbtse.model.dating import Dating

NO_DATED_ARTICLE = "the archive has no dated article"
NO_TERM = "it has no usable term"
NO_NEIGHBOR = "it shares no telling term with a dated article"


def reasons(corpus: Corpus, rows: Rows, day: Days) -> list[str | None]:
    """Why a method that needs a dated neighbour gave no day."""
    empty = np.diff(corpus.vectors.indptr)[rows] == 0
    otherwise = NO_NEIGHBOR if len(corpus.dated) else NO_DATED_ARTICLE
    return [
        None if found else NO_TERM if blank else otherwise
        for found, blank in zip((day != NO_DAY).tolist(), empty.tolist(), strict=True)
    ]


@dataclass(frozen=True)
class Nearest:
    """The date of the most similar dated article."""

    def estimate(self, corpus: Corpus, toolkit: Toolkit) -> Dating:
        rows = corpus.undated
        with toolkit.progress.stage("Searching for neighbours"):
            neighbors = toolkit.search(rows, corpus.dated, 1)
        nearest = neighbors.rows[:, 0]
        day = np.where(nearest == NO_ROW, NO_DAY, corpus.day[nearest])
        return Dating(rows, day, reasons(corpus, rows, day), neighbors=neighbors)
