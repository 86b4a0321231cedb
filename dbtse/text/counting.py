"""Counting the terms of a block of articles.

Texts are cut into pieces by Arrow, each distinct piece is analyzed once, and the counts are the
product of two sparse matrices: articles by pieces, and pieces by terms.
"""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy.sparse import csr_array, eye_array, hstack

from dbtse.contracts.analyzer import Analyzer
from dbtse.model.terms import TermCounts, term_id

_CUT = bytes(byte if byte > 127 or chr(byte).isalnum() else ord(" ") for byte in range(256)).lower()
_REMEMBERED_PIECES = 2**19


def count_terms(texts: Sequence[str], languages: Sequence[str], analyzer: Analyzer) -> TermCounts:
    occurrences = []
    piece_terms: list[Sequence[str]] = []
    spoken = np.array(languages, dtype=object)
    for language in sorted(set(languages)):
        rows = np.flatnonzero(spoken == language)
        own = [texts[row] for row in rows.tolist()]
        if analyzer.by_word(language):
            matrix, pieces = _cut(own)
            piece_terms += map(_remembering(type(analyzer), language), pieces)
        else:
            matrix = eye_array(len(own), dtype=np.float32, format="csr")
            piece_terms += (analyzer.terms(text, language) for text in own)
        occurrences.append(_spread(matrix, rows, len(texts)))
    by_piece, ids, terms = _term_matrix(piece_terms)
    by_article = occurrences[0] if len(occurrences) == 1 else hstack(occurrences, format="csr")
    # Going through columns sorts each row's indices in linear time.
    return TermCounts((by_article @ by_piece).tocsc().tocsr(), ids, terms)


def _cut(texts: list[str]) -> tuple[csr_array, list[str]]:
    """(texts, pieces) with an entry for each occurrence, and the pieces."""
    whole = pa.array(texts, pa.large_string())
    _, offsets, data = whole.buffers()
    spaced = pa.py_buffer(data.to_pybytes().translate(_CUT))
    split = pc.ascii_split_whitespace(pa.Array.from_buffers(whole.type, len(whole), [None, offsets, spaced]))
    encoded = split.values.dictionary_encode()
    matrix = _ones(_numbers(encoded.indices), _numbers(split.offsets), len(encoded.dictionary))
    return matrix, encoded.dictionary.to_pylist()


@cache
def _remembering(analyzer: type[Analyzer], language: str) -> Callable[[str], tuple[str, ...]]:
    terms = analyzer().terms
    return lru_cache(_REMEMBERED_PIECES)(lambda piece: tuple(terms(piece, language)))


def _spread(matrix: csr_array, rows: NDArray[np.integer], height: int) -> csr_array:
    """The matrix's rows at the given ascending positions of a taller one."""
    lengths = np.zeros(height + 1, np.int32)
    lengths[rows + 1] = np.diff(matrix.indptr)
    indptr = lengths.cumsum(dtype=np.int32)
    return csr_array((matrix.data, matrix.indices, indptr), shape=(height, matrix.shape[1]))


def _term_matrix(piece_terms: list[Sequence[str]]) -> tuple[csr_array, NDArray[np.int32], list[str]]:
    """(pieces, terms) with the terms in the order of their ids, those ids, and the terms."""
    encoded = pa.array(chain.from_iterable(piece_terms), pa.string()).dictionary_encode()
    terms = encoded.dictionary.to_pylist()
    hashed = np.fromiter(map(term_id, terms), np.int32, len(terms))
    ids, first, column = np.unique(hashed, return_index=True, return_inverse=True)
    indptr = np.fromiter(chain([0], map(len, piece_terms)), np.int32).cumsum(dtype=np.int32)
    matrix = _ones(column.astype(np.int32)[_numbers(encoded.indices)], indptr, len(ids))
    return matrix, ids, [terms[i] for i in first.tolist()]


def _numbers(array: pa.Array) -> NDArray[np.int32]:
    return np.frombuffer(array.buffers()[1], np.int32, len(array))


def _ones(indices: NDArray[np.int32], indptr: NDArray[np.int32], width: int) -> csr_array:
    return csr_array((np.ones(len(indices), np.float32), indices, indptr), shape=(len(indptr) - 1, width))
