"""`dbtse digest`."""

import sys
from enum import StrEnum
from typing import Annotated

import typer

from dbtse.cli.output import counted, show, tell
from dbtse.cli.session import open_archive
from dbtse.cli.story_options import DateOption, SourcesOption, day_of

app = typer.Typer()


class DigestFormat(StrEnum):
    text = "text"
    markdown = "markdown"
    json = "json"
    atom = "atom"


@app.command()
def digest(
    date: DateOption = None,
    sources: SourcesOption = None,
    prefer: Annotated[
        list[str] | None,
        typer.Option(metavar="OUTLET", help="Show this outlet's article where it has one. Repeatable."),
    ] = None,
    new: Annotated[
        bool, typer.Option("--new", help="Show what has arrived since, and not what --new has shown before.")
    ] = False,
    limit: Annotated[int | None, typer.Option(min=1, help="Show only so many stories.")] = None,
    format: Annotated[DigestFormat, typer.Option(help="How to print it.")] = DigestFormat.text,
) -> None:
    """Print a day's news, each story once. By default, the latest day's."""
    from dbtse.pipeline import digest_formats
    from dbtse.pipeline.digest import digest, mark_shown

    with open_archive() as archive:
        news = digest(archive, day_of(date), sources=sources, prefer=prefer, new=new, limit=limit)
        show(getattr(digest_formats, f"as_{format}")(news))
        if new:
            sys.stdout.flush()  # What could not be written has not been shown.
            mark_shown(archive, news)
    if not news.stories:
        nearest = " and ".join(str(day) for day in (news.earlier, news.later) if day)
        tell("No new stories." if new else f"No stories on {news.day}." + (nearest and f" Try {nearest}."))
    if news.unmatched:
        alone = counted(news.unmatched, "article")
        tell(f"Not matched yet, so shown alone: {alone}. Run `dbtse update` or `dbtse match --run`.")
