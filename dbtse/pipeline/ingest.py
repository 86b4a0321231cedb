"""Loading files, folders and URLs into the archive."""

import json
import tempfile
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dbtse.contracts.reader import Record
from dbtse.contracts.toolkit import Progress, Silent
from dbtse.errors import InputError
from dbtse.model.article import Article, Reject
from dbtse.pipeline.archive import Archive
from dbtse.pipeline.store import Stored, store_articles
from dbtse.plugins import registry
from dbtse.readers.articles import ReadOptions
from dbtse.readers.files import STDIN, LocalFile
from dbtse.readers.intake import Intake
from dbtse.readers.locations import Location, is_url, locate

if TYPE_CHECKING:
    from dbtse.readers.http import Client

Inputs = str | Path | Iterable[str | Path]
_RECORDS = "records"
CONFLICT = (
    "it is stored already with another text, day or topic; --replace overwrites it. "
    "If different articles share an id or a URL, load them with --map id= or --map url="
)


@dataclass
class Loaded:
    intake: Intake
    """How the input was read, and what was rejected, conflicts included."""
    stored: Stored
    removed: int = 0
    """Articles whose rows have left an attached table."""


@dataclass
class Refresh:
    """What came of reading a followed feed or table again."""

    name: str
    loaded: Loaded | None = None
    """None after an error, and for a feed whose server says that it has not changed."""
    error: str | None = None


@dataclass
class Preview:
    intake: Intake
    first: list[Article]


def ingest(
    archive: Archive,
    inputs: Inputs,
    options: ReadOptions | None = None,
    *,
    replace: bool = False,
    pages: bool = False,
    relevance: Path | None = None,
) -> Loaded:
    """Load paths, URLs or "-" in one transaction.

    `pages` fetches the text behind the links of feeds at URLs. `relevance` is a TDT file of topic labels.
    """
    intake = new_intake(options, archive.progress)
    with _articles(intake, inputs, archive.progress, pages, relevance) as articles:
        return load(archive, intake, articles, replace=replace)


def ingest_records(
    archive: Archive,
    records: Iterable[Mapping[str, Any]],
    options: ReadOptions | None = None,
    *,
    replace: bool = False,
) -> Loaded:
    """Load mappings, such as a data frame's rows, as if they were the lines of a JSON Lines file."""
    numbered = [Record(position, record) for position, record in enumerate(records, 1)]
    intake = new_intake(options, archive.progress)
    return load(archive, intake, intake.read(_RECORDS, _RECORDS, lambda: numbered), replace=replace)


def preview(
    inputs: Inputs,
    options: ReadOptions | None = None,
    *,
    progress: Progress | None = None,
    relevance: Path | None = None,
    rows: int = 5,
) -> Preview:
    """Read everything as `ingest` would, with no database."""
    progress = progress or Silent()
    intake = new_intake(options, progress)
    with _articles(intake, inputs, progress, False, relevance) as articles:
        first = list(islice(articles, rows))
        deque(articles, maxlen=0)
    return Preview(intake, first)


def new_intake(options: ReadOptions | None, progress: Progress) -> Intake:
    if options and options.format:
        registry.load("reader", options.format)  # to fail before anything is fetched or read
    formats = registry.names("reader")
    return Intake(options or ReadOptions(), formats, lambda name: registry.create("reader", name), progress)


def load(archive: Archive, intake: Intake, articles: Iterable[Article], *, replace: bool) -> Loaded:
    """Store what an intake yields, and its rejects."""
    with archive.writing():
        stored = store_articles(archive, articles, replace=replace)
        for conflict in stored.conflicts:
            fields = {
                name: value for name, value in conflict._asdict().items() if name not in ("file", "line")
            }
            raw = json.dumps(fields, ensure_ascii=False)
            intake.rejects.add(Reject(conflict.line, CONFLICT, raw, conflict.file))
        # Standard input is new data each time, so its earlier rejects are still of use.
        archive.db.execute("rejects.forget", files=[name for name in intake.names if name != STDIN])
        if intake.rejects:
            archive.db.copy_rows("rejects.copy", intake.rejects)
    return Loaded(intake, stored)


@contextmanager
def _articles(
    intake: Intake, inputs: Inputs, progress: Progress, pages: bool, relevance: Path | None
) -> Iterator[Iterator[Article]]:
    """Downloads and pipes are read to their end first, so that no writer waits on the network."""
    locations: list[Location] = []
    clients: dict[str, Client] = {}
    with tempfile.TemporaryDirectory(prefix="dbtse-") as folder:
        for position, given in enumerate([inputs] if isinstance(inputs, str | Path) else inputs):
            spare = Path(folder, str(position))
            if is_url(given):
                location, clients[str(given)] = _download(str(given), spare, progress)
                locations.append(location)
            else:
                locations += locate(given, spare)
        articles = intake.read_files(locations)
        if pages:
            articles = iter(_with_pages(articles, clients, progress))
        yield _labelled(articles, relevance, progress) if relevance else articles


def _download(url: str, spare: Path, progress: Progress) -> tuple[Location, "Client"]:
    from dbtse.readers.http import DOWNLOAD, Client

    client = Client()
    with progress.stage("Downloading"), spare.open("wb") as copy:
        client.fetch(url, copy, DOWNLOAD)
    return Location(spare, url), client


def _with_pages(
    articles: Iterable[Article], clients: Mapping[str, "Client"], progress: Progress
) -> list[Article]:
    from dbtse.readers.http import FetchError
    from dbtse.readers.linked_pages import LinkedPages

    if not clients:
        raise InputError("--pages follows the links of a feed at a URL, and no URL was given.")
    items, linked = list(articles), LinkedPages()
    with progress.stage("Fetching pages", len(items)) as advance:
        for position, item in enumerate(items):
            if item.url and item.file in clients:
                try:
                    items[position] = linked.complete(item, clients[str(item.file)])
                except FetchError as error:
                    progress.note(f"{error} The feed's own text is kept.")
            advance(1)
    return items


def _labelled(articles: Iterable[Article], relevance: Path, progress: Progress) -> Iterator[Article]:
    from dbtse.readers.sgml import relevant_topics

    topics, labelled = relevant_topics(LocalFile(relevance, str(relevance))), 0
    for article in articles:
        topic = topics.get(article.external_id or "")
        labelled += topic is not None
        yield article._replace(topic=topic) if topic else article
    if not labelled:
        raise InputError(f"No docno in {relevance} is the id of one of these articles.")
    progress.note(f"{relevance} gives a topic to {labelled:,} of the articles.")
