"""RIS, the citation format in which library databases export newspaper articles."""

import re
from collections.abc import Iterator

from dbtse.contracts.reader import InputFile, Record
from dbtse.model.article import Reject

TAGGED = re.compile(r"([A-Z][A-Z0-9])  - ?(.*)")
COLUMNS = {"ID": "id", "JO": "source", "DA": "published_at", "TI": "title", "AB": "body", "UR": "url"}


class Ris:
    """RIS citations of newspaper articles."""

    def read(self, file: InputFile) -> Iterator[Record | Reject]:
        start, column = 0, ""
        values: dict[str, str] = {}
        with file.text() as lines:
            for number, line in enumerate(lines, 1):
                if not (tagged := TAGGED.match(line)):
                    if values:
                        values[column] += line
                    elif line.strip():
                        yield Reject(number, "it is outside any citation", line)
                elif tagged[1] == "ER":
                    yield Record(start or number, values)
                    start, values = 0, {}
                else:
                    start, column = start or number, COLUMNS.get(tagged[1], tagged[1])
                    values[column] = values.get(column, "") + tagged[2] + "\n"
        if values:
            yield Reject(start, "it has no closing ER line", str(values))
