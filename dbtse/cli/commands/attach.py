"""`dbtse attach`, `sync` and `detach`."""

from typing import Annotated

import typer

from dbtse.cli import loading
from dbtse.cli.loading import DateOrderOption, MapOption, SourceOption
from dbtse.cli.options import assignments
from dbtse.cli.output import counted, show, tell
from dbtse.cli.session import open_archive

app = typer.Typer()
Table = Annotated[str, typer.Argument(metavar="TABLE", help="A table or view, written as in SQL.")]


@app.command()
def attach(
    table: Table,
    map: MapOption = None,
    source: SourceOption = None,
    date_order: DateOrderOption = None,
    time_zone: Annotated[
        str | None,
        typer.Option(metavar="ZONE", help="Where a timestamptz falls on its day. Default: the database's."),
    ] = None,
) -> None:
    """Follow a table or view in the same database, and load it. Needs only SELECT there."""
    from dbtse.pipeline.attach import attach
    from dbtse.pipeline.ingest import Refresh

    columns = assignments(map, "--map")
    with open_archive() as archive:
        done = attach(archive, table, columns, source=source, date_order=date_order, time_zone=time_zone)
    tell(f"Mapping: {', '.join(f'{field}={column}' for field, column in done.columns.items())}")
    tell(f"Time zone: {done.time_zone}" if "published_at" in done.columns else loading.NO_DATE_COLUMN)
    status = loading.show_refreshes([Refresh(done.name, done.loaded)])
    collection = done.name.replace("'", "''")
    tell(
        f"Results join back with: {done.name} AS t JOIN dbtse.articles AS a "
        f"ON a.collection = '{collection}' AND a.external_id = {done.key} "
        "JOIN dbtse.timeline AS r ON r.article_id = a.article_id"
    )
    raise typer.Exit(status)


@app.command()
def sync(only: Annotated[list[str] | None, typer.Argument(metavar="[TABLE]...")] = None) -> None:
    """Pick up the inserts, edits and deletions of attached tables."""
    from dbtse.pipeline.attach import sync_tables

    with open_archive() as archive:
        refreshes = sync_tables(archive, only or ())
    if not refreshes:
        show("No table is attached. See `dbtse attach --help`.")
    raise typer.Exit(loading.show_refreshes(refreshes))


@app.command()
def detach(
    table: Table,
    delete_articles: Annotated[
        bool,
        typer.Option("--delete-articles", help="Also delete its articles and their results."),
    ] = False,
) -> None:
    """Stop following a table. The table itself is not touched."""
    from dbtse.pipeline.attach import detach

    with open_archive() as archive:
        articles = detach(archive, table, delete_articles=delete_articles)
    fate = "Deleted" if delete_articles else "Kept"
    show(f"Detached {table}. {fate} {counted(articles, 'article')} from it.")
