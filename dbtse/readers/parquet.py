"""Parquet tables."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.parquet as pq

from dbtse.contracts.reader import InputFile, Record
from dbtse.errors import InputError
from dbtse.readers import limits
from dbtse.readers.files import seekable

_BATCH_ROWS = 128


class Parquet:
    """A Parquet table, read a few rows at a time."""

    def read(self, file: InputFile) -> Iterator[Record]:
        with seekable(file.binary(), file.name) as stream:
            packed = stream.seek(0, 2)
            try:
                table = pq.ParquetFile(stream, buffer_size=limits.MIB, pre_buffer=False)
                groups = map(table.metadata.row_group, range(table.num_row_groups))
                limits.check_expansion(file.name, packed, sum(group.total_byte_size for group in groups))
                schema = pa.schema(map(_in_microseconds, table.schema_arrow))
                position = unpacked = 0
                for batch in table.iter_batches(_BATCH_ROWS, use_threads=False):
                    unpacked += batch.nbytes  # the declared sizes count a repeated value once
                    limits.check_expansion(file.name, packed, unpacked)
                    for row in batch.cast(schema, safe=False).to_pylist():
                        position += 1
                        yield Record(position, row)
            except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
                raise InputError(f"{file.name} is not a readable Parquet file: {error}") from None


def _in_microseconds(field: pa.Field) -> pa.Field:
    """pandas writes nanoseconds, which Python's datetime cannot hold."""
    return field.with_type(pa.timestamp("us", field.type.tz)) if pa.types.is_timestamp(field.type) else field
