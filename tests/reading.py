"""Reads files as `dbtse ingest` does, with no database."""

import json
from importlib.metadata import entry_points

from dbtse.contracts.toolkit import Silent
from dbtse.readers.articles import ReadOptions
from dbtse.readers.intake import Intake
from dbtse.readers.locations import locate

READERS = {point.name: point for point in entry_points(group="dbtse.readers")}


def read_path(path, **options):
    intake = Intake(ReadOptions(**options), READERS, lambda name: READERS[name].load()(), Silent())
    return list(intake.read_files(locate(path, None))), intake


def read(folder, name, content, **options):
    """The articles of a new file, and the intake that accounts for the rest."""
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_path(folder / name, **options)


def json_lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def essence(articles):
    """Without the place in the file."""
    return [article._replace(file=None, line=None) for article in articles]


def rejected(intake):
    return [(reject.line, reject.reason) for reject in intake.rejects]
