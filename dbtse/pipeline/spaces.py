"""Keeping a vector space in step with the articles: which vectors to weight, and when."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from dbtse.contracts.analyzer import DEFAULT_ANALYZER
from dbtse.db import spaces
from dbtse.db.spaces import ArticleIds, Space
from dbtse.methods.ltc import idf, ltc
from dbtse.methods.sparse import heaviest, spans
from dbtse.model.terms import KEY_TERMS
from dbtse.model.vocabulary import Vocabulary
from dbtse.pipeline.archive import Archive
from dbtse.pipeline.term_counts import count_pending

TOLERATED_DRIFT = 0.1
"""Stored vectors keep their idf until this share of the archive has changed."""
READ_BLOCK = 4096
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
        new = count_pending(archive, space) if revision > space.revision else np.empty(0, np.int64)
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
