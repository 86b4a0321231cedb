"""The final answer for each article that has any evidence."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dbtse.methods.evidence import scoring
from dbtse.methods.evidence.calibration import corrected
from dbtse.methods.evidence.case import Case
from dbtse.methods.evidence.gaps import Gaps
from dbtse.methods.evidence.learning import Round
from dbtse.methods.evidence.scoring import Estimates
from dbtse.methods.sparse import row_products
from dbtse.model.corpus import NO_DAY, NO_ROW, Neighbors, Rows
from dbtse.model.dating import Curves
from dbtse.model.mentions import Kind

_SHOWN_BY_TERMS = 3
_DOUBT_IN_GAPS = 0.4
"""Off the log odds if all the undated lie in gaps, where no dated article can check the confidence."""


class Verdicts(NamedTuple):
    place: Rows
    """For each article, its position in `parts` laid end to end, or NO_ROW."""
    parts: list[Estimates]

    def of(self, rows: Rows) -> Estimates:
        """NO_DAY, NaN and an empty curve for an article with no evidence."""
        place = self.place[rows]
        blanks = (np.int32(NO_DAY),) * 3 + (np.float32("nan"),)
        day, earliest, latest, confidence = (
            np.concatenate([*(part[field] for part in self.parts), [blank]])[place]
            for field, blank in enumerate(blanks)
        )
        return Estimates(
            day, earliest, latest, confidence, Curves.joined([part.curves for part in self.parts])[place]
        )


def verdicts(case: Case, rows: Rows, learned: Round, gaps: Gaps) -> Verdicts:
    """An article whose best cell is a wide one is scored again, with its window moved there."""
    found = Verdicts(np.full(len(case.day), NO_ROW), [])
    rows = rows[_has_evidence(case, rows)]
    near = case.likely_day(rows)
    correction = learned.correction - np.float32(_DOUBT_IN_GAPS * gaps.share.sum())
    for _ in range(2):
        start, done = np.zeros(len(case.day), np.int64), sum(len(part.day) for part in found.parts)
        best = np.zeros(len(case.day), np.int64)
        start[rows] = case.windows.origin + case.windows.around(near) * (case.windows.shape.length // 2)
        for own, part in case.map(scoring.estimates, rows, learned.weights, gaps, near=near):
            found.place[own], best[own] = np.arange(done, done := done + len(own)), part.day
            found.parts.append(part._replace(confidence=corrected(part.confidence, correction)))
        rows = rows[(best[rows] < start[rows]) | (best[rows] >= start[rows] + case.windows.shape.length)]
        near = best[rows]
    return found


def _has_evidence(case: Case, rows: Rows) -> NDArray[np.bool_]:
    """A weekday alone, or an outlet alone, is none."""
    known = case.stated != NO_DAY
    known |= (case.corpus.not_before != NO_DAY) & (case.corpus.not_after != NO_DAY)
    if case.calendar.articles:
        known[case.mentions.row[case.mentions.kind >= Kind.DATE]] = True
        for name in case.graphs.keys() - {"peers"}:
            graph = case.graphs[name]
            known |= ((graph.rows != NO_ROW) & (case.day[graph.rows] != NO_DAY)).any(axis=1)
    return known[rows]


def shown_neighbors(case: Case, rows: Rows) -> Neighbors:
    """The few nearest by terms and the nearest by wording, of those whose dates were used."""
    lists = []
    for name, most in (("terms", _SHOWN_BY_TERMS), ("wording", 1)):
        if name in case.graphs:
            listed = case.graphs[name].rows[rows]
            listed = np.where(case.day[listed] == NO_DAY, NO_ROW, listed)
            lists.append(
                np.take_along_axis(listed, np.argsort(listed == NO_ROW, axis=1, kind="stable")[:, :most], 1)
            )
    listed = np.hstack(lists)
    listed[(listed[:, :-1] == listed[:, -1:]).any(axis=1), -1] = NO_ROW
    graph = case.graphs["terms"]
    similarity = np.einsum(
        "ijk,ik->ij", listed[:, :, None] == graph.rows[rows][:, None], graph.similarity[rows]
    )
    unknown = np.flatnonzero((similarity[:, -1] == 0) & (listed[:, -1] != NO_ROW))
    for part in np.array_split(unknown, len(unknown) // 16384 + 1):
        vectors = case.corpus.vectors
        similarity[part, -1] = row_products(vectors[rows[part]], vectors, listed[part, -1:])[:, 0]
    listed[similarity <= 0] = NO_ROW
    best = np.argsort(-similarity, axis=1, kind="stable")
    return Neighbors(np.take_along_axis(listed, best, 1), np.take_along_axis(similarity, best, 1))
