"""`dbtse sql`."""

import sys
from typing import Annotated

import typer

from dbtse.cli.options import FormatOption
from dbtse.cli.output import Format, print_rows
from dbtse.cli.session import open_archive

app = typer.Typer()


@app.command()
def sql(
    query: Annotated[str, typer.Argument(help="SQL, or - to read it from standard input.")],
    format: FormatOption = Format.table,
) -> None:
    """Run SQL on the archive and print the result."""
    from dbtse.pipeline.status import sql

    with open_archive() as archive:
        table = sql(archive, sys.stdin.read() if query == "-" else query)
    if table.columns:
        print_rows(*table, format)
