"""The method of Tanimura, Tanaka-Ishii and Nakagawa: a maximum-weight matching of two outlets' articles."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from dbtse.contracts.matcher import check_days
from dbtse.contracts.toolkit import Toolkit
from dbtse.errors import InputError
from dbtse.methods.assignment import above, assign, cosines, merge_targets, tf_idf
from dbtse.methods.comparison import COPY
from dbtse.methods.copies import verbatim
from dbtse.methods.pairing import (
    both_ways,
    components,
    each_pair_once,
    representatives,
    with_cosines,
    with_room,
)
from dbtse.methods.sparse import unit_rows
from dbtse.methods.windows import day_blocks, in_order_of_day
from dbtse.model.corpus import NO_DAY, NO_ROW, Corpus, Days, Rows
from dbtse.model.stories import Matching, Pairs, all_pairs

BLOCK = 2000
UNDATED_PARTNERS = 50


@dataclass(frozen=True)
class Hungarian:
    """Tanimura et al.: maximum-weight matching per outlet pair, a threshold, and a merge of leftovers."""

    days: int = 0
    threshold: float = 0.5
    weighting: str = "tfidf"
    merge_threshold: float | None = None
    """By default the same as `threshold`. The paper merges every leftover, which is 0."""

    def __post_init__(self) -> None:
        check_days(self.days)
        if self.weighting not in ("tf", "tfidf"):
            raise InputError(f"weighting takes tf or tfidf, not {self.weighting!r}")
        for name, value in (("threshold", self.threshold), ("merge-threshold", self.merge_threshold or 0)):
            if not 0 <= value <= 1:
                raise InputError(f"{name} must be between 0 and 1, not {value}")

    def match(self, corpus: Corpus, rows: Rows, toolkit: Toolkit, model: Mapping[str, float]) -> Matching:
        vectors = self.vectors(corpus)
        matches = above(self.assigned(corpus, vectors, rows, toolkit), self.threshold)
        by_content = _undated_edges(corpus, vectors, rows, toolkit)
        upward = by_content.where(corpus.outlet[by_content.left] < corpus.outlet[by_content.right])
        late = assign(with_room(upward, matches, corpus.outlet), corpus.outlet)
        matches = all_pairs([matches, above(late, self.threshold)])

        matched = np.zeros(len(corpus), bool)
        matched[matches.left] = matched[matches.right] = True
        blocks = day_blocks(rows, corpus.day, self.days, BLOCK)
        sides = ((asked[~matched[asked]], near[matched[near]]) for asked, near in blocks)
        edges = [*toolkit.workers.map(_merge_block, sides, vectors, corpus.day, self.days)]
        edges.append(by_content.where(~matched[by_content.left] & matched[by_content.right]))
        least = self.threshold if self.merge_threshold is None else self.merge_threshold
        merges = above(merge_targets(all_pairs(edges)), least)

        links = all_pairs([matches, merges])
        group = components(len(corpus), links.left, links.right)
        chosen = representatives(group, matches, corpus)
        return Matching(chosen, matches, merges, verbatim(above(links, COPY), corpus))

    def vectors(self, corpus: Corpus) -> csr_array:
        return unit_rows(corpus.counts) if self.weighting == "tf" else tf_idf(corpus.counts, corpus.vectors)

    def assigned(self, corpus: Corpus, vectors: csr_array, rows: Rows, toolkit: Toolkit) -> Pairs:
        """The matching of the dated rows, before any threshold."""
        dated, parts = in_order_of_day(rows[corpus.day[rows] != NO_DAY], corpus.day), []
        blocks = list(self._blocks(dated, corpus.day, corpus.outlet))
        with toolkit.progress.stage("Matching outlets", len(blocks)) as advance:
            for part in toolkit.workers.map(
                _assign_block, blocks, vectors, corpus.day, corpus.outlet, self.days
            ):
                parts.append(part)
                advance(1)
        return all_pairs(parts)

    def _blocks(self, rows: Rows, day: Days, outlet: NDArray[np.integer]) -> Iterator[tuple[Rows, Rows]]:
        """No pair spans a long enough silence, and no two pairs of outlets bear on each other."""
        silences = np.flatnonzero(np.diff(day[rows]) > self.days) + 1
        for period in np.split(rows, silences[np.unique(silences // BLOCK, return_index=True)[1]]):
            batch = (np.bincount(outlet[period]).cumsum() // BLOCK)[outlet[period]]
            for number in np.unique(batch):
                yield period[batch == number], period[batch >= number]


def _assign_block(
    block: tuple[Rows, Rows], vectors: csr_array, day: Days, outlet: NDArray[np.integer], days: int
) -> Pairs:
    edges = cosines(vectors, *block, day, days)
    return assign(edges.where(outlet[edges.left] < outlet[edges.right]), outlet)


def _merge_block(block: tuple[Rows, Rows], vectors: csr_array, day: Days, days: int) -> Pairs:
    return merge_targets(cosines(vectors, *block, day, days))


def _undated_edges(corpus: Corpus, vectors: csr_array, rows: Rows, toolkit: Toolkit) -> Pairs:
    """Each undated row with its nearest of any day, both ways round."""
    undated = rows[corpus.day[rows] == NO_DAY]
    nearest = toolkit.search(undated, rows, UNDATED_PARTNERS)
    real = nearest.rows != NO_ROW
    edges = Pairs(undated[np.nonzero(real)[0]], nearest.rows[real], nearest.similarity[real])
    edges = edges.where(each_pair_once(edges))
    return both_ways(with_cosines(vectors, edges.left, edges.right))
