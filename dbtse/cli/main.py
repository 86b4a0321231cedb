"""The `dbtse` command: gathers the commands, and prints every expected failure as one line."""

import gc
import io
import os
import sys
from typing import Annotated, Any

import typer

from dbtse import __version__
from dbtse.cli.discovery import add_commands
from dbtse.cli.output import tell
from dbtse.cli.session import choice
from dbtse.errors import DbtseError

_HELP = """Put a news archive in order inside PostgreSQL.

Try `dbtse demo`. Then `dbtse ingest FILE`, `dbtse estimate --run` to date the undated articles, and
`dbtse match --run` to find the same story across outlets.
"""
_FIRST = (
    "demo",
    "ingest",
    "estimate",
    "match",
    "update",
    "digest",
    "serve",
    "explain",
    "similar",
    "search",
    "sql",
)
"""The help lists these first, and then the rest."""


def _remember(param: typer.CallbackParam, value: Any) -> None:
    if value:
        setattr(choice, str(param.name), value)


def _shared(*names: str, help: str, metavar: str | None = None) -> Any:
    return typer.Option(*names, help=help, metavar=metavar, callback=_remember, expose_value=False)


def _version(asked: bool) -> None:
    if asked:
        print(f"dbtse {__version__}")
        raise typer.Exit


def _root(
    database: Annotated[
        str | None,
        _shared(metavar="URL", help="Your own server. Default: DBTSE_DATABASE_URL, else a private one."),
    ] = None,
    demo: Annotated[bool, _shared("--demo", help="Work on the sample archive of `dbtse demo`.")] = False,
    scheduler: Annotated[
        str | None, _shared(metavar="ADDRESS", help="Run heavy stages on this Dask cluster.")
    ] = None,
    version: Annotated[bool, typer.Option("--version", callback=_version, help="Print the version.")] = False,
) -> None:
    pass


def _spread(command: Any, shared: list[Any]) -> None:
    """The archive's options may come before or after the command's name."""
    for child in getattr(command, "commands", {}).values():
        child.params += shared
        _spread(child, shared)


def build(first_word: str = "") -> Any:
    """The whole command. Where a module is named after the first word, only that one is loaded."""
    app = typer.Typer(help=_HELP, no_args_is_help=True, add_completion=False, rich_markup_mode=None)
    app.callback()(_root)
    add_commands(app, "dbtse.cli.commands", first_word)
    root: Any = typer.main.get_command(app)
    root.commands = {name: root.commands[name] for name in (*_FIRST, *root.commands) if name in root.commands}
    _spread(root, [param for param in root.params if not param.expose_value])
    return root


def main() -> None:
    # Imports and loads make millions of objects and next to no cycles, so collecting often is wasted.
    gc.set_threshold(200_000)
    # A closed stream is None, and its descriptor would go to the next file or connection to be opened.
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: PTH123, SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper) and not stream.isatty():
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
    try:
        build(*sys.argv[1:2])(prog_name="dbtse")
    except (DbtseError, OSError, UnicodeError) as error:
        if os.environ.get("DBTSE_DEBUG"):
            raise
        tell(f"error: {error}")
        sys.exit(1)
