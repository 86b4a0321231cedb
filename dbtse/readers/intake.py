"""Read many inputs into one stream of articles, and keep the account of all that was not one."""

import pickle
import tempfile
import weakref
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache, partial

from dbtse.contracts.reader import Reader, Record
from dbtse.contracts.toolkit import Progress
from dbtse.errors import DbtseError, InputError
from dbtse.model.article import Article, Reject
from dbtse.readers import limits
from dbtse.readers.articles import ArticleMaker, Reading, ReadOptions, Records
from dbtse.readers.files import LocalFile
from dbtse.readers.formats import detect_format, format_by_name
from dbtse.readers.locations import Location
from dbtse.readers.publication import AmbiguousDates, Doubts
from dbtse.readers.values import as_json

RAW_LENGTH = limits.MIB


class Rejects:
    """Kept on disk once they are many, since a whole file may be bad."""

    def __init__(self) -> None:
        self._spool = tempfile.SpooledTemporaryFile(4 * limits.MIB)  # noqa: SIM115
        weakref.finalize(self, self._spool.close)  # callers read the rejects long after the load
        self._count = 0

    def __len__(self) -> int:
        return self._count

    def add(self, reject: Reject) -> None:
        self._spool.seek(0, 2)
        clean = reject._replace(
            reason=as_json(reject.reason), raw=as_json(reject.raw[:RAW_LENGTH].rstrip("\r\n"))
        )
        pickle.dump(clean, self._spool)
        self._count += 1

    def __iter__(self) -> Iterator[Reject]:
        self._spool.seek(0)
        return (pickle.load(self._spool) for _ in range(self._count))


class Intake:
    def __init__(
        self,
        options: ReadOptions,
        formats: Collection[str],
        load: Callable[[str], Reader],
        progress: Progress,
    ) -> None:
        self._options, self._formats, self._load, self._progress = options, formats, cache(load), progress
        self.names: dict[str, None] = {}
        self.readings: dict[str, Reading] = defaultdict(Reading)
        self.doubts = Doubts()
        self.rejects = Rejects()
        self.skipped: list[str] = []
        """Files in folders that are in no format we read."""
        self.articles = 0
        self.dated = 0

    def read_files(self, locations: Sequence[Location]) -> Iterator[Article]:
        """A bad file inside a folder is a reject. One that the user named stops the load."""
        sizes = [location.path.stat().st_size for location in locations]
        mapped = [column for column in self._options.columns.values() if column]
        with self._progress.stage("Reading articles", sum(sizes)) as advance:
            for (path, name, in_folder), size in zip(locations, sizes, strict=True):
                file = LocalFile(path, name, self._options.encoding, mapped, cache(self._progress.note))
                shown = 0
                try:
                    for article in self._read_file(file):
                        if file.bytes_read > shown:
                            advance(file.bytes_read - shown)
                            shown = file.bytes_read
                        yield article
                except InputError as error:
                    if not in_folder or isinstance(error, AmbiguousDates):
                        raise
                    if self._options.format or format_by_name(file, self._formats):
                        self.rejects.add(Reject(None, str(error).removeprefix(name).strip(":,. "), "", name))
                    else:
                        self.skipped.append(name)
                advance(size - shown)
        self.check_mapped_columns()

    def _read_file(self, file: LocalFile) -> Iterator[Article]:
        self.names[file.name] = None
        chosen = self._options.format or detect_format(file, self._formats)
        before = self.articles + len(self.rejects)
        yield from self.read(file.name, chosen, partial(_guarded, self._load(chosen), chosen, file))
        if self.articles + len(self.rejects) == before:
            file.note(f"{file.name} holds no records.")
        if file.encoding_used:
            self.readings[chosen].encodings[file.encoding_used] = None

    def read(self, name: str, format: str, records: Records) -> Iterator[Article]:
        self.names[name] = None
        for result in ArticleMaker(name, records, self._options, self.readings[format], self.doubts):
            if isinstance(result, Reject):
                self.rejects.add(result)
            else:
                self.articles += 1
                self.dated += result.published_on is not None
                yield result

    def check_mapped_columns(self) -> None:
        """A misspelt --map would otherwise load everything without that field."""
        readings = [reading for reading in self.readings.values() if reading.columns]
        for field, column in self._options.columns.items():
            if column and readings and not any(field in reading.columns for reading in readings):
                used = [name for names in readings[0].columns.values() for name in names]
                present = ", ".join([*used, *readings[0].unused][:30])
                raise InputError(
                    f"--map {field}={column}: there is no such column. The columns are {present}."
                )


def _guarded(reader: Reader, format: str, file: LocalFile) -> Iterator[Record | Reject]:
    try:
        yield from reader.read(file)
    except DbtseError:
        raise
    except Exception as error:  # a plugin, or a parser on input that its authors never met
        raise InputError(
            f"{file.name}: the {format} reader failed: {type(error).__name__}: {error}"
        ) from error
