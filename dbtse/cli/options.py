"""Arguments and options that several commands share."""

from typing import Annotated

import typer

from dbtse.cli.output import Format
from dbtse.errors import InputError

FULL_RUN = {"dates": "dbtse estimate --run", "stories": "dbtse match --run"}

ArticleId = Annotated[
    str,
    typer.Argument(metavar="ID", help="Your id, OUTLET:ID where that is ambiguous, a URL, or #ARTICLE_ID."),
]
FormatOption = Annotated[Format, typer.Option("--format", help="How to print the result.")]
RunFlag = Annotated[bool, typer.Option("--run", help="Do it and store a run. Without this, nothing changes.")]
RunName = Annotated[
    str | None, typer.Argument(metavar="[NAME]", help="A name for the run. Named runs are never pruned.")
]
AnalyzerOption = Annotated[
    str, typer.Option(help="How text becomes terms. `dbtse plugins` lists the choices.")
]
KnnOption = Annotated[
    str | None,
    typer.Option(metavar="sql|memory", help="Where to search for neighbours. By default, by the run's size."),
]
SeedOption = Annotated[
    int, typer.Option(min=0, max=2**32 - 1, help="The same data, options and seed give the same results.")
]
PluginOptions = Annotated[
    list[str] | None,
    typer.Option("--option", "-o", metavar="NAME=VALUE", help="An option of the method. Repeatable."),
]


def assignments(given: list[str] | None, option: str = "--option") -> dict[str, str]:
    """NAME=VALUE words as a mapping."""
    pairs = [word.partition("=") for word in given or ()]
    for name, equals, _ in pairs:
        if not equals:
            raise InputError(f"{option} takes NAME=VALUE, not {name!r}")
    return {name: value for name, _, value in pairs}
