"""`dbtse db`."""

from pathlib import Path
from typing import Annotated

import typer

from dbtse.cli.output import show, tell
from dbtse.cli.progress import TerminalProgress
from dbtse.cli.session import choice, open_archive
from dbtse.errors import InputError

db = typer.Typer(help="Manage the private server and the schema.", no_args_is_help=True)
app = typer.Typer()
app.add_typer(db, name="db")


@db.command()
def start() -> None:
    """Start the private server and create the schema. Any other command does so too."""
    with open_archive() as archive:
        tell(f"Ready: {archive.db.place}")


@db.command()
def stop() -> None:
    """Stop the private server. The data stays."""
    from dbtse.pipeline.private_server import stop_server

    tell("Stopped." if stop_server(TerminalProgress()) else "The private server is not running.")


@db.command()
def url() -> None:
    """Print the URL for SQL clients, as in: psql "$(dbtse db url)"."""
    from dbtse.pipeline.archive import own_server

    with open_archive() as archive:
        show(
            archive.db.url_without_password
            if own_server(choice.database) and not choice.demo
            else archive.db.url
        )


@db.command()
def upgrade() -> None:
    """Bring the schema up to this release, in one transaction."""
    with open_archive(upgrade=True):
        tell("The schema is up to date.")


def _require_private() -> None:
    from dbtse.pipeline.archive import own_server

    if own_server(choice.database) or choice.demo:
        raise InputError(
            "backup and restore are for the private archive. Elsewhere, use pg_dump and pg_restore"
        )


@db.command()
def backup(file: Annotated[Path, typer.Argument(help="The file to write.")]) -> None:
    """Write the private database to one file."""
    from dbtse.pipeline.private_server import backup

    _require_private()
    backup(file, TerminalProgress())
    tell(f"Wrote {file} ({file.stat().st_size / 1e6:,.1f} MB).")


@db.command()
def restore(
    file: Annotated[Path, typer.Argument(help="A file from `dbtse db backup`.")],
    replace: Annotated[bool, typer.Option("--replace", help="Discard what the database holds now.")] = False,
) -> None:
    """Load a backup into the private server. If that fails, nothing changes."""
    from dbtse.pipeline.private_server import restore

    _require_private()
    restore(file, TerminalProgress(), replace=replace)
    tell("Restored.")
