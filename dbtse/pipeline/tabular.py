"""Writing rows as CSV or JSON."""

import csv
import json
import math
import re
from collections.abc import Iterable, Sequence
from datetime import date, time
from decimal import Decimal
from typing import Any, TextIO

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?")


def _plain(value: Any) -> Any:
    """What JSON has no type for."""
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, Decimal):
        return (
            int(value) if value.is_finite() and value == value.to_integral_value() else _finite(float(value))
        )
    if isinstance(value, bytes):
        return "\\x" + value.hex()
    return str(value)


def _finite(value: Any) -> Any:
    if isinstance(value, list):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def to_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=_plain)


def cell(value: Any) -> str:
    """A value as text. Null is empty."""
    if value is None:
        return ""
    if isinstance(value, bool | list | dict | tuple):
        return to_json(value)
    return str(value if isinstance(value, str | int | float | Decimal) else _plain(value))


def _spreadsheet_cell(value: Any) -> str:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    if isinstance(value, str):
        return "'" + value if _FORMULA.match(value) and not _NUMBER.fullmatch(value) else value
    return cell(value)


def write_csv(out: TextIO, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    writer = csv.writer(out)
    writer.writerow(map(_spreadsheet_cell, columns))
    writer.writerows(map(_spreadsheet_cell, row) for row in rows)


def json_objects(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> Iterable[str]:
    """One object a row. A repeated column name gets its position as a suffix, so that no value is lost."""
    keys = [f"{name}_{place + 1}" if name in columns[:place] else name for place, name in enumerate(columns)]
    return (to_json(dict(zip(keys, map(_finite, row), strict=True))) for row in rows)


def write_json(out: TextIO, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """One array of objects."""
    out.write("[")
    for place, line in enumerate(json_objects(columns, rows)):
        out.write(f"{',' if place else ''}\n{line}")
    out.write("\n]\n")
