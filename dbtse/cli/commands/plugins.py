"""`dbtse plugins`."""

import typer

from dbtse.cli.options import FormatOption
from dbtse.cli.output import Format, print_rows

app = typer.Typer()


@app.command()
def plugins(format: FormatOption = Format.table) -> None:
    """List the readers, analyzers, estimators and matchers that are installed."""
    from dbtse.plugins.registry import Plugin, catalogue

    print_rows(Plugin._fields, catalogue(), format)
