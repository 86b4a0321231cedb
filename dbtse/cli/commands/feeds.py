"""`dbtse feeds`."""

from typing import Annotated

import typer

from dbtse.cli import loading
from dbtse.cli.loading import DateOrderOption
from dbtse.cli.options import FormatOption
from dbtse.cli.output import Format, print_rows, show
from dbtse.cli.session import open_archive

app = typer.Typer()
feeds = typer.Typer(help="Follow RSS, Atom and JSON feeds.", no_args_is_help=True)
app.add_typer(feeds, name="feeds")


@feeds.command()
def add(
    urls: Annotated[list[str], typer.Argument(metavar="URL...")],
    source: Annotated[
        str | None, typer.Option(metavar="OUTLET", help="The outlet. Default: the feed's title.")
    ] = None,
    pages: Annotated[
        bool | None, typer.Option("--pages/--no-pages", help="Also fetch the text of the linked pages.")
    ] = None,
    date_order: DateOrderOption = None,
) -> None:
    """Follow feeds, or change the options of followed ones. `dbtse feeds pull` then fetches them."""
    from dbtse.pipeline.feeds import add_feed

    with open_archive() as archive, archive.writing():
        new = [add_feed(archive, url, source=source, pages=pages, date_order=date_order) for url in urls]
    for url, is_new in zip(urls, new, strict=True):
        show(f"Following {url}" if is_new else f"Still following {url}")


@feeds.command("list")
def list_(format: FormatOption = Format.table) -> None:
    """The followed feeds, and how each last fared."""
    from dbtse.pipeline.feeds import list_feeds

    with open_archive() as archive:
        rows = [
            (
                f.feed_id,
                f.url,
                f.source or f.title,
                f.pages,
                f.pulled_at and f.pulled_at.replace(microsecond=0),
                f.error,
            )
            for f in list_feeds(archive)
        ]
    print_rows(("feed_id", "url", "source", "pages", "pulled_at", "error"), rows, format)


@feeds.command()
def remove(feed: Annotated[str, typer.Argument(metavar="URL|NUMBER")]) -> None:
    """Stop following a feed. Its articles stay."""
    from dbtse.pipeline.feeds import remove_feed

    with open_archive() as archive:
        remove_feed(archive, feed)
    show(f"Stopped following {feed}. Its articles stay.")


@feeds.command()
def pull(only: Annotated[list[str] | None, typer.Argument(metavar="[URL|NUMBER]...")] = None) -> None:
    """Fetch what is new. Exit status 3 means that some feeds or items failed, and 1 that all feeds did."""
    from dbtse.pipeline.feeds import pull_feeds

    with open_archive() as archive:
        pulls = pull_feeds(archive, only or ())
    if not pulls:
        show("No feed is followed. Add one with `dbtse feeds add URL`.")
    raise typer.Exit(loading.show_refreshes(pulls))
