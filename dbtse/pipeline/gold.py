"""Known stories, from a file or from records: rows of `id` and `story`, or of `left` and `right`."""

from collections import defaultdict
from collections.abc import Generator, Hashable, Iterable, Mapping
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from dbtse.contracts.reader import Record
from dbtse.errors import InputError
from dbtse.model.article import Reject
from dbtse.pipeline.archive import Archive
from dbtse.pipeline.lookup import find_article
from dbtse.plugins import registry
from dbtse.readers.files import LocalFile
from dbtse.readers.formats import detect_format
from dbtse.readers.locations import locate
from dbtse.readers.values import BadRecord, as_id, as_name

Gold = str | Path | Iterable[Mapping[str, Any]]

_NAMES = {
    "id": ("id", "external_id", "url"),
    "story": ("story", "story_id"),
    "source": ("source", "outlet"),
    "left": ("left", "left_id", "left_external_id"),
    "right": ("right", "right_id", "right_external_id"),
    "left_source": ("left_source",),
    "right_source": ("right_source",),
}


def read_gold(archive: Archive, gold: Gold) -> list[list[int]]:
    """Groups of articles that belong together. Groups overlap where pairs do."""
    if not isinstance(gold, str | Path):
        return _groups(archive, "the gold records", (Record(*row) for row in enumerate(gold, 1)))
    with closing(_records(archive, gold)) as records:
        return _groups(archive, str(gold), records)


def _groups(archive: Archive, name: str, records: Iterable[Record | Reject]) -> list[list[int]]:
    known: defaultdict[tuple[str | None, str], list[int]] = defaultdict(list)
    for key, external_id, source in zip(*archive.db.columns("stories.names"), strict=True):
        for outlet in {None, source}:
            known[outlet, external_id].append(key)

    def article(given: Any, source: Any) -> int:
        if not (word := as_id(given)):
            raise InputError("an id is empty")
        found = known.get((as_name(source), word), [])
        return found[0] if len(found) == 1 else find_article(archive, word)

    groups: defaultdict[Hashable, list[int]] = defaultdict(list)
    columns: set[str] = set()
    for place, record in enumerate(records):
        try:
            if isinstance(record, Reject):
                raise InputError(record.reason)
            columns.update(row := _fields(record.values))
            if "left" in row and "right" in row:
                groups[place] = [article(row[side], row.get(f"{side}_source")) for side in ("left", "right")]
            elif "id" in row:
                groups[as_id(row.get("story")) or place].append(article(row["id"], row.get("source")))
            else:
                raise InputError("it needs the columns id and story, or left and right")
        except (InputError, BadRecord) as error:
            raise InputError(f"{name}, line {record.line}: {error}") from None
    if not any(len(set(group)) > 1 for group in groups.values()):
        cause = (
            "no two articles share a story" if columns & {"story", "left"} else "it has no column named story"
        )
        raise InputError(f"{name}: {cause}")
    return list(groups.values())


def _fields(values: Mapping[str, Any]) -> dict[str, Any]:
    plain = {"_".join(str(column).lower().split()): value for column, value in values.items()}
    return {
        field: plain[name] for field, names in _NAMES.items() for name in reversed(names) if name in plain
    }


def _records(archive: Archive, path: str | Path) -> Generator[Record | Reject, None, None]:
    columns = [name for names in _NAMES.values() for name in names]
    with TemporaryDirectory(prefix="dbtse-") as folder:
        for location in locate(path, Path(folder, "gold")):
            file = LocalFile(location.path, location.name, mapped_columns=columns, note=archive.progress.note)
            yield from registry.create("reader", detect_format(file, registry.names("reader"))).read(file)
