"""`dbtse uninstall`."""

from typing import Annotated

import typer

from dbtse.cli.output import show
from dbtse.cli.progress import TerminalProgress
from dbtse.cli.session import choice
from dbtse.errors import InputError

app = typer.Typer()


@app.command()
def uninstall(
    yes: Annotated[bool, typer.Option("--yes", help="Confirm that the archive is to be deleted.")] = False,
) -> None:
    """Drop dbtse's articles, results and schema from the database. Your own objects stay."""
    from dbtse.pipeline.uninstall import uninstall

    if not yes:
        raise InputError("this deletes every article and result that dbtse holds. Pass --yes to go ahead.")
    uninstall(choice.database, progress=TerminalProgress(), demo=choice.demo)
    show("dbtse is removed from the database.")
