"""JSON: one article, an array of them, or arrays of them inside an object. Arrays are streamed."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, TextIO

from dbtse.contracts.reader import InputFile, Record
from dbtse.errors import InputError
from dbtse.model.article import Reject
from dbtse.readers import limits
from dbtse.readers.columns import known_columns

_ENVELOPES = {"articles", "data", "docs", "entries", "items", "news", "posts", "records", "response"}
_ENVELOPES |= {"results", "rows", "stories"}
_VALUE_OVERHEAD = 32
_SPACE = re.compile(r"\s*")
_DECODER = json.JSONDecoder(strict=False)


class Json:
    """One article, an array of articles, or an object that holds such arrays."""

    def read(self, file: InputFile) -> Iterator[Record | Reject]:
        with file.text() as stream:
            cursor = _Cursor(stream, file.name)
            while opening := cursor.peek():
                if opening == "[":
                    cursor.take("[")
                    yield from _elements(cursor, None)
                else:
                    yield from _object(cursor, file.mapped_columns, depth=0)
                    cursor.release()


class _Cursor:
    """Walks the punctuation between values, and leaves each value to the standard parser."""

    def __init__(self, stream: TextIO, name: str) -> None:
        self._stream, self._name = stream, name
        self._text, self._at = "", 0
        self.line = 1
        self._held = 0
        """Characters parsed since the last record was handed over."""

    def _refill(self) -> bool:
        rest = self._text[self._at :]
        more = self._stream.read(max(limits.MIB, len(rest)))
        if more:
            self._text, self._at = rest + more, 0
        return bool(more)

    def _move(self, to: int) -> None:
        self.line += self._text.count("\n", self._at, to)
        self._at = to

    def error(self, cause: str, line: int | None = None) -> InputError:
        return InputError(f"{self._name}, line {line or self.line}: {cause}.")

    def peek(self) -> str:
        """The next character that is not a space, or "" at the end."""
        while True:
            if (found := self._text[self._at : self._at + 1]) and not found.isspace():
                return found
            self._move(_SPACE.match(self._text, self._at).end())  # type: ignore[union-attr]
            if self._at < len(self._text) or not self._refill():
                return self._text[self._at : self._at + 1]

    def take(self, allowed: str) -> str:
        found = self.peek()
        if not found or found not in allowed:
            wanted = " or ".join(map(repr, allowed))
            raise self.error(f"not valid JSON: expected {wanted}, found {found or 'the end of the file'!r}")
        self._at += 1
        return found

    def value(self, advance: bool = True) -> Any:
        self.peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except RecursionError:
                raise self.error(limits.TOO_DEEP) from None
            except json.JSONDecodeError as error:
                cut_short = error.pos > len(self._text) - 20 or error.msg.startswith("Unterminated string")
                if cut_short and len(self._text) - self._at > limits.RECORD_SIZE:
                    raise self.error(limits.TOO_LARGE) from None
                line = self.line + self._text.count("\n", self._at, error.pos)
                if not cut_short or not self._refill():
                    raise self.error(f"not valid JSON: {error.msg.removesuffix(' at')}", line) from None
            except ValueError as error:
                raise self.error(f"not valid JSON: {error}") from None
            else:
                if end < len(self._text) - 20 or not self._refill():  # a number may go on in the next block
                    if advance:
                        self._held += end - self._at + _VALUE_OVERHEAD
                        self._move(end)
                    if self._held > limits.RECORD_SIZE:
                        raise self.error(limits.TOO_LARGE)
                    return value

    def release(self) -> None:
        self._held = 0

    def items(self, closing: str) -> Iterator[int]:
        """Stops before each item of the array or object just opened, and gives its line."""
        while self.peek() != closing:
            yield self.line
            if self.take("," + closing) == closing:
                return
        self.take(closing)


def _elements(cursor: _Cursor, key: str | None) -> Iterator[Record | Reject]:
    for line in cursor.items("]"):
        yield _record(line, cursor.value(), key)
        cursor.release()


def _record(line: int, row: Any, key: str | None = None) -> Record | Reject:
    if not isinstance(row, dict):
        return Reject(line, "it is not a JSON object", json.dumps(row))
    if key and key not in _ENVELOPES and "publishing_date" in row:  # fundus keys its lists by publisher
        row.setdefault("publisher", key)
    return Record(line, row)


def _object(cursor: _Cursor, mapped: Sequence[str], depth: int) -> Iterator[Record | Reject]:
    """An article, unless it turns out to be an envelope around some."""
    members: dict[str, Any] = {}
    start, is_envelope = cursor.line, depth > 0
    cursor.take("{")
    for _ in cursor.items("}"):
        key = str(cursor.value())
        cursor.take(":")
        # An article's own lists, of images or related stories, are not the archive.
        may_hold_articles = cursor.peek() in "[{" and known_columns(islice(members, 100), mapped, "body") < 2
        if cursor.peek() == "[":
            cursor.take("[")
            first = cursor.value(advance=False) if cursor.peek() == "{" else {}
            named = key in _ENVELOPES and (known_columns(first, mapped) or cursor.peek() == "]")
            if may_hold_articles and (named or known_columns(first, mapped, need="body") >= 3):
                is_envelope |= bool(first) or key == "articles"
                yield from _elements(cursor, key)
            else:
                members[key] = [cursor.value() for _ in cursor.items("]")]
        elif cursor.peek() == "{" and key == "response" and may_hold_articles and not depth:
            is_envelope = True
            yield from _object(cursor, mapped, depth + 1)
        else:
            members[key] = cursor.value()
    if not is_envelope or known_columns((k for k, v in members.items() if v), need="body") >= 3:
        yield from (_record(start, row) for row in _rows(members, mapped))


def _rows(members: dict[str, Any], mapped: Sequence[str]) -> list[Any]:
    """pandas writes a table as {column: {row: value}}, or as {row: {column: value}}."""
    tables = list(members.values())
    if not tables or not all(isinstance(table, dict) for table in tables):
        return [members]
    if not known_columns(members, mapped):
        return tables
    if all(table.keys() == tables[0].keys() for table in tables) and not known_columns(tables[0], mapped):
        return [{column: table[row] for column, table in members.items()} for row in tables[0]]
    return [members]
