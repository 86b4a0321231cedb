"""The user's corrections to articles. Reloading the input or rerunning a method does not undo them."""

from datetime import date

from dbtse.errors import InputError
from dbtse.pipeline.archive import Archive
from dbtse.pipeline.ingest import CONFLICT
from dbtse.pipeline.lookup import Names, find_article, find_articles
from dbtse.readers.publication import impossible


def correct_date(archive: Archive, article: str | int, day: date | None) -> None:
    """Give an article this day, which then counts as given. None makes it undated, to be estimated."""
    if day and (doubt := impossible(day)):
        raise InputError(f"{day} is {doubt}, so no article was published then")
    with archive.writing():
        archive.db.execute("corrections.set_date", article_id=find_article(archive, article), day=day)


def undo_date_correction(archive: Archive, article: str | int) -> None:
    """Go back to the date that the input gave."""
    with archive.writing():
        if not archive.db.execute("corrections.restore_date", article_id=find_article(archive, article)):
            raise InputError(f"the date of {article!r} has not been corrected")


def delete_articles(archive: Archive, articles: Names = (), *, source: str | None = None) -> int:
    """Remove these articles, and all of an outlet's, from the archive and from every run. Returns how many.

    Only a hash of each one's identity stays, so that no later load brings it back.
    """
    with archive.writing():
        ids = find_articles(archive, articles)
        if source is not None:
            (of_outlet,) = archive.db.columns("corrections.of_outlet", source=source)
            if not of_outlet:
                raise InputError(f"no article is from an outlet named {source!r}")
            ids += of_outlet
        with archive.progress.stage("Deleting"):
            return archive.db.execute("corrections.delete", ids=ids, conflict=CONFLICT)


def readmit_articles(archive: Archive, source: str | None = None) -> int:
    """Let deleted articles, or one outlet's, be loaded again. Returns how many."""
    with archive.writing():
        return archive.db.execute("corrections.readmit", source=source)
