"""Following feeds: each pull stores what is new or changed, one feed at a time."""

import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from xxhash import xxh3_64_intdigest

from dbtse.errors import InputError
from dbtse.model.article import Article
from dbtse.pipeline.archive import Archive
from dbtse.pipeline.ingest import Loaded, Refresh, load, new_intake
from dbtse.readers.articles import ReadOptions
from dbtse.readers.dates import Order
from dbtse.readers.files import LocalFile
from dbtse.readers.formats import detect_format
from dbtse.readers.http import Client, Fetched, FetchError, web_address
from dbtse.readers.locations import Location
from dbtse.readers.values import as_label, as_name, outlet_of_url

if TYPE_CHECKING:
    from dbtse.readers.linked_pages import LinkedPages

_FEED_FORMATS = ("feed", "jsonfeed")
_DOWNLOADS_AT_ONCE = 8


def add_feed(
    archive: Archive,
    url: str,
    *,
    source: str | None = None,
    pages: bool | None = None,
    date_order: Order | None = None,
) -> bool:
    """Follow a feed, or change the given options of one that is followed. True if it is new."""
    web_address(url)
    if pages:
        _linked_pages()  # to say now if the extra is missing
    settings = {"url": url, "source": source, "pages": pages, "date_order": date_order}
    with archive.writing():
        return not archive.db.execute("feeds.change", **settings) and bool(
            archive.db.execute("feeds.add", **settings)
        )


def list_feeds(archive: Archive) -> list[Any]:
    """The rows of dbtse.feeds."""
    return archive.db.rows("feeds.list")


def remove_feed(archive: Archive, feed: str) -> None:
    """Stop following a feed, named by its URL or its number. Its articles stay."""
    with archive.writing():
        archive.db.execute("feeds.remove", feed_id=_named(archive, [feed])[0].feed_id)


def pull_feeds(archive: Archive, only: Sequence[str] = ()) -> list[Refresh]:
    """Pull all feeds, or those named. Each is stored by itself, and one that fails stops no other."""
    feeds = _named(archive, only) if only else list_feeds(archive)
    linked = _linked_pages() if any(feed.pages for feed in feeds) else None
    pulls = []
    with (
        tempfile.TemporaryDirectory(prefix="dbtse-") as folder,
        archive.progress.stage("Pulling feeds", len(feeds)) as advance,
    ):
        for download in _downloads(feeds, Path(folder)):
            pull = Refresh(download.feed.url)
            try:
                fetched = download.answer.result()
                if fetched.changed:
                    pull.loaded = _store(archive, download, fetched, linked)
            except InputError as error:
                pull.error = as_label(str(error))
            is_private = download.client.is_private
            archive.db.execute(
                "feeds.tried", feed_id=download.feed.feed_id, is_private=is_private, error=pull.error
            )
            pulls.append(pull)
            advance(1)
    return pulls


def _named(archive: Archive, names: Sequence[str]) -> list[Any]:
    feeds = {name: feed for feed in list_feeds(archive) for name in (feed.url, str(feed.feed_id))}
    for name in names:
        if name not in feeds:
            raise InputError(f"{name} is not a followed feed. See `dbtse feeds list`.")
    return [feeds[name] for name in dict.fromkeys(names)]


def _linked_pages() -> "LinkedPages":
    from dbtse.readers.linked_pages import LinkedPages

    return LinkedPages()


@dataclass
class _Download:
    feed: Any
    path: Path
    client: Client
    answer: Future[Fetched] = field(default_factory=Future)

    def fetch(self) -> Fetched:
        known = {"If-None-Match": self.feed.etag, "If-Modified-Since": self.feed.last_modified}
        with self.path.open("wb") as copy:
            return self.client.fetch(self.feed.url, copy, headers={k: v for k, v in known.items() if v})


def _downloads(feeds: Iterable[Any], folder: Path) -> Iterator[_Download]:
    """Hosts are asked side by side, and each for one feed at a time."""
    hosts: dict[str | None, list[_Download]] = {}
    downloads = []
    for feed in feeds:
        download = _Download(feed, folder / str(feed.feed_id), Client(feed.is_private is not False))
        downloads.append(download)
        hosts.setdefault(outlet_of_url(feed.url), []).append(download)

    def fetch_in_turn(queue: list[_Download]) -> None:
        for download in queue:
            try:
                download.answer.set_result(download.fetch())
            except Exception as error:
                download.answer.set_exception(error)

    pool = ThreadPoolExecutor(_DOWNLOADS_AT_ONCE)
    try:
        pool.map(fetch_in_turn, hosts.values())
        yield from downloads
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _store(archive: Archive, download: _Download, fetched: Fetched, linked: "LinkedPages | None") -> Loaded:
    feed = download.feed
    format = detect_format(LocalFile(download.path, feed.url), _FEED_FORMATS)
    if format not in _FEED_FORMATS:
        raise InputError(f"{feed.url} is not an RSS, Atom or JSON feed.")
    intake = new_intake(ReadOptions(format, source=feed.source, date_order=feed.date_order), archive.progress)
    items = _told_apart(list(intake.read_files([Location(download.path, feed.url)])))
    title = feed.title or _distinct_title(archive, feed, items)
    now = datetime.now(UTC)

    done, completed = set(feed.item_digests), set(feed.completed_links)
    digests, fresh, pending = [], [], False
    for item in items:
        digest = xxh3_64_intdigest(repr(item._replace(line=None)).encode()) >> 1
        if digest in done:
            digests.append(digest)
            continue
        if not feed.source and title and item.source == _feed_title(item):
            item = item._replace(source=title)
        lasting = True
        try:
            if linked and feed.pages and item.url:
                item = linked.complete(item, download.client)
                completed.add(item.url)
            else:
                completed.discard(item.url)
            fresh.append(item)
        except FetchError as error:
            archive.progress.note(f"{error} The text at hand is kept.")
            if item.url not in completed:  # or the feed's summary would replace the page's text
                fresh.append(item)
            lasting = error.lasting
        pending |= not lasting
        if lasting:
            digests.append(digest)

    with archive.writing():
        loaded = load(archive, intake, (_seen_at(item, now) for item in fresh), replace=True)
        archive.db.execute(
            "feeds.pulled",
            feed_id=feed.feed_id,
            title=title,
            # While pages are still owed, the next pull must get the whole feed again.
            etag=None if pending else as_label(fetched.headers.get("etag")),
            last_modified=None if pending else as_label(fetched.headers.get("last-modified")),
            item_digests=digests,
            completed_links=[item.url for item in items if item.url in completed],
        )
    loaded.stored.present += len(items) - len(fresh)
    return loaded


def _told_apart(items: list[Article]) -> list[Article]:
    """Items with no id that share a link, as a live blog's do, take their headlines for ids."""
    links = Counter(url for url, _ in {(item.url, item.title) for item in items if not item.external_id})
    return [
        item._replace(external_id=f"{item.url} {item.title}")
        if item.url and not item.external_id and links[item.url] > 1
        else item
        for item in items
    ]


def _distinct_title(archive: Archive, feed: Any, items: Iterable[Article]) -> str | None:
    """Two sites that both call their feed "News" would otherwise overwrite each other's item 1."""
    title, host = next(filter(None, map(_feed_title, items)), None), outlet_of_url(feed.url)
    taken = any(other.title == title and outlet_of_url(other.url) != host for other in list_feeds(archive))
    return f"{title} ({host})" if title and taken else title


def _feed_title(item: Article) -> str | None:
    return as_name((item.extra or {}).get("feed_title"))


def _seen_at(item: Article, now: datetime) -> Article:
    if item.published_on or item.not_after:
        return item._replace(fetched_at=now)
    return item._replace(fetched_at=now, not_after=now.date(), date_origin="crawl")
