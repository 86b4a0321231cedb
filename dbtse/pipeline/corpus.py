"""Loading the archive as the corpus and the toolkit that a plugin is handed."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

from dbtse.contracts.analyzer import DEFAULT_ANALYZER
from dbtse.contracts.toolkit import NeighborSearch, Toolkit
from dbtse.db.binary import id_list
from dbtse.db.search import SqlSearch
from dbtse.db.spaces import ArticleIds, Space
from dbtse.errors import InputError
from dbtse.methods.ltc import idf, ltc
from dbtse.methods.search import MemorySearch
from dbtse.methods.sparse import with_data
from dbtse.model.corpus import NO_TOPIC, Corpus, Rows, Text
from dbtse.model.vocabulary import Vocabulary
from dbtse.pipeline.archive import Archive
from dbtse.pipeline.spaces import counts_of, current_space

SQL_QUERIES = 3000
"""Unless told otherwise, a run with no more queries than this searches in SQL."""


@dataclass(frozen=True)
class Loaded:
    corpus: Corpus
    article_ids: ArticleIds
    """The key of each row of the corpus."""
    space: Space


def load_corpus(archive: Archive, analyzer: str = DEFAULT_ANALYZER, only: ArrayLike | None = None) -> Loaded:
    """Every article, or only those with these keys. Call it inside `archive.writing()`."""
    db = archive.db
    space = current_space(archive, analyzer)
    if not space.articles:
        raise InputError("the archive has no articles. Load some with `dbtse ingest FILE`")
    keys, day, instant, not_before, not_after, sources, labels, spoken = db.columns(
        "articles.facts", ids=None if only is None else id_list(only)
    )
    article_ids = np.array(keys, np.int64)
    vocabulary, counts, vectors = _matrices(archive, space, article_ids)

    def read(rows: Rows, chars: int | None) -> list[Text]:
        return list(map(Text, *db.columns("articles.texts", ids=id_list(article_ids[rows]), chars=chars)))

    corpus = Corpus(
        np.array(day, np.int32),
        np.array(instant, np.float64),
        np.array(not_before, np.int32),
        np.array(not_after, np.int32),
        *_coded(sources),
        *_coded(labels),
        *_coded(spoken),
        counts,
        vectors,
        vocabulary.terms,
        read,
    )
    return Loaded(corpus, article_ids, space)


def _coded(values: Sequence[str | None]) -> tuple[NDArray[np.int32], list[str]]:
    names = sorted(value for value in set(values) if value is not None)
    codes: dict[str | None, int] = {None: NO_TOPIC, **{name: code for code, name in enumerate(names)}}
    return np.fromiter(map(codes.__getitem__, values), np.int32, len(values)), names


def _matrices(
    archive: Archive, space: Space, articles: ArticleIds
) -> tuple[Vocabulary, csr_array, csr_array]:
    """Filled in place: the df of the terms bounds the size, and pages never written cost nothing."""
    vocabulary, blocks = counts_of(archive, space, articles)
    weights, room = idf(vocabulary.frequency, space.articles), int(vocabulary.frequency.sum())
    indices, raw, weighted = np.empty(room, np.int32), np.empty(room, np.float32), np.empty(room, np.float32)
    lengths, end = [np.zeros(1, np.int32)], 0
    with archive.progress.stage("Reading vectors", len(articles)) as advance:
        for block in blocks:
            part = slice(end, end := end + block.nnz)
            indices[part], raw[part], weighted[part] = block.indices, block.data, ltc(block, weights).data
            lengths.append(np.diff(block.indptr))
            advance(block.shape[0])
    indptr = np.concatenate(lengths).cumsum(dtype=np.int32)
    counts = csr_array((raw[:end], indices[:end], indptr), shape=(len(articles), len(weights)))
    return vocabulary, counts, with_data(counts, weighted[:end])


def choose_knn(knn: str | None, queries: int, preferred: str | None = None) -> str:
    """What the user asked for, else what the method prefers, else by the size of the run."""
    if knn not in (None, "sql", "memory"):
        raise InputError(f"--knn takes sql or memory, not {knn!r}")
    return knn or preferred or ("sql" if queries <= SQL_QUERIES else "memory")


def toolkit_for(archive: Archive, loaded: Loaded, knn: str, seed: int) -> Toolkit:
    """Both searches use today's idf, so that it does not matter how the archive was loaded."""
    search: NeighborSearch = MemorySearch(loaded.corpus.vectors, archive.workers)
    if knn == "sql":
        space = current_space(archive, loaded.space.analyzer, drift=0)
        search = SqlSearch(archive.db, space, loaded.article_ids)
    return Toolkit(search, archive.workers, archive.progress, seed)
