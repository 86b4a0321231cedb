"""Make articles of one file's records, and account for every record."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import orjson

from dbtse.contracts.reader import Record
from dbtse.errors import InputError
from dbtse.model.article import Article, Reject
from dbtse.readers import limits, values
from dbtse.readers.columns import FIELDS, ColumnMap, check_fields, map_columns
from dbtse.readers.dates import ORDERS, Order
from dbtse.readers.limits import BadRecord
from dbtse.readers.publication import DateColumns, Doubts
from dbtse.readers.values import as_label, as_name, as_text

Records = Callable[[], Iterable[Record | Reject]]
_RECORDS_BEFORE_GIVING_UP = 1000
_SHAPES_REMEMBERED = 1000


@dataclass(frozen=True)
class ReadOptions:
    format: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    """A field's column, as --map gives it. An empty column leaves the field empty."""
    source: str | None = None
    """The outlet of every article."""
    encoding: str | None = None
    date_order: Order | None = None
    collection: str | None = None
    """The attached table whose keys the ids are. They are then kept to the letter."""

    def __post_init__(self) -> None:
        check_fields(self.columns)
        if self.source and values.storable(self.source) != self.source:
            raise InputError(f"--source {self.source!r} is not valid text.")
        if self.date_order not in (None, *ORDERS):
            raise InputError(f"--date-order should be one of {', '.join(ORDERS)}.")
        try:
            b"a".decode(self.encoding or "utf-8", "ignore")
        except LookupError:
            raise InputError(f"--encoding {self.encoding} is unknown. Try utf-8, cp1252 or cp932.") from None


@dataclass
class Reading:
    """How the inputs of one format were understood."""

    encodings: dict[str, None] = field(default_factory=dict)
    layouts: dict[str, None] = field(default_factory=dict)
    columns: dict[str, dict[str, None]] = field(default_factory=dict)
    """Each field's columns, in the order met."""
    unused: dict[str, None] = field(default_factory=dict)

    def add(self, mapping: ColumnMap) -> None:
        if mapping.layout:
            self.layouts[mapping.layout.name] = None
        for name, column in mapping.columns.items():
            self.columns.setdefault(name, {})[column] = None
        if len(self.unused) < _SHAPES_REMEMBERED:
            self.unused.update(dict.fromkeys(mapping.unused))


class ArticleMaker:
    """`records` starts the file afresh on each call: the order of a date column may take a second pass."""

    def __init__(
        self, name: str, records: Records, options: ReadOptions, reading: Reading, doubts: Doubts
    ) -> None:
        self._name, self._records, self._options = name, records, options
        self._reading, self._doubts = reading, doubts
        self._dates = DateColumns(name, options.date_order, self._column_values)
        self._shapes: dict[tuple[str, ...], tuple[ColumnMap, list[str | None], list[str]]] = {}
        self._has_text_column = False

    def __iter__(self) -> Iterator[Article | Reject]:
        for count, record in enumerate(self._records(), 1):
            if isinstance(record, Reject):
                yield record._replace(file=self._name)
                continue
            try:
                yield self._article(record)
            except BadRecord as error:
                if count >= _RECORDS_BEFORE_GIVING_UP:
                    self._require_text_column()
                yield Reject(record.line, str(error), _raw(record.values), self._name)
        self._require_text_column()

    def _require_text_column(self) -> None:
        if self._shapes and not self._has_text_column:
            found = ", ".join(column[:40] for column in next(iter(self._shapes))[:30]) or "none"
            raise InputError(
                f"{self._name} has no column for a title or a body (its columns: {found}). "
                "Name one with --map body=COLUMN."
            )

    def _cells(self, row: Mapping[str, Any]) -> tuple[ColumnMap, list[Any]]:
        """A row's mapping, and its value for each of FIELDS."""
        shape = tuple(row)
        if (known := self._shapes.get(shape)) is None:
            mapping = map_columns(shape, self._options.columns)
            self._reading.add(mapping)
            self._has_text_column |= "title" in mapping.columns or "body" in mapping.columns
            paths = [name for name, column in mapping.columns.items() if column not in row]
            known = mapping, [mapping.columns.get(name) for name in FIELDS], paths
            if len(self._shapes) < _SHAPES_REMEMBERED:
                self._shapes[shape] = known
        mapping, columns, paths = known
        cells = list(map(row.get, columns))  # type: ignore[arg-type]
        for name in paths:
            cells[FIELDS.index(name)] = _follow(row, mapping.columns[name])
        return mapping, cells

    def _column_values(self, name: str) -> Iterator[str]:
        for record in self._records():
            if isinstance(record, Record):
                cell = self._cells(record.values)[1][FIELDS.index(name)]
                if isinstance(cell, str):
                    yield cell

    def _article(self, record: Record) -> Article:
        line, row, origin = record
        mapping, cells = self._cells(row)
        key, source, url, published, fetched, modified, title, body, topic, language = cells
        title, body = as_text(title), as_text(body)
        missing = mapping.layout and mapping.layout.missing
        if mapping.summary and (not body or body == missing):
            body = as_text(row[mapping.summary])
        if missing:
            title, body = ("" if text == missing else text for text in (title, body))
        if not title and not body:
            raise BadRecord("it has neither a title nor a body")
        if len(title) + len(body) > limits.RECORD_SIZE:
            raise BadRecord(limits.TOO_LARGE)

        extra = {column: row[column] for column in mapping.unused if row[column] not in (None, "")}
        if isinstance(topic, list) and len(topic) > 1:
            extra[mapping.columns["topic"]] = topic
        source, url, topic = as_name(source), as_label(url), as_name(topic)
        if source and source.startswith(("http://", "https://")):
            if not url and source.rstrip("/").count("/") > 2:  # an outlet's home page is no article's URL
                url = source
            source = values.outlet_of_url(source)
        if url:
            url = values.canonical_url(url) or None
        if self._options.source and source and source != self._options.source:
            extra[mapping.columns["source"]] = source
        source = self._options.source or source or (values.outlet_of_url(url) if url else None)
        if max(len(source or ""), len(topic or "")) > limits.NAME_LENGTH:
            raise BadRecord(f"its outlet or topic is over the limit of {limits.NAME_LENGTH} characters")

        collection = self._options.collection
        key, language = key if collection else values.as_id(key), as_label(language)
        kept = values.as_json(extra) if extra else None
        published = as_text(published) or None
        dates, doubt = self._dates.read(published, as_label(fetched), as_label(modified), url, origin)
        if doubt:
            self._doubts.add(doubt, f"{published!r:.60} at {self._name}:{line}")
        language = language and values.language_code(language)
        return Article(
            title, body, key, source, url, topic, language, *dates, kept, collection, self._name, line
        )


def _follow(value: Any, path: str) -> Any:
    for key in path.split("."):
        if isinstance(value, list) and key.isdecimal():
            value = value[int(key)] if int(key) < len(value) else None
        else:
            value = value.get(key) if isinstance(value, Mapping) else None
    return value


def _raw(row: Mapping[str, Any]) -> str:
    try:
        return orjson.dumps(values.as_json(row)).decode()
    except BadRecord:
        return str({column: value for column, value in row.items() if isinstance(value, str)})
