"""`dbtse evaluate`: each module here adds one of its commands."""

import typer

from dbtse.cli.discovery import add_commands

evaluate = typer.Typer(help="Score methods on your own archive, beside baselines.", no_args_is_help=True)
add_commands(evaluate, __name__)
app = typer.Typer()
app.add_typer(evaluate, name="evaluate")
