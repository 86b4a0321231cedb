"""The articles nearest to an article, searched in Postgres."""

from datetime import date
from typing import NamedTuple

from dbtse.errors import InputError
from dbtse.pipeline.archive import Archive
from dbtse.pipeline.lookup import find_article

MOST_HITS = 100_000


class Hit(NamedTuple):
    article_id: int
    external_id: str | None
    source: str | None
    published_on: date | None
    title: str
    similarity: float


def check_k(k: int) -> None:
    if not 1 <= k <= MOST_HITS:
        raise InputError(f"k must be between 1 and {MOST_HITS:,}")


def similar(
    archive: Archive,
    article: str | int,
    k: int = 10,
    *,
    exact: bool = False,
    dated_only: bool = False,
    other_outlets: bool = False,
) -> list[Hit]:
    """The k articles most like one, best first."""
    check_k(k)
    article_id = find_article(archive, article)
    if not archive.db.value("search.has_vector", article_id=article_id):
        # Its text was changed in plain SQL.
        from dbtse.pipeline.spaces import current_space

        current_space(archive)
    filters = {"exact": exact, "dated_only": dated_only, "other_outlets": other_outlets}
    return [Hit(*row) for row in archive.db.rows("search.similar", article_id=article_id, k=k, **filters)]
