"""Results go to stdout and messages to stderr. Nothing from an article can drive the terminal."""

import os
import re
import shutil
import sys
import unicodedata
from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import Any

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_NARROWEST = 12


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


def inert(text: str) -> str:
    """The text with escape sequences and direction overrides disarmed. Newlines and tabs stay."""
    return _CONTROL.sub("\ufffd", text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    return inert(" ".join(text.split()))


def show(text: str = "") -> None:
    print(inert(text))


def tell(text: str) -> None:
    """A message that cannot be written is no reason to give up the work."""
    try:
        print(inert(text), file=sys.stderr)
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(
        0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text
    )


def _fitted(text: str, width: int, right: bool) -> str:
    if _width(text) > width:
        text = text[: width - 1]
        while _width(text) >= width:
            text = text[:-1]
        text += "…"
    padding = " " * (width - _width(text))
    return padding + text if right else text + padding


class _Disarmed:
    """A terminal as the CSV and JSON writers see it."""

    def write(self, text: str) -> int:
        return sys.stdout.write(inert(text))


def print_rows(columns: Sequence[str], rows: Iterable[Sequence[Any]], format: Format = Format.table) -> None:
    """CSV and JSON are whole. A table is cut to the width of a terminal, and whole in a pipe."""
    from dbtse.pipeline.tabular import cell, write_csv, write_json

    if format is not Format.table:
        out: Any = _Disarmed() if sys.stdout.isatty() else sys.stdout
        (write_csv if format is Format.csv else write_json)(out, columns, rows)
        return
    rows = list(rows)
    right = [any(type(row[i]) in (int, float) for row in rows) for i in range(len(columns))]
    cells = [
        [one_line(cell(round(v, 3) if type(v) is float and abs(v) >= 1e-3 else v)) for v in row]
        for row in (columns, *rows)
    ]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    if sys.stdout.isatty():
        room = shutil.get_terminal_size().columns - 2 * (len(columns) - 1)
        widths = [min(width, max(room, _NARROWEST)) for width in widths]
        while sum(widths) > room and max(widths) > _NARROWEST:
            widths[widths.index(max(widths))] -= 1
    cells.insert(1, ["-" * width for width in widths])
    for line in cells:
        print("  ".join(map(_fitted, line, widths, right)).rstrip())
