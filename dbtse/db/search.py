"""k nearest neighbours in Postgres: exact while that is cheap, and from postings beyond."""

from dataclasses import dataclass

import numpy as np

from dbtse.db.binary import id_list
from dbtse.db.connection import Database
from dbtse.db.spaces import ArticleIds, Space
from dbtse.model.corpus import Neighbors, Rows

EXACT_CANDIDATES = 400
EXACT_PAIRS = 500_000
"""A search is exact if it has no more candidates, or no more pairs, than these."""
_MOST_OF_THE_SPACE = 0.8
_BATCH = 2000


@dataclass(frozen=True)
class SqlSearch:
    """A `NeighborSearch`. Its rows are positions in `article_ids`. Use it inside a writing transaction."""

    db: Database
    space: Space
    article_ids: ArticleIds

    def __call__(self, queries: Rows, candidates: Rows, k: int) -> Neighbors:
        found = Neighbors.none(len(queries), k)
        if not len(queries) or not len(candidates):
            return found
        space_id = self.space.space_id
        exact = len(candidates) <= EXACT_CANDIDATES or len(queries) * len(candidates) <= EXACT_PAIRS
        listed = not exact and len(candidates) < _MOST_OF_THE_SPACE * self.space.articles
        candidates = candidates[np.argsort(self.article_ids[candidates])]
        candidate_ids = self.article_ids[candidates]
        among = id_list(candidate_ids)
        scope = {"space_id": space_id, "index_id": -space_id if listed else space_id}
        if listed:
            self.db.execute("search.list_candidates", **scope, candidates=among)
        for start in range(0, len(queries), _BATCH):
            batch = self.article_ids[queries[start : start + _BATCH]]
            asked, answers, similarity = self.db.columns(
                "search.exact" if exact else "search.pruned",
                **scope,
                queries=id_list(batch),
                candidates=None if listed else among,
                k=k,
            )
            place = start + _positions(batch, asked)
            rows = candidates[np.searchsorted(candidate_ids, np.array(answers, np.int64))]
            _fill(found, place, rows, np.array(similarity, np.float32))
        if listed:
            self.db.execute("search.unlist_candidates", **scope)
        return found


def _positions(ids: ArticleIds, wanted: tuple[int, ...]) -> Rows:
    order = np.argsort(ids)
    return order[np.searchsorted(ids[order], np.array(wanted, np.int64))]


def _fill(found: Neighbors, place: Rows, rows: Rows, similarity: np.ndarray) -> None:
    """Of equally near candidates, the earlier row comes first."""
    order = np.lexsort((rows, -similarity, place))
    place, rows, similarity = place[order], rows[order], similarity[order]
    rank = np.arange(len(place)) - np.searchsorted(place, place)
    kept = rank < found.rows.shape[1]
    found.rows[place[kept], rank[kept]] = rows[kept]
    found.similarity[place[kept], rank[kept]] = similarity[kept]
