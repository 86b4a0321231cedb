"""Taking dbtse out of a database."""

from dbtse.contracts.toolkit import Progress, Silent
from dbtse.db import removal, schema
from dbtse.errors import InputError
from dbtse.pipeline.archive import Archive, open_database


def uninstall(url: str | None = None, *, progress: Progress | None = None, demo: bool = False) -> None:
    """Drop every table, view and function of ours, all or none. pgvector and the user's objects stay."""
    progress = progress or Silent()
    with Archive(open_database(url, progress, demo=demo), progress) as archive, archive.writing():
        if schema.state(archive.db) is schema.State.ABSENT:
            raise InputError("dbtse is not installed in this database.")
        removal.drop_objects(archive.db)
        if cause := removal.drop_schema(archive.db):
            progress.note(f"The schema dbtse itself stays: {cause}")
