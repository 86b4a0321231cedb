"""From the outlet names that a user types to those in the archive."""

from collections.abc import Iterable
from difflib import get_close_matches

from dbtse.errors import InputError
from dbtse.pipeline.archive import Archive

_SUGGESTIONS = 8


def find_outlets(archive: Archive, names: str | Iterable[str] | None) -> list[str] | None:
    """Each name is an outlet's, or else several of them with commas between. None if there are no names."""
    given = [names] if isinstance(names, str) else list(names or ())
    if not given:
        return None
    lists = _absent(archive, given)
    found = [
        part.strip() if name in lists else part
        for name in given
        for part in (name.split(",") if name in lists else [name])
    ]
    if lists and (absent := _absent(archive, found)):
        known = archive.db.columns("stories.commonest_sources")[0]
        likely = get_close_matches(absent[0], known, _SUGGESTIONS) or known[:_SUGGESTIONS]
        raise InputError(
            f"no article is from the outlet {absent[0]!r}. The archive has: {', '.join(likely) or 'none'}"
        )
    return list(dict.fromkeys(found))


def _absent(archive: Archive, names: list[str]) -> tuple[str, ...]:
    return archive.db.columns("stories.absent_sources", sources=names)[0]
