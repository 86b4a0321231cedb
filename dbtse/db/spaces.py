"""Reading and writing a vector space's terms, counts, vectors and postings.

Term ids count from 0 in Python and in a sparsevec's binary form, and from 1 in SQL.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from dbtse.db import binary
from dbtse.db.connection import Database
from dbtse.model.vocabulary import Vocabulary

ArticleIds = NDArray[np.int64]


class Space(NamedTuple):
    space_id: int
    analyzer: str
    articles: int
    drift: int
    revision: int


def space_of(db: Database, analyzer: str) -> Space:
    return Space(*(db.row("spaces.get", analyzer=analyzer) or db.row("spaces.create", analyzer=analyzer)))


def read_vocabulary(db: Database, space: Space, ids: NDArray[np.int32] | None = None) -> Vocabulary:
    """The whole of it, or those of these distinct terms that it has."""
    if ids is None:
        found, frequency, terms = db.columns("spaces.vocabulary", space_id=space.space_id)
    else:
        wanted = binary.id_list(ids + 1)
        found, frequency, terms = db.columns("spaces.some_terms", space_id=space.space_id, ids=wanted)
    return Vocabulary(np.array(found, np.int32) - 1, np.array(frequency, np.int64), terms)


def add_terms(db: Database, space: Space, more: Vocabulary) -> None:
    ids, new = more.ids + 1, np.arange(len(more.ids))
    if space.articles:
        lists = {"ids": binary.id_list(ids), "articles": binary.id_list(more.frequency)}
        (known,) = db.columns("spaces.add_to_terms", space_id=space.space_id, **lists)
        new = np.flatnonzero(~np.isin(ids, known, assume_unique=True))
    binary.copy(
        db,
        "spaces.copy_terms",
        binary.constant(space.space_id),
        binary.numbers(ids[new], "integer"),
        binary.numbers(more.frequency[new], "integer"),
        binary.texts(more.terms[column] for column in new.tolist()),
    )


def read_counts(db: Database, space: Space, articles: ArticleIds) -> csr_array:
    """One row for each article, with term ids for columns."""
    (encoded,) = db.columns("spaces.counts", space_id=space.space_id, ids=binary.id_list(articles))
    return binary.read_sparsevecs(encoded)


def write_counts(
    db: Database, space: Space, articles: ArticleIds, counts: csr_array, ids: NDArray[np.int32]
) -> None:
    keys = binary.numbers(articles, "bigint"), binary.constant(space.space_id)
    binary.copy(db, "spaces.copy_counts", *keys, binary.sparsevecs(counts, ids))


def write_vectors(
    db: Database,
    space: Space,
    articles: ArticleIds,
    vectors: csr_array,
    keys: csr_array,
    ids: NDArray[np.int32],
) -> None:
    binary.copy(
        db,
        "spaces.copy_vectors",
        binary.numbers(articles, "bigint"),
        binary.constant(space.space_id),
        binary.sparsevecs(vectors, ids),
        binary.arrays(ids[keys.indices] + 1, keys.indptr, "integer"),
        binary.arrays(keys.data, keys.indptr, "real"),
    )


def write_postings(
    db: Database, space: Space, articles: ArticleIds, keys: csr_array, ids: NDArray[np.int32]
) -> None:
    by_term = keys.T.tocsr()
    used = np.flatnonzero(np.diff(by_term.indptr))
    indptr = np.append(by_term.indptr[used], by_term.nnz)
    binary.copy(
        db,
        "spaces.copy_postings",
        binary.constant(space.space_id),
        binary.numbers(ids[used] + 1, "integer"),
        binary.arrays(articles[by_term.indices], indptr, "bigint"),
        binary.arrays(np.sqrt(by_term.data), indptr, "real"),
    )
