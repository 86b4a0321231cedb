"""Options that the commands about stories share."""

from datetime import date
from typing import Annotated

import typer

from dbtse.errors import InputError

DateOption = Annotated[str | None, typer.Option("--date", metavar="YYYY-MM-DD", help="Only this day.")]
SourcesOption = Annotated[
    list[str] | None,
    typer.Option("--sources", metavar="A,B", help="Only these outlets. Use commas, or repeat the option."),
]


def day_of(text: str | None) -> date | None:
    try:
        return None if text is None else date.fromisoformat(text)
    except ValueError:
        raise InputError(f"--date takes a day such as 2024-03-31, not {text!r}") from None
