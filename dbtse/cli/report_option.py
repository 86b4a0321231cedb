"""The `--report` option of the `evaluate` commands."""

import os
from pathlib import Path
from typing import Annotated

import typer

from dbtse.errors import InputError


def _writable(path: Path | None) -> Path | None:
    """An evaluation can take minutes, so a place that will not do is refused before it starts."""
    if path is None:
        return None
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"--report writes a web page, so its name must end in .html, unlike {str(path)!r}")
    if not path.parent.is_dir():
        raise InputError(f"--report cannot write {path}: there is no folder {path.parent}")
    if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
        raise InputError(f"--report cannot write {path}: it is a folder, or you may not write there")
    return path


ReportOption = Annotated[
    Path | None,
    typer.Option(metavar="FILE.html", callback=_writable, help="Also write a self-contained page of plots."),
]
