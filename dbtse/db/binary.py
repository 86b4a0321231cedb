"""Postgres's binary format, to and from NumPy. Each encoder gives one field of a COPY for every row."""

import struct
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from itertools import chain, islice, pairwise, repeat
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

from dbtse.db.connection import Database
from dbtse.model.corpus import NO_DAY, Days
from dbtse.model.terms import DIMENSIONS

Field = Iterable[bytes]

NULL = struct.pack(">i", -1)
_START, _END = b"PGCOPY\n\xff\r\n\0" + bytes(8), struct.pack(">h", -1)
_EPOCH = date(2000, 1, 1).toordinal()
_TYPES = {"smallint": (">i2", 21), "integer": (">i4", 23), "bigint": (">i8", 20), "real": (">f4", 700)}
_TEXT_OID = 25
_ROWS_AT_ONCE = 512


def copy(db: Database, name: str, *fields: Field) -> None:
    """Feed a binary `COPY ... FROM STDIN`. The shortest field sets the number of rows."""
    rows = zip(repeat(struct.pack(">h", len(fields))), *fields)
    chunks = iter(lambda: b"".join(chain.from_iterable(islice(rows, _ROWS_AT_ONCE))), b"")
    db.copy_bytes(name, chain([_START], chunks, [_END]))


def _records(values: ArrayLike, sql_type: str) -> NDArray[np.void]:
    form = np.dtype(_TYPES[sql_type][0])
    records = np.empty(len(np.asarray(values)), [("length", ">i4"), ("value", form)])
    records["length"], records["value"] = form.itemsize, values
    return records


def numbers(values: ArrayLike, sql_type: str, null: NDArray[np.bool_] | None = None) -> list[bytes]:
    records = _records(values, sql_type)
    encoded: list[bytes] = records.view(f"V{records.itemsize}").tolist()
    for row in np.flatnonzero(null) if null is not None else ():
        encoded[row] = NULL
    return encoded


def constant(value: int, sql_type: str = "integer") -> Field:
    return repeat(numbers([value], sql_type)[0])


def days(values: Days | None) -> Field:
    return repeat(NULL) if values is None else numbers(values - _EPOCH, "integer", values == NO_DAY)


def reals(values: NDArray[np.floating] | None) -> Field:
    """NaN is stored as null."""
    return repeat(NULL) if values is None else numbers(values, "real", np.isnan(values))


def _sized(payload: bytes) -> bytes:
    return len(payload).to_bytes(4, "big") + payload


def texts(values: Iterable[str | None]) -> Field:
    return (NULL if value is None else _sized(value.encode()) for value in values)


def text_arrays(values: Iterable[Sequence[str]]) -> Field:
    return (_sized(struct.pack(">5i", 1, 0, _TEXT_OID, len(row), 1) + b"".join(texts(row))) for row in values)


def _ragged(values: NDArray[Any], indptr: NDArray[np.integer]) -> Iterator[bytes]:
    data = values.tobytes()
    return (data[start:end] for start, end in pairwise((indptr.astype(np.int64) * values.itemsize).tolist()))


def _headers(*columns: ArrayLike) -> list[bytes]:
    table = np.stack(np.broadcast_arrays(*columns), axis=1).astype(">i4", order="C")
    return table.view(f"V{4 * len(columns)}").ravel().tolist()


def arrays(values: ArrayLike, indptr: NDArray[np.integer], sql_type: str) -> Field:
    """Row i holds `values[indptr[i]:indptr[i + 1]]`."""
    records, lengths = _records(values, sql_type), np.diff(indptr)
    headers = _headers(20 + lengths * records.itemsize, 1, 0, _TYPES[sql_type][1], lengths, 1)
    return map(bytes.__add__, headers, _ragged(records, indptr))


def sparsevecs(matrix: csr_array, ids: NDArray[np.integer]) -> Field:
    """`ids` are the columns' term ids, ascending. The rows have sorted indices and no zeros."""
    lengths = np.diff(matrix.indptr)
    headers = _headers(12 + 8 * lengths, DIMENSIONS, lengths, 0)
    positions = _ragged(ids.astype(">i4")[matrix.indices], matrix.indptr)
    return map(
        b"".join, zip(headers, positions, _ragged(matrix.data.astype(">f4"), matrix.indptr), strict=True)
    )


def read_sparsevecs(encoded: Sequence[bytes]) -> csr_array:
    """One row for each sparsevec in binary form, with term ids for columns."""
    lengths = (np.fromiter(map(len, encoded), np.int32, len(encoded)) - 12) // 8
    middles = (12 + 4 * lengths).tolist()
    ids = b"".join([row[12:middle] for row, middle in zip(encoded, middles, strict=True)])
    values = b"".join([row[middle:] for row, middle in zip(encoded, middles, strict=True)])
    indptr = np.concatenate([[0], lengths]).cumsum(dtype=np.int32)
    parts = (
        np.frombuffer(values, ">f4").astype(np.float32),
        np.frombuffer(ids, ">i4").astype(np.int32),
        indptr,
    )
    return csr_array(parts, shape=(len(encoded), DIMENSIONS))


def id_list(ids: ArrayLike) -> str:
    """Whole numbers as an array parameter, to be cast in SQL. Many times quicker than passing a list."""
    return "{" + ",".join(map(str, np.asarray(ids).tolist())) + "}"
