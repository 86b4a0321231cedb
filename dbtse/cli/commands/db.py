"""`dbtse db`."""

import typer

from dbtse.cli.output import show, tell
from dbtse.cli.session import choice, open_archive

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
    from dbtse.cli.progress import TerminalProgress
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
