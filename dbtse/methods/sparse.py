"""Row-wise operations that SciPy's sparse arrays lack."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, csr_matrix
from sparse_dot_topn import sp_matmul_topn

from dbtse.contracts.toolkit import allowed_cores
from dbtse.model.corpus import NO_ROW, Rows

_PAIRS_AT_ONCE = 8192
_ROWS_AT_ONCE = 96


def spans(length: int, size: int) -> Iterator[slice]:
    return (slice(start, min(start + size, length)) for start in range(0, length, size))


def with_data(matrix: csr_array, data: NDArray[np.floating]) -> csr_array:
    """New values in the same places. The two matrices share their index arrays."""
    return csr_array((data, matrix.indices, matrix.indptr), shape=matrix.shape)


def each_entry(matrix: csr_array, per_row: NDArray[Any]) -> NDArray[Any]:
    """A value for each row, repeated for each of the row's stored entries."""
    return np.repeat(per_row, np.diff(matrix.indptr))


def unit_rows(matrix: csr_array) -> csr_array:
    """Rows scaled to length 1. An empty row stays empty."""
    lengths = np.sqrt(with_data(matrix, np.square(matrix.data)) @ np.ones(matrix.shape[1], matrix.dtype))
    lengths[lengths == 0] = 1
    return with_data(matrix, matrix.data / each_entry(matrix, lengths))


def heaviest(matrix: csr_array, most: int) -> csr_array:
    """Each row's `most` largest positive entries. Of equal ones, the earlier columns stay."""
    lengths = np.diff(matrix.indptr)
    keep = matrix.data > 0
    long = np.flatnonzero(lengths > most)
    # Rows of like length are padded into one rectangle, where NumPy can partition them all at once.
    widths = 2 ** np.ceil(np.log2(lengths[long])).astype(int)
    for width in np.unique(widths).tolist():
        alike = long[widths == width]
        for span in spans(len(alike), max(1, 2**20 // width)):
            rows = alike[span]
            inside = np.arange(width) < lengths[rows, None]
            places = (matrix.indptr[rows, None] + np.arange(width, dtype=matrix.indptr.dtype))[inside]
            values = np.zeros(inside.shape, matrix.dtype)
            values[inside] = matrix.data[places]
            keep[places] &= _largest(values, most)[inside]
    kept = np.flatnonzero(keep)
    indptr = np.searchsorted(kept, matrix.indptr).astype(matrix.indptr.dtype)
    return csr_array((matrix.data[kept], matrix.indices[kept], indptr), shape=matrix.shape)


def _largest(values: NDArray[np.floating], most: int) -> NDArray[np.bool_]:
    cut = np.partition(values, -most, axis=1)[:, [-most]]
    chosen = values >= cut
    tied = np.flatnonzero(chosen.sum(axis=1) > most)
    above, equal = values[tied] > cut[tied], values[tied] == cut[tied]
    room = most - above.sum(axis=1, keepdims=True)
    chosen[tied] = above | (equal & (equal.cumsum(axis=1, dtype=np.int32) <= room))
    return chosen


def padded(matrix: csr_array, width: int) -> tuple[Rows, NDArray[np.float32]]:
    """The columns and values of rows of at most `width` entries, padded with NO_ROW and 0."""
    inside = np.arange(width) < np.diff(matrix.indptr)[:, None]
    columns, values = np.full(inside.shape, NO_ROW, np.int32), np.zeros(inside.shape, np.float32)
    columns[inside], values[inside] = matrix.indices[: matrix.nnz], matrix.data[: matrix.nnz]
    return columns, values


def top_products(left: csr_array, right: csr_array, most: int) -> tuple[Rows, NDArray[np.float32]]:
    """The largest positive entries in each row of `left @ right`, padded, in no order."""
    # The library holds the interpreter lock, so only its own threads can spread the work.
    product = sp_matmul_topn(
        csr_matrix(left), csr_matrix(right), most, threshold=0, n_threads=allowed_cores()
    )
    return padded(product, most)


def row_products(left: csr_array, right: csr_array, partners: Rows) -> NDArray[np.float32]:
    """`left[i] · right[partners[i, j]]` in the shape of `partners`, and 0 where that is NO_ROW.

    A few left rows at a time are made dense over just their own terms and laid end to end, which
    turns the pairs into one matrix-vector product.
    """
    products = np.zeros(partners.shape, np.float32)
    place = np.zeros(left.shape[1], np.int32)
    size = min(_ROWS_AT_ONCE, _PAIRS_AT_ONCE // max(partners.shape[1], 1) + 1)
    width = int(np.diff(np.append(left.indptr[::size], left.nnz)).max()) + 1
    dense = np.zeros(size * width, np.float32)
    for span in spans(len(partners), size):
        own, real = left[span], partners[span] != NO_ROW
        place[own.indices] = np.arange(1, own.nnz + 1)
        filled = each_entry(own, np.arange(own.shape[0]) * width) + place[own.indices]
        dense[filled] = own.data
        others = right[partners[span][real]]
        starts = np.nonzero(real)[0].astype(np.int32) * np.int32(width)
        columns = place.take(others.indices)
        columns += each_entry(others, starts)
        laid_out = csr_array((others.data, columns, others.indptr), shape=(others.shape[0], dense.size))
        products[span][real] = laid_out @ dense
        place[own.indices] = dense[filled] = 0
    return products


def group_sums(matrix: csr_array, group: NDArray[np.integer], groups: int) -> csr_array:
    """(groups, columns): the sum of each group's rows. A row in a negative group is left out."""
    rows = np.flatnonzero(group >= 0).astype(np.int32)
    places = group[rows].astype(np.int32), rows
    return csr_array((np.ones(len(rows), matrix.dtype), places), shape=(groups, matrix.shape[0])) @ matrix
