"""The `dbtse.readers` plugin: it cuts one file into records, and dbtse makes articles of them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, BinaryIO, NamedTuple, Protocol, TextIO

from dbtse.model.article import Reject


class Record(NamedTuple):
    line: int
    """Where the record starts, counted from 1; its position in formats that have no lines."""
    values: Mapping[str, Any]
    """Columns as the file names and writes them. Mapping, dates and cleaning are done afterwards."""
    date_origin: str = "column"
    """Or "markup", where the date was found in a document's tags."""


class InputFile(Protocol):
    """A file, standard input or a download. Each stream starts at the beginning, decompressed."""

    name: str

    @property
    def encoding(self) -> str:
        """The codec that the user named, or else the detected one."""

    @property
    def mapped_columns(self) -> Sequence[str]:
        """The columns that the user named with --map, which help to find a header."""

    def binary(self) -> BinaryIO: ...

    def text(self) -> TextIO:
        """Decoded, with line ends as written."""

    def note(self, message: str) -> None:
        """Tell the user of a choice made in reading."""


class Reader(Protocol):
    def read(self, file: InputFile) -> Iterator[Record | Reject]:
        """Every record in order, with a Reject for each bad one; InputError if the whole file is bad.

        A file may be read twice, even at once, so a reader keeps no state.
        """
