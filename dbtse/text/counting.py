"""Counting the terms of a block of articles.

Texts are cut into pieces by Arrow, each distinct piece is analyzed once, and the counts are the
product of two sparse matrices: articles by pieces, and pieces by terms.
"""

from collections.abc import Sequence
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy.sparse import csr_array, eye_array, hstack

from dbtse.contracts.analyzer import Analyzer
from dbtse.model.terms import TermCounts, term_id

_CUT = bytes(byte if byte > 127 or chr(byte).isalnum() else ord(" ") for byte in range(256)).lower()
_REMEMBERED = 2**20


class _TermIds(dict[str, bytes]):
    """Each term's id as four bytes, so that a list of ids is joined and read with no loop in Python."""

    def __init__(self) -> None:
        self.terms: dict[int, str] = {}

    def __missing__(self, term: str) -> bytes:
        number = term_id(term)
        self.terms[number] = term
        packed = self[term] = number.to_bytes(4, "little")
        return packed


class _Pieces(dict[str, bytes]):
    """The ids of the terms in each piece of text."""

    def __init__(self, analyzer: Analyzer, language: str, ids: _TermIds) -> None:
        self.terms, self.language, self.id_of = analyzer.terms, language, ids.__getitem__

    def analyze(self, text: str) -> bytes:
        return b"".join(map(self.id_of, self.terms(text, self.language)))

    def __missing__(self, piece: str) -> bytes:
        packed = self[piece] = self.analyze(piece)
        return packed


class _Memory:
    """What this process has analyzed so far. Threads can share it: no entry ever changes."""

    def __init__(self) -> None:
        self.ids = _TermIds()
        self.pieces: dict[tuple[type, str], _Pieces] = {}

    def __len__(self) -> int:
        return len(self.ids) + sum(map(len, list(self.pieces.values())))


_memory = _Memory()


def count_terms(texts: Sequence[bytes], languages: Sequence[str], analyzer: Analyzer) -> TermCounts:
    """The texts are in UTF-8."""
    global _memory
    memory = _memory = _memory if len(_memory) < _REMEMBERED else _Memory()
    occurrences = []
    piece_ids: list[bytes] = []
    spoken = np.array(languages, dtype=object)
    for language in sorted(set(languages)):
        rows = np.flatnonzero(spoken == language)
        own = [texts[row] for row in rows.tolist()]
        known = memory.pieces.setdefault((type(analyzer), language), _Pieces(analyzer, language, memory.ids))
        if analyzer.by_word(language):
            matrix, pieces = _cut(own)
            piece_ids += map(known.__getitem__, pieces)
        else:
            matrix = eye_array(len(own), dtype=np.float32, format="csr")
            piece_ids += (known.analyze(text.decode()) for text in own)
        occurrences.append(_spread(matrix, rows, len(texts)))
    ids, columns = np.unique(np.frombuffer(b"".join(piece_ids), "<i4"), return_inverse=True)
    by_piece = _ones(columns.astype(np.int32), _offsets(piece_ids) // 4, len(ids))
    by_article = occurrences[0] if len(occurrences) == 1 else hstack(occurrences, format="csr")
    # Going through columns sorts each row's indices in linear time.
    counts = (by_article @ by_piece).tocsc().tocsr()
    return TermCounts(counts, ids, list(map(memory.ids.terms.__getitem__, ids.tolist())))


def _cut(texts: list[bytes]) -> tuple[csr_array, list[str]]:
    """(texts, pieces) with an entry for each occurrence, and the pieces."""
    spaced = np.frombuffer(bytearray().join(texts).translate(_CUT), np.uint8)
    # U+2010 to U+2027, the typographic dashes and quotes, would make many more distinct pieces.
    marks = np.flatnonzero(spaced == 0xE2)
    marks = marks[(spaced[marks + 1] == 0x80) & (spaced[marks + 2] >= 0x90) & (spaced[marks + 2] <= 0xA7)]
    spaced[marks[:, None] + np.arange(3)] = ord(" ")
    buffers = [None, pa.py_buffer(_offsets(texts)), pa.py_buffer(spaced)]
    split = pc.ascii_split_whitespace(pa.Array.from_buffers(pa.string(), len(texts), buffers))
    encoded = split.values.dictionary_encode()
    matrix = _ones(_numbers(encoded.indices), _numbers(split.offsets), len(encoded.dictionary))
    return matrix, encoded.dictionary.to_pylist()


def _spread(matrix: csr_array, rows: NDArray[np.integer], height: int) -> csr_array:
    """The matrix's rows at the given ascending positions of a taller one."""
    lengths = np.zeros(height + 1, np.int32)
    lengths[rows + 1] = np.diff(matrix.indptr)
    indptr = lengths.cumsum(dtype=np.int32)
    return csr_array((matrix.data, matrix.indices, indptr), shape=(height, matrix.shape[1]))


def _offsets(parts: list[bytes]) -> NDArray[np.int32]:
    return np.fromiter(chain([0], map(len, parts)), np.int32, len(parts) + 1).cumsum(dtype=np.int32)


def _numbers(array: pa.Array) -> NDArray[np.int32]:
    return np.frombuffer(array.buffers()[1], np.int32, len(array))


def _ones(indices: NDArray[np.int32], indptr: NDArray[np.int32], width: int) -> csr_array:
    return csr_array((np.ones(len(indices), np.float32), indices, indptr), shape=(len(indptr) - 1, width))
