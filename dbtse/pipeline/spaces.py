"""Keeping a vector space in step with the articles: count the new ones, and weight them."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from dbtse.contracts.analyzer import DEFAULT_ANALYZER, Analyzer
from dbtse.db import spaces
from dbtse.db.binary import id_list
from dbtse.db.spaces import ArticleIds, Space
from dbtse.methods.ltc import document_frequency, idf, ltc
from dbtse.methods.sparse import heaviest, spans
from dbtse.model.terms import KEY_TERMS, MOST_TERMS, TermCounts
from dbtse.model.vocabulary import Vocabulary
from dbtse.pipeline.archive import Archive
from dbtse.plugins import registry

TOLERATED_DRIFT = 0.1
"""Stored vectors keep their idf until this share of the archive has changed."""
READ_BLOCK = 4096
_COUNT_BLOCK_BYTES = 8 << 20
_BYTES_PER_ARTICLE = 200
_POSTINGS_BLOCK = 16 * READ_BLOCK
_FEW_ARTICLES = 0.02


def current_space(
    archive: Archive, analyzer: str = DEFAULT_ANALYZER, drift: float = TOLERATED_DRIFT
) -> Space:
    """The analyzer's space, with every article in it and at most so much drift."""
    db = archive.db
    with archive.writing():
        before = space = spaces.space_of(db, analyzer)
        revision = db.value("articles.revision")
        new = _count(archive, space) if revision > space.revision else np.empty(0, np.int64)
        space = space._replace(
            articles=space.articles + len(new), drift=space.drift + len(new), revision=revision
        )
        if space.drift > drift * space.articles:
            db.execute("spaces.clear_vectors", space_id=space.space_id)
            _weigh(
                archive, space, np.array(db.columns("spaces.counted", space_id=space.space_id)[0], np.int64)
            )
            db.gather_statistics("articles.gather_statistics")
            space = space._replace(drift=0)
        elif len(new):
            _weigh(archive, space, new)
        if space != before:
            db.execute("spaces.record", **space._asdict())
    return space


def counts_of(archive: Archive, space: Space, articles: ArticleIds) -> tuple[Vocabulary, Iterator[csr_array]]:
    """A vocabulary that covers the articles, and their counts over it, READ_BLOCK rows at a time."""
    blocks = (
        spaces.read_counts(archive.db, space, articles[span]) for span in spans(len(articles), READ_BLOCK)
    )
    if 0 < len(articles) < _FEW_ARTICLES * space.articles:
        read = list(blocks)
        vocabulary = spaces.read_vocabulary(
            archive.db, space, np.unique(np.concatenate([b.indices for b in read]))
        )
        return vocabulary, map(vocabulary.compact, read)
    vocabulary = spaces.read_vocabulary(archive.db, space)
    return vocabulary, map(vocabulary.compact, blocks)


def _count(archive: Archive, space: Space) -> ArticleIds:
    """Store the counts of the articles that have none, and say which those were."""
    db = archive.db
    pending, sizes = (
        np.array(c, np.int64)
        for c in db.columns("spaces.uncounted", space_id=space.space_id, revision=space.revision)
    )
    if not len(pending):
        return pending
    analyzer = registry.create("analyzer", space.analyzer)
    starts = np.flatnonzero(np.diff((sizes + _BYTES_PER_ARTICLE).cumsum() // _COUNT_BLOCK_BYTES)) + 1
    blocks = (db.columns("spaces.texts", ids=id_list(part)) for part in np.split(pending, starts))
    tally = _Tally()
    with (
        archive.progress.stage("Counting terms", len(pending)) as advance,
        registry.blamed("analyzer", space.analyzer),
    ):
        for articles, counted in archive.workers.map(_count_block, blocks, analyzer):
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


def _weigh(archive: Archive, space: Space, articles: ArticleIds) -> None:
    vocabulary, counts = counts_of(archive, space, articles)
    weighed = archive.workers.map(_weigh_block, counts, idf(vocabulary.frequency, space.articles))
    with archive.progress.stage("Storing vectors", len(articles)) as advance:
        for segment in (articles[span] for span in spans(len(articles), _POSTINGS_BLOCK)):
            listed = []
            for span, (vectors, keys) in zip(spans(len(segment), READ_BLOCK), weighed, strict=False):
                spaces.write_vectors(archive.db, space, segment[span], vectors, keys, vocabulary.ids)
                listed.append(keys)
                advance(keys.shape[0])
            spaces.write_postings(archive.db, space, segment, vstack(listed, format="csr"), vocabulary.ids)
    next(weighed, None)


def _weigh_block(counts: csr_array, weights: NDArray[np.float32]) -> tuple[csr_array, csr_array]:
    vectors = ltc(counts, weights)
    return vectors, heaviest(vectors, KEY_TERMS)
