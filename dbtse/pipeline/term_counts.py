"""Counting the terms of the articles that a vector space does not hold yet."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from dbtse.contracts.analyzer import Analyzer
from dbtse.contracts.toolkit import allowed_cores
from dbtse.db import spaces
from dbtse.db.binary import id_list
from dbtse.db.spaces import ArticleIds, Space
from dbtse.methods.ltc import document_frequency
from dbtse.methods.sparse import heaviest
from dbtse.model.terms import MOST_TERMS, TermCounts
from dbtse.model.vocabulary import Vocabulary
from dbtse.pipeline.archive import Archive
from dbtse.pipeline.workers import Processes
from dbtse.plugins import registry

_BLOCK_BYTES = 12 << 20
_BYTES_PER_ARTICLE = 200
_WORTH_PROCESSES_BYTES = 6 << 20
"""So much text for an analyzer that reads whole texts repays starting a process on each core."""


def count_pending(archive: Archive, space: Space) -> ArticleIds:
    """Store the counts of the articles that have none, and say which those were."""
    db = archive.db
    keys, lengths, languages = db.columns(
        "spaces.uncounted", space_id=space.space_id, revision=space.revision
    )
    pending, sizes = np.array(keys, np.int64), np.array(lengths, np.int64) + _BYTES_PER_ARTICLE
    if not len(pending):
        return pending
    analyzer = registry.create("analyzer", space.analyzer)
    workers, block_bytes, tally = archive.workers, _BLOCK_BYTES, _Tally()
    with (
        archive.progress.stage("Counting terms", len(pending)) as advance,
        registry.blamed("analyzer", space.analyzer),
    ):
        whole = {language for language in set(languages) if not analyzer.by_word(language)}
        if sizes[[language in whole for language in languages]].sum() > _WORTH_PROCESSES_BYTES:
            block_bytes //= 8
            workers = workers if archive.scheduler or allowed_cores() == 1 else Processes()
        starts = np.flatnonzero(np.diff(sizes.cumsum() // block_bytes)) + 1
        blocks = (db.columns("spaces.texts", ids=id_list(part)) for part in np.split(pending, starts))
        for articles, counted in workers.map(_count_block, blocks, analyzer):
            spaces.write_counts(db, space, articles, counted.counts, counted.ids)
            tally.add(counted)
            advance(len(articles))
        spaces.add_terms(db, space, tally.vocabulary())
    return pending


def _count_block(block: Sequence[Sequence], analyzer: Analyzer) -> tuple[ArticleIds, TermCounts]:
    from dbtse.text.counting import count_terms

    articles, texts, languages = block
    counted = count_terms(texts, languages, analyzer)
    if np.diff(counted.counts.indptr).max() > MOST_TERMS:
        counted = counted._replace(counts=heaviest(counted.counts, MOST_TERMS))
    return np.array(articles, np.int64), counted


class _Tally:
    """The terms of many blocks, with the number of articles that hold each."""

    def __init__(self) -> None:
        self.ids: NDArray[np.int32] = np.empty(0, np.int32)
        self.frequency: NDArray[np.int64] = np.empty(0, np.int64)
        self.terms: dict[int, str] = {}

    def add(self, counted: TermCounts) -> None:
        places = np.searchsorted(self.ids, counted.ids)
        new = np.flatnonzero(np.append(self.ids, -1)[places] != counted.ids)
        self.terms.update(
            zip(counted.ids[new].tolist(), map(counted.terms.__getitem__, new.tolist()), strict=True)
        )
        self.ids = np.insert(self.ids, places[new], counted.ids[new])
        self.frequency = np.insert(self.frequency, places[new], 0)
        self.frequency[np.searchsorted(self.ids, counted.ids)] += document_frequency(counted.counts)

    def vocabulary(self) -> Vocabulary:
        held = self.frequency > 0
        return Vocabulary(
            self.ids[held], self.frequency[held], [self.terms[i] for i in self.ids[held].tolist()]
        )
