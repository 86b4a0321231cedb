"""Excel workbooks."""

import warnings
import zipfile
import zlib
from collections.abc import Iterator
from datetime import datetime, time
from itertools import islice, zip_longest
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape

from dbtse.contracts.reader import InputFile, Record
from dbtse.errors import InputError
from dbtse.readers import limits
from dbtse.readers.files import seekable
from dbtse.readers.tables import HEADER_SEARCH_ROWS, column_names, find_header, is_blank


class Xlsx:
    """An Excel workbook. Every sheet with a header is read."""

    def read(self, file: InputFile) -> Iterator[Record]:
        with seekable(file.binary(), file.name) as stream:
            try:
                parts = zipfile.ZipFile(stream).infolist()
                if not any(part.filename.startswith("xl/") for part in parts):
                    raise InputError(f"{file.name} is a zip archive. Unpack it and load the folder.")
                packed = sum(part.compress_size for part in parts)
                limits.check_expansion(file.name, packed, sum(part.file_size for part in parts))
                with warnings.catch_warnings(action="ignore"):  # of styles and drawings that are not read
                    book = openpyxl.load_workbook(stream, read_only=True, data_only=True)
                yield from _sheets(book.worksheets, file)
            except (zipfile.BadZipFile, zlib.error, LookupError, SyntaxError, ValueError, OSError) as error:
                raise InputError(f"{file.name} is not a readable workbook: {error}.") from None


def _sheets(sheets: list[Any], file: InputFile) -> Iterator[Record]:
    headers = []
    for sheet in sheets:
        sheet.reset_dimensions()  # some programs write a wrong size
        top = list(islice(sheet.iter_rows(values_only=True), HEADER_SEARCH_ROWS))
        known, position = find_header(top, file.mapped_columns)
        if top:
            headers.append((known, sheet, position + 1, top[position]))
    enough = min(2, max((known for known, *_ in headers), default=0))
    for known, sheet, header_row, header in headers:
        if known < enough:
            file.note(f"{file.name}: sheet {sheet.title!r} has no table of articles, and is left out.")
            continue
        names = column_names(header)
        rows = sheet.iter_rows(min_row=header_row + 1, values_only=True)
        for number, cells in enumerate(rows, header_row + 1):
            if not is_blank(cells):
                row = dict(zip_longest(names, map(_value, cells[: len(names)])))
                unnamed = enumerate(cells[len(names) :], len(names) + 1)
                yield Record(number, row | {f"column ({n})": _value(cell) for n, cell in unnamed if cell})


def _value(cell: Any) -> Any:
    if isinstance(cell, datetime) and cell.time() == time():
        return cell.date()
    return unescape(cell) if isinstance(cell, str) else cell
