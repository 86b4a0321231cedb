"""Streaming a view, a table or a query to a file, in memory that does not grow with the result."""

import io
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO, Literal, TextIO, get_args

from dbtse.db import users_tables
from dbtse.db.users_tables import Stream
from dbtse.errors import InputError
from dbtse.pipeline import tabular
from dbtse.pipeline.archive import Archive

ExportFormat = Literal["csv", "jsonl", "json", "parquet"]
_ROWS_A_GROUP = 5000


def export(
    archive: Archive, what: str, out: Path | BinaryIO, format: ExportFormat = "csv", *, is_query: bool = False
) -> int:
    """Write a relation, or a SELECT, and return its number of rows. A path is written whole or not at all."""
    if format not in get_args(ExportFormat):
        raise InputError(f"there is no format {format!r}. Choose from: {', '.join(get_args(ExportFormat))}")
    written = 0
    with rows_of(archive, what, is_query=is_query) as result, _opened(out) as stream:

        def counted() -> Iterator[Sequence[Any]]:
            nonlocal written
            for row in result.rows:
                written += 1
                yield row

        if format == "parquet":
            _write_parquet(stream, result._replace(rows=counted()))
        else:
            text = io.TextIOWrapper(stream, "utf-8", newline="")
            try:
                _TEXT_WRITERS[format](text, result.columns, counted())
            finally:
                text.detach()
    return written


@contextmanager
def rows_of(archive: Archive, what: str, *, is_query: bool = False) -> Iterator[Stream]:
    db = archive.db
    query = what if is_query else users_tables.whole_relation(users_tables.describe(db, what, "dbtse"))
    with users_tables.users_settings(db), users_tables.stream(db, query) as result:
        yield result


@contextmanager
def _opened(out: Path | BinaryIO) -> Iterator[BinaryIO]:
    if not isinstance(out, Path):
        yield out
    elif out.exists() and not out.is_file():  # a pipe or a device cannot be replaced
        with out.open("wb") as stream:
            yield stream
    else:
        target = out.resolve()
        if not target.parent.is_dir():
            raise InputError(f"cannot write {out}: the folder {target.parent} does not exist.")
        partial = target.with_name(f".{target.name}.{os.getpid()}.partial")
        try:
            with partial.open("xb") as stream:
                if target.exists():
                    partial.chmod(target.stat().st_mode)
                yield stream
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)


def _write_json_lines(out: TextIO, columns: Sequence[str], rows: Iterator[Sequence[Any]]) -> None:
    out.writelines(f"{line}\n" for line in tabular.json_objects(columns, rows))


_TEXT_WRITERS: dict[str, Callable[..., None]] = {
    "csv": tabular.write_csv,
    "json": tabular.write_json,
    "jsonl": _write_json_lines,
}


def _write_parquet(out: BinaryIO, result: Stream) -> None:
    """Column types come from Postgres, so that they hold for an empty result or a column of nulls."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    native = {"bool": pa.bool_(), "int2": pa.int16(), "int4": pa.int32(), "int8": pa.int64()}
    native |= {"float4": pa.float32(), "float8": pa.float64(), "text": pa.string(), "bytea": pa.binary()}
    native |= {"date": pa.date32(), "timestamp": pa.timestamp("us"), "timestamptz": pa.timestamp("us", "UTC")}
    native |= {f"{name}[]": pa.list_(kind) for name, kind in native.items()}
    converted: dict[str, tuple[Any, Callable[[Any], Any]]] = {"numeric": (pa.float64(), float)}
    converted |= dict.fromkeys(("json", "jsonb"), (pa.string(), tabular.to_json))
    plans = [
        (native[name], None) if name in native else converted.get(name, (pa.string(), tabular.cell))
        for name in result.types
    ]
    if len(set(result.columns)) < len(result.columns):
        raise InputError("Parquet needs a different name for each column. Rename some with AS.")
    schema = pa.schema(zip(result.columns, (kind for kind, _ in plans), strict=True))
    with pq.ParquetWriter(out, schema) as writer:
        while rows := list(islice(result.rows, _ROWS_A_GROUP)):
            columns = [
                [None if value is None else convert(value) for value in column] if convert else column
                for column, (_, convert) in zip(zip(*rows, strict=True), plans, strict=True)
            ]
            writer.write_table(pa.table(list(map(pa.array, columns, schema.types)), schema=schema))
