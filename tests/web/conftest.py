"""The sample archive, with some Japanese and some markup added, behind a real `dbtse serve`."""

import os
import shutil
import subprocess
import sys

import psycopg
import pytest
from hostile import ARTICLES
from playwright.sync_api import sync_playwright

from dbtse.pipeline.archive import connect
from dbtse.pipeline.demo import SAMPLE
from dbtse.pipeline.estimate import estimate
from dbtse.pipeline.ingest import ingest, ingest_records
from dbtse.pipeline.match import match
from dbtse.pipeline.read_only import ReadOnlySessions
from dbtse.web.app import create_app

JAPANESE = {
    "id": "ja-1",
    "source": "港新聞",
    "language": "ja",
    "published_at": "2024-01-08",
    "title": "台風で空港が閉鎖",
    "body": "台風の接近により、１月８日、空港は終日閉鎖された。",
}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture(scope="session")
def filled(shared_home):
    """The name of a database to copy."""
    with psycopg.connect(shared_home.url("postgres"), autocommit=True) as admin:
        admin.execute("CREATE DATABASE filled TEMPLATE with_schema")
        with connect(shared_home.url("filled")) as archive:
            ingest(archive, SAMPLE)
            ingest_records(archive, [JAPANESE, *ARTICLES])
            # Loading may drop such addresses, but plain SQL can always put them there.
            with psycopg.connect(archive.db.url) as connection:
                for article in ARTICLES:
                    update = (
                        "UPDATE dbtse.articles SET url = %s, title = %s, body = %s WHERE external_id = %s"
                    )
                    connection.execute(update, [article[field] for field in ("url", "title", "body", "id")])
            estimate(archive)
            match(archive)
        admin.execute("CREATE DATABASE served TEMPLATE filled")
    return "filled"


@pytest.fixture
def url(new_database, filled):
    return new_database(filled)


@pytest.fixture
def client_of():
    opened = []

    def make(url, hosts=()):
        opened.append(ReadOnlySessions(url))
        return create_app(opened[-1], hosts).test_client()

    yield make
    for sessions in opened:
        sessions.close()


@pytest.fixture
def client(url, client_of):
    return client_of(url)


@pytest.fixture
def key(query):
    return lambda name: query("SELECT article_id FROM dbtse.articles WHERE external_id = %s", [name])[0][0]


@pytest.fixture(scope="session")
def site(shared_home, filled):
    """The address of a running server, with no slash at its end."""
    line = [sys.executable, "-m", "dbtse", "serve", "--port", "0", "--database", shared_home.url("served")]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip().removesuffix("/")
        finally:
            server.terminate()


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not path:
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def page(browser, site):
    """A tab that fails the test if it opens a dialog, logs an error or asks another site for anything."""
    page, faults = browser.new_page(), []

    def refuse(route):
        faults.append(route.request.url)
        route.abort()

    page.route(lambda address: not address.startswith((f"{site}/", "file:")), refuse)
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    yield page
    page.close()
    assert faults == []
