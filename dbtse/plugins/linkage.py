"""The default matcher: score pairs of nearby days, cut where chance ends, and group by average linkage."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dbtse.contracts.matcher import SAMPLE, check_days
from dbtse.contracts.toolkit import Toolkit
from dbtse.methods.comparison import OPENING_CHARACTERS, PARTNERS, Block, Floats, Traits, compare, views
from dbtse.methods.copies import verbatim
from dbtse.methods.linkage import average_linkage
from dbtse.methods.pairing import (
    across_outlets,
    each_pair_once,
    representatives,
    star_pairs,
    within_groups,
)
from dbtse.methods.strength import belief, decoy_cut, rivalry, strength, undated_doubt
from dbtse.methods.windows import day_blocks, neighborly_blocks
from dbtse.model.corpus import NO_DAY, NO_ROW, Corpus, Rows
from dbtse.model.stories import Matching, Pairs, all_pairs

BLOCK = 4000
UNDATED_PARTNERS = 16
UNDATED_COSINE = 0.15
# Groups join while this share of the pairs between them is believed.
AGREEMENT = 0.3
DOUBTFUL = 0.01
LINKS = PARTNERS // 4


@dataclass(frozen=True)
class Linkage:
    """Stories across any number of outlets, by average linkage at a cut chosen from the data."""

    days: int = 1

    def __post_init__(self) -> None:
        check_days(self.days)

    def match(self, corpus: Corpus, rows: Rows, toolkit: Toolkit, model: Mapping[str, float]) -> Matching:
        doubt = model.get("undated_doubt", undated_doubt(len(corpus)))
        links, copied, decoys, exposure = self._links(corpus, rows, toolkit, doubt)
        with toolkit.progress.stage("Grouping stories"):
            real, crowding = across_outlets(links, corpus.outlet), rivalry(corpus.day[rows], self.days)
            cut = model.get("cut") or decoy_cut(real, decoys, exposure, crowding)
            weight = belief(links.similarity, cut)
            copies = links.where(copied & (weight > 0.5))
            links, weight = links.where(weight > DOUBTFUL), weight[weight > DOUBTFUL]
            beliefs = links._replace(similarity=weight)
            group = average_linkage(
                beliefs, corpus.day, cut=AGREEMENT, longest=2 * self.days, most_links=LINKS
            )
            chosen = representatives(group, links, corpus)
            matches = star_pairs(chosen, links, corpus, self.days)
            copies = verbatim(within_groups(copies, group), corpus)
        return Matching(chosen, matches, copies=copies, model={"cut": cut, "undated_doubt": doubt})

    def _links(
        self, corpus: Corpus, rows: Rows, toolkit: Toolkit, doubt: float
    ) -> tuple[Pairs, NDArray[np.bool_], Pairs, Floats]:
        """Each likely pair once with its strength, which may be copies, the decoys, and their weights."""
        sampled = np.arange(min(SAMPLE, len(corpus)))
        sample = views(_block(corpus, sampled, sampled))
        table = np.zeros((len(Traits._fields), len(corpus)), np.float32)
        found, copied, decoys = [], [], []
        with toolkit.progress.stage("Comparing articles", len(rows)) as advance:
            for part in toolkit.workers.map(compare, self._blocks(corpus, rows, toolkit), sample, self.days):
                table[:, part.rows] = part.traits
                found.append(part.pairs)
                copied.append(part.copied)
                decoys.append(across_outlets(part.decoys, corpus.outlet))
                advance(len(part.rows))
        traits = Traits(*table)
        links = all_pairs(strength(pairs, traits, corpus, self.days, doubt) for pairs in found)
        found.clear()
        # Decoys stand for pairs of one day.
        chance = strength(all_pairs(decoys), traits, corpus, 0, doubt)
        once = each_pair_once(links)
        return links.where(once), np.concatenate(copied)[once], chance, traits.exposure

    def _blocks(self, corpus: Corpus, rows: Rows, toolkit: Toolkit) -> Iterator[Block]:
        for asked, within_reach in day_blocks(rows, corpus.day, self.days, BLOCK):
            yield _block(corpus, within_reach, asked)
        undated = rows[corpus.day[rows] == NO_DAY]
        nearest = toolkit.search(undated, rows, UNDATED_PARTNERS)
        least = np.maximum(UNDATED_COSINE, nearest.similarity[:, :1] / 2)
        proposed = np.where(nearest.similarity > least, nearest.rows, NO_ROW)
        for part in neighborly_blocks(undated, proposed, len(corpus), BLOCK // 2):
            among = np.setdiff1d(np.union1d(undated[part], proposed[part]), [NO_ROW])
            yield _block(corpus, among, undated[part], proposed[part])


def _block(corpus: Corpus, rows: Rows, asked: Rows, proposed: Rows | None = None) -> Block:
    texts = corpus.read(rows, OPENING_CHARACTERS)
    return Block(rows, corpus.day[rows], corpus.outlet[rows], corpus.counts[rows], texts, asked, proposed)
