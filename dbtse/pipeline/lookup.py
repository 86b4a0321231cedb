"""From the id that a user types to our key."""

import re
from collections.abc import Iterable

from dbtse.errors import InputError
from dbtse.pipeline.archive import Archive

Names = str | int | Iterable[str | int]
_OUR_KEY = re.compile(r"#(\d{1,18})")
_CHOICES_SHOWN = 5


def find_article(archive: Archive, name: str | int) -> int:
    """The `article_id` for an id, `OUTLET:ID`, `#ARTICLE_ID` or a URL. An int is an `article_id`.

    The user's own id comes first, even if it looks like one of the others.
    """
    is_key, name = isinstance(name, int), f"#{name}" if isinstance(name, int) else name
    cuts = [place for place, character in enumerate(name) if character == ":"]
    key = _OUR_KEY.fullmatch(name)
    found = archive.db.rows(
        "articles.find",
        sources=[None, *(name[:cut] for cut in cuts)],
        ids=[None if is_key else name, *(name[cut + 1 :] for cut in cuts)],
        article_id=int(key[1]) if key else None,
    )
    if not found and "://" in name:
        found = archive.db.rows("articles.find_by_url", url=name)
    if not found:
        raise InputError(f"no article has the id {name!r}. `dbtse search TEXT` finds articles by their words")
    best = [row for row in found if row.preference == found[0].preference]
    if len(best) > 1:
        outlets_differ = len({row.source for row in best}) == len(best)
        choices = [
            f"{r.source}:{r.external_id}" if outlets_differ and r.source else f"#{r.article_id}" for r in best
        ]
        raise InputError(
            f"{len(best)} articles have the id {name!r}. Name one: {', '.join(choices[:_CHOICES_SHOWN])}"
        )
    return best[0].article_id


def find_articles(archive: Archive, names: Names) -> list[int]:
    """One name is not taken for a list of its characters."""
    return [find_article(archive, name) for name in ([names] if isinstance(names, str | int) else names)]
