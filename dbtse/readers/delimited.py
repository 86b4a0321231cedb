"""CSV and its relatives with tabs, semicolons or bars."""

import csv
import io
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple, TextIO

from dbtse.contracts.reader import InputFile, Record
from dbtse.errors import InputError
from dbtse.model.article import Reject
from dbtse.readers import limits
from dbtse.readers.files import HEAD_SIZE, bounded_lines
from dbtse.readers.tables import HEADER_SEARCH_ROWS, column_names, find_header, is_blank

_LINES_READ_AGAIN = 2_000_000
TRAFILATURA_COLUMNS = (
    *("url", "id", "fingerprint", "hostname", "title", "image"),
    *("date", "text", "comments", "license", "pagetype"),
)


class Header(NamedTuple):
    known: int
    cells: list[str]
    delimiter: str
    last_line: int


def sniff_header(head: str, mapped: Sequence[str], delimiters: str = ",\t;|") -> Header:
    """The delimiter is the one under which some row names the most columns."""
    csv.field_size_limit(limits.RECORD_SIZE)
    lines = list(islice(io.StringIO(head, newline=""), HEADER_SEARCH_ROWS))
    headers = []
    for delimiter in delimiters:
        rows = [next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), []) for line in lines]
        known, position = find_header(rows, mapped)
        headers.append(Header(known, rows[position] if rows else [], delimiter, position + 1))
    return max(
        headers, key=lambda header: (header.known, -header.last_line * header.known, len(header.cells))
    )


class Csv:
    """A table with a header, separated by commas, tabs, semicolons or bars."""

    delimiters = ",\t;|"

    def read(self, file: InputFile) -> Iterator[Record | Reject]:
        with file.text() as stream:
            header = sniff_header(stream.read(HEAD_SIZE), file.mapped_columns, self.delimiters)
        if header.last_line > 1:
            file.note(f"{file.name}: the header is line {header.last_line}; what is above it is left out.")
        empty = True
        with file.text() as stream:
            for record in _records(file.name, stream, header):
                empty = False
                yield record
        if empty and not header.known and not is_blank(header.cells):
            raise InputError(f"{file.name} has no header that names a title or a body, and no rows.")


class Tsv(Csv):
    """A table with a header, separated by tabs."""

    delimiters = "\t,;|"


class TrafilaturaTsv:
    """trafilatura's tab-separated output, which has no header."""

    def read(self, file: InputFile) -> Iterator[Record | Reject]:
        with file.text() as stream:
            yield from _records(file.name, stream, Header(0, list(TRAFILATURA_COLUMNS), "\t", 0))


class _Lines:
    """Feeds the parser, remembers the lines of the row at hand, and can take some of them back."""

    def __init__(self, stream: TextIO) -> None:
        self._source = bounded_lines(stream)
        self.returned: deque[str] = deque()
        self.row: list[str] = []
        self.size = 0

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        line = self.returned.popleft() if self.returned else next(self._source)
        self.row.append(line)
        self.size += len(line)
        if self.size > limits.RECORD_SIZE:
            raise csv.Error(limits.TOO_LARGE)
        return line


def _records(name: str, stream: TextIO, header: Header) -> Iterator[Record | Reject]:
    csv.field_size_limit(limits.RECORD_SIZE)
    names, delimiter = column_names(header.cells), header.delimiter
    width = len(names)
    lines = _Lines(stream)
    parser = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    deque(islice(lines, header.last_line), maxlen=0)
    number, read_again = 1, 0
    while True:
        number += len(lines.row)
        lines.row, lines.size = [], 0
        try:
            cells = next(parser)
        except StopIteration:
            return
        except csv.Error as error:
            # A stray quote swallows the lines after it. They get another chance as rows of their own.
            read_again += len(lines.row) - 1
            if read_again > _LINES_READ_AGAIN + 2 * number:
                raise InputError(f"{name}, line {number}: too many quotes are not closed.") from None
            lines.returned.extendleft(reversed(lines.row[1:]))
            del lines.row[1:]
            line = lines.row[0]
            cells = line.rstrip("\r\n").split(delimiter)
            unquoted = delimiter == "\t" or all(cell.count('"') % 2 == 0 for cell in cells)
            if len(cells) != width or not unquoted or len(line) > limits.RECORD_SIZE:
                too_large = str(error) == limits.TOO_LARGE
                yield Reject(number, str(error) if too_large else "a quote is not closed properly", line)
                continue
        if not cells or is_blank(cells) or cells == header.cells:
            continue
        if len(cells) == width or (len(cells) > width and is_blank(cells[width:])):
            yield Record(number, dict(zip(names, cells, strict=False)))
        else:
            yield Reject(number, f"the header has {width} fields and it has {len(cells)}", "".join(lines.row))
