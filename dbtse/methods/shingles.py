"""Character n-grams of an article's opening, which see shared phrasing and names in any script."""

import unicodedata
from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

BITS = 20
# Lengths in characters. From FIRST_WIDE on, one character carries a syllable or a word.
NARROW = (3, 7)
WIDE = (2, 3)
FIRST_WIDE = 0x2E80
SPACE = ord(" ")
MIXER = np.uint32(0x9E3779B1)


@cache
def _folded(code: int) -> int:
    """The character's plain lower-case form, or a space if it is no part of a word."""
    plain = unicodedata.normalize("NFKC", chr(code)).lower()[0]
    return ord(plain) & 0xFFFF if unicodedata.category(plain)[0] in "LMN" else SPACE


def _fold(codes: NDArray[np.uint16]) -> NDArray[np.uint16]:
    table = np.zeros(1 << 16, np.uint16)
    table[codes] = 1
    present = np.flatnonzero(table)
    table[present] = list(map(_folded, present.tolist()))
    return table[codes]


def shingles(texts: Sequence[str], narrow: Sequence[int] = NARROW, wide: Sequence[int] = WIDE) -> csr_array:
    """(texts, 2**BITS) ones, for the hashed n-grams of each text.

    An n-gram starts at the start of a word, or at any wide character.
    """
    encoded = [f" {text}".encode("utf-16-le") for text in texts]
    codes = _fold(np.frombuffer(b"".join(encoded), "<u2"))
    row = np.repeat(np.arange(len(texts), dtype=np.int32), [len(text) // 2 for text in encoded])
    kept = np.ones(len(codes), bool)
    kept[1:] = (codes[1:] != SPACE) | (codes[:-1] != SPACE)
    codes, row = np.pad(codes[kept], (0, max(narrow)), constant_values=SPACE), row[kept]
    row = np.pad(row, (0, max(narrow)), constant_values=-1)

    starts = 1 + np.flatnonzero((codes[1:] != SPACE) & ((codes[:-1] == SPACE) | (codes[1:] >= FIRST_WIDE)))
    own, is_wide = row[starts], codes[starts] >= FIRST_WIDE
    hashed, found = np.zeros(len(starts), np.uint32), []
    for length in range(1, max(narrow) + 1):
        at = starts + (length - 1)
        hashed = (hashed + np.where(row[at] == own, codes[at], np.uint16(SPACE))) * MIXER
        ends = np.flatnonzero(np.where(is_wide, length in wide, length in narrow))
        found.append(own[ends].astype(np.int64) << BITS | hashed[ends] >> np.uint32(32 - BITS))

    cells = np.sort(np.concatenate(found))
    cells = cells[np.diff(cells, prepend=-1) > 0]
    indptr = np.searchsorted(cells, np.arange(len(texts) + 1) << BITS).astype(np.int32)
    columns = (cells & 2**BITS - 1).astype(np.int32)
    return csr_array((np.ones(len(cells), np.float32), columns, indptr), shape=(len(texts), 2**BITS))
