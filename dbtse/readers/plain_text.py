"""A text file that holds one article."""

from collections.abc import Iterator

from dbtse.contracts.reader import InputFile, Record
from dbtse.readers.files import STDIN, whole

_LONGEST_TITLE = 300


class PlainText:
    """One article, with its path for an id. A first line that stands apart is its title."""

    def read(self, file: InputFile) -> Iterator[Record]:
        with file.text() as stream:
            stream.reconfigure(newline=None)  # type: ignore[attr-defined]
            text = whole(stream, file.name).strip()
        first, _, rest = text.partition("\n")
        titled = rest and len(first) <= _LONGEST_TITLE and not rest.partition("\n")[0].strip()
        title, body = (first, rest) if titled else ("", text)
        yield Record(1, {"id": None if file.name == STDIN else file.name, "title": title, "body": body})
