"""`dbtse export`."""

import sys
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from dbtse.cli.output import Format, counted, print_rows, show, tell
from dbtse.cli.session import open_archive
from dbtse.errors import InputError

app = typer.Typer()
_BY_SUFFIX = {".csv": "csv", ".json": "json", ".jsonl": "jsonl", ".ndjson": "jsonl", ".parquet": "parquet"}


@app.command()
def export(
    view: Annotated[
        str | None, typer.Argument(metavar="[VIEW]", help="A view or table. Default: timeline.")
    ] = None,
    query: Annotated[str | None, typer.Option(metavar="SQL", help="Export a SELECT instead.")] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Default: standard output.")
    ] = None,
    format: Annotated[
        Literal["csv", "jsonl", "json", "parquet", "table"] | None,
        typer.Option(help="Default: by the file's extension, else csv."),
    ] = None,
) -> None:
    """Write a result view, a table or a query as CSV, JSON Lines, JSON or Parquet."""
    from dbtse.pipeline.export import export, rows_of
    from dbtse.pipeline.tabular import json_objects

    if view and query:
        raise InputError("give a view or --query, not both.")
    chosen: Any = format or (_BY_SUFFIX.get(output.suffix.lower()) if output and output.suffix else "csv")
    if chosen is None:
        raise InputError(f"cannot tell a format from the name {output}. Pass --format.")
    what, on_screen = query or view or "timeline", not output and sys.stdout.isatty()
    if chosen == "parquet" and on_screen:
        raise InputError("Parquet is not text. Pass --output FILE.")
    with open_archive() as archive:
        if output:
            with archive.progress.stage("Exporting"):
                rows = export(archive, what, output, chosen, is_query=bool(query))
            tell(f"Wrote {counted(rows, 'row')} to {output}")
        elif chosen == "table" or on_screen:
            with rows_of(archive, what, is_query=bool(query)) as result:
                if chosen == "jsonl":
                    for line in json_objects(result.columns, result.rows):
                        show(line)
                else:
                    print_rows(result.columns, result.rows, Format(chosen))
        else:
            export(archive, what, sys.stdout.buffer, chosen, is_query=bool(query))
