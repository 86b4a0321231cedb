"""Finds the SQL and migrations that ship with the package."""

import re
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent
_HEADING = re.compile(r"^-- name: (\w+)\n", re.MULTILINE)


def shipped(folder: str) -> Path:
    """A wheel holds `sql` and `migrations` inside the package, and a checkout beside it."""
    inside = _PACKAGE / folder
    return inside if inside.is_dir() else _PACKAGE.parent / folder


def statement(name: str) -> str:
    """`runs.list` is the text under `-- name: list` in sql/queries/runs.sql."""
    file, section = name.split(".")
    return _sections(file)[section]


@cache
def _sections(file: str) -> dict[str, str]:
    _, *parts = _HEADING.split((shipped("sql") / "queries" / f"{file}.sql").read_text("utf-8"))
    return dict(zip(parts[::2], parts[1::2], strict=True))
