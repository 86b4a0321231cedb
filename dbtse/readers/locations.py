"""Turn what the user named (files, folders, standard input, URLs) into files on disk."""

import os
import re
import shutil
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from dbtse.errors import InputError
from dbtse.readers.files import STDIN
from dbtse.readers.values import storable

_NOT_NEWS = re.compile(r"\.|~\$|__MACOSX$|_SUCCESS$|(readme|licen[cs]e)(\.|$)", re.I)


class Location(NamedTuple):
    path: Path
    name: str
    """An absolute path or a URL, under which rejects are stored."""
    in_folder: bool = False


def is_url(given: str | Path) -> bool:
    return isinstance(given, str) and re.match(r"[a-z][a-z0-9+]+://", given, re.I) is not None


def locate(given: str | Path, spare: Path) -> list[Location]:
    """What can be read only once is first copied to the path `spare`."""
    if given == "":
        raise InputError("A file's name is empty. For the current folder, write a dot.")
    path = Path(os.path.expanduser(given))  # noqa: PTH111 - pathlib's raises for a file such as ~old.csv
    try:
        if given == "-":
            with spare.open("wb") as copy:
                shutil.copyfileobj(sys.stdin.buffer, copy)
            return [Location(spare, STDIN)]
        if path.is_dir():
            if not (files := list(_walk(path.resolve()))):
                raise InputError(f"The folder {given} holds no files.")
            return [Location(file, _name(file), in_folder=True) for file in files]
        if path.is_file():
            return [Location(path, _name(path.parent.resolve() / path.name))]
        with path.open("rb") as pipe, spare.open("wb") as copy:
            shutil.copyfileobj(pipe, copy)
        return [Location(spare, STDIN)]
    except OSError as error:
        raise InputError(f"Cannot read {error.filename or given}: {error.strerror}.") from None


def _name(path: Path) -> str:
    return storable(str(path))


def _walk(folder: Path) -> Iterator[Path]:
    """In name order, without hidden files, lock files, READMEs and markers such as _SUCCESS."""

    def fail(error: OSError) -> None:
        raise error

    for parent, folders, files in os.walk(folder, onerror=fail):
        folders[:] = _visible(folders)
        yield from filter(Path.is_file, (Path(parent, name) for name in _visible(files)))


def _visible(names: Iterable[str]) -> list[str]:
    return sorted(name for name in names if not _NOT_NEWS.match(name))
