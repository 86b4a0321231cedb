"""JSON Lines: one object a line."""

import json
from collections.abc import Iterator
from typing import IO, Any

import orjson

from dbtse.contracts.reader import InputFile, Record
from dbtse.model.article import Reject
from dbtse.readers import limits
from dbtse.readers.files import bounded_lines


class JsonLines:
    """JSON Lines: one object a line."""

    def read(self, file: InputFile) -> Iterator[Record | Reject]:
        stream: IO[Any] = file.binary() if file.encoding == "utf-8" else file.text()
        with stream:
            number = 0
            for line in bounded_lines(stream):
                try:
                    row = orjson.loads(line) if len(line) <= limits.RECORD_SIZE else None
                except orjson.JSONDecodeError:
                    row = None
                # orjson rounds an integer of over 64 bits to a float, which would spoil an id.
                if type(row) is dict and type(row.get("id")) is not float:
                    number += 1
                    yield Record(number, row)
                    continue
                text = line if isinstance(line, str) else line.decode("utf-8-sig", "dbtse.mark")
                for part in text.rstrip("\r\n").split("\r"):
                    number += 1
                    if part and not part.isspace():
                        yield _lenient(number, part)


def _lenient(number: int, line: str) -> Record | Reject:
    """The standard parser also takes what Python writes and strict JSON forbids: NaN, lone surrogates."""
    if len(line) > limits.RECORD_SIZE:
        return Reject(number, limits.TOO_LARGE, line)
    try:
        row = json.loads(line, strict=False)
    except RecursionError:
        return Reject(number, limits.TOO_DEEP, line)
    except ValueError as error:
        return Reject(number, f"it is not valid JSON: {str(error).replace('line 1 ', '')}", line)
    return Record(number, row) if isinstance(row, dict) else Reject(number, "it is not a JSON object", line)
