"""The full text behind a feed's links, fetched as robots.txt allows and at a polite rate."""

import io
import time
from urllib.parse import urlsplit

from protego import Protego

from dbtse.model.article import Article
from dbtse.readers import limits
from dbtse.readers.files import decoded
from dbtse.readers.http import AGENT, Allowance, Client, FetchError
from dbtse.readers.limits import BadRecord
from dbtse.readers.pages import page_values
from dbtse.readers.publication import AmbiguousDates, DateColumns
from dbtse.readers.values import as_text

PAUSE_SECONDS = 1.0
LONGEST_PAUSE_SECONDS = 60.0
MOST_FAILURES = 3
_ROBOTS = Allowance(limits.MIB, 30)


class LinkedPages:
    """Remembers each site's rules and pace across feeds."""

    def __init__(self) -> None:
        self._rules: dict[str, Protego | None] = {}
        self._last_request: dict[str, float] = {}
        self._failures: dict[str, int] = {}

    def complete(self, article: Article, client: Client) -> Article:
        """The article with its page's text, and with its page's date if it had none."""
        url, content = str(article.url), io.BytesIO()
        site = _site(url)
        if self._failures.get(site, 0) >= MOST_FAILURES:
            raise FetchError(url, "its site keeps failing")
        try:
            fetched = client.fetch(url, content, before_request=lambda hop: self._take_turn(hop, client))
        except FetchError as error:
            self._failures[site] = self._failures.get(site, 0) + (not error.lasting)
            raise
        self._failures[site] = 0
        try:
            if "html" not in fetched.headers.get("content-type", "html").lower():
                raise BadRecord("it is not an HTML page")
            page = page_values(decoded(content.getvalue()), url)
            article = article._replace(body=max(as_text(page["body"]), article.body, key=len))
        except BadRecord as error:
            raise FetchError(url, str(error), lasting=True) from None
        if article.published_on or not page["published_at"]:
            return article
        written = as_text(page["published_at"])
        try:
            dates, _ = DateColumns(url, None, lambda field: [written]).read(
                written, None, None, None, "markup"
            )
        except AmbiguousDates:
            return article
        return article._replace(**dates._asdict()) if dates.published_on else article

    def _take_turn(self, url: str, client: Client) -> None:
        site = _site(url)
        if site not in self._rules:
            self._rules[site] = _rules_of(site, client)
            self._last_request[site] = time.monotonic()
        rules = self._rules[site]
        if rules is None:
            raise FetchError(url, "its site's robots.txt cannot be read")
        if not rules.can_fetch(url, AGENT):
            raise FetchError(url, "robots.txt forbids it", lasting=True)
        pause = max(PAUSE_SECONDS, rules.crawl_delay(AGENT) or 0)
        if pause > LONGEST_PAUSE_SECONDS:
            raise FetchError(url, f"robots.txt asks for {pause:g} seconds between pages", lasting=True)
        time.sleep(max(0, self._last_request[site] + pause - time.monotonic()))
        self._last_request[site] = time.monotonic()


def _site(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}".lower()


def _rules_of(site: str, client: Client) -> Protego | None:
    """As RFC 9309 has it, a missing file allows everything and a failing server nothing."""
    content = io.BytesIO()
    try:
        client.fetch(f"{site}/robots.txt", content, _ROBOTS)
    except FetchError as error:
        if error.lasting and error.status is None:
            raise
        return Protego.parse("") if error.lasting else None
    return Protego.parse(content.getvalue().decode("utf-8-sig", "replace"))
