"""What CSV files and worksheets share: a header somewhere near the top, and rows beneath it."""

from collections.abc import Iterable, Sequence
from typing import Any

from dbtse.readers.columns import known_columns

HEADER_SEARCH_ROWS = 50


def is_blank(cells: Iterable[Any]) -> bool:
    return all(cell is None or (isinstance(cell, str) and not cell.strip()) for cell in cells)


def find_header(rows: Sequence[Sequence[Any]], mapped: Sequence[str]) -> tuple[int, int]:
    """How many known columns the likeliest header names, and its position.

    With none known it is the first of the widest rows, so that an error can list the columns.
    """
    ranks = [(known_columns(row, mapped), row) for row in rows]
    best = max((known for known, _ in ranks), default=0)
    if best > 1:
        return best, next(i for i, (known, _) in enumerate(ranks) if known == best)
    widths = [sum(not is_blank([cell]) for cell in row) if known == best else -1 for known, row in ranks]
    return best, widths.index(max(widths)) if widths else 0


def column_names(header: Sequence[Any]) -> list[str]:
    """Distinct names for a header's cells, without the empty ones at its end."""
    cells = ["" if cell is None else str(cell).strip() for cell in header]
    while cells and not cells[-1]:
        cells.pop()
    names: dict[str, None] = {}
    for position, cell in enumerate(cells, 1):
        names[cell if cell and cell not in names else f"{cell or 'column'} ({position})"] = None
    return list(names)
