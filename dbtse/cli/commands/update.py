"""`dbtse update`."""

from typing import Annotated

import typer

from dbtse.cli.commands import estimate, match
from dbtse.cli.loading import show_refreshes
from dbtse.cli.options import FULL_RUN
from dbtse.cli.output import counted, show
from dbtse.cli.session import open_archive

app = typer.Typer()


@app.command()
def update(
    pull: Annotated[bool, typer.Option(help="First pull the feeds and sync the attached tables.")] = True,
) -> None:
    """Fetch what is new, and date and match only that."""
    from dbtse.pipeline.runs import Run
    from dbtse.pipeline.update import update

    with open_archive() as archive:
        refreshes, dates, stories, due = update(archive, pull=pull)
    status = show_refreshes(refreshes)
    if not dates or not stories:
        show(
            "The archive has no articles. Add some with `dbtse ingest`, `dbtse feeds add` or `dbtse attach`."
        )
        raise typer.Exit(status)
    if dates.full:
        estimate.print_summary(dates.run)
    else:
        dated = f"dated {dates.estimated:,} of {dates.undated:,} undated"
        _print_added(
            dates.run.name, dates.articles, f"{dated}, doubted {counted(dates.suspects, 'given date')}"
        )
    if isinstance(stories, Run):
        match.print_summary(stories)
    else:
        merged = counted(stories.merged_stories, "story", "stories")
        _print_added(stories.run.name, stories.articles, f"{stories.joined:,} share a story, {merged} merged")
    for kind, why in (due or {}).items():
        show(f"A full run is due, as {why}: `{FULL_RUN[kind]}`")
    raise typer.Exit(status)


def _print_added(run: str, articles: int, outcome: str) -> None:
    show(
        f"Run {run}: {counted(articles, 'new or changed article')}; {outcome}."
        if articles
        else f"Run {run} is up to date."
    )
