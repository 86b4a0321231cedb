"""`dbtse ingest`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dbtse.cli import loading
from dbtse.cli.loading import DateOrderOption, MapOption, PagesFlag, SourceOption
from dbtse.cli.options import assignments
from dbtse.cli.output import counted, print_rows, show, tell
from dbtse.cli.progress import TerminalProgress
from dbtse.cli.session import open_archive

if TYPE_CHECKING:
    from dbtse.pipeline.ingest import Preview

app = typer.Typer()
_EXCERPT = 60


@app.command()
def ingest(
    inputs: Annotated[
        list[str],
        typer.Argument(metavar="PATH|URL...", help="Files, folders, URLs, or - for standard input."),
    ],
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show the mapping, a few rows and the counts; store nothing.")
    ] = False,
    format: Annotated[
        str | None, typer.Option(metavar="READER", help="A reader in `dbtse plugins`. Default: recognised.")
    ] = None,
    map: MapOption = None,
    source: SourceOption = None,
    encoding: Annotated[str | None, typer.Option(metavar="CODEC", help="Default: detected.")] = None,
    date_order: DateOrderOption = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Overwrite stored articles that the input changes.")
    ] = False,
    pages: PagesFlag = False,
    relevance: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A TDT relevance file, whose YES lines give topics.")
    ] = None,
) -> None:
    """Load articles. Exit status 3 means loaded, with rejects."""
    from dbtse.pipeline.ingest import ingest, preview
    from dbtse.readers.articles import ReadOptions

    options = ReadOptions(format, assignments(map, "--map"), source, encoding, date_order)
    if dry_run:
        seen = preview(inputs, options, progress=TerminalProgress(), relevance=relevance)
        _show_preview(seen)
        raise typer.Exit(loading.LOADED_WITH_REJECTS if seen.intake.rejects else 0)
    with open_archive() as archive:
        loaded = ingest(archive, inputs, options, replace=replace, pages=pages, relevance=relevance)
    intake = loaded.intake
    for line in loading.reading_lines(intake):
        tell(line)
    loading.tell_problems(intake)
    dated = f" Of those read, {intake.dated:,} dated and {intake.articles - intake.dated:,} undated."
    show(f"{loading.outcome(loaded)}.{dated if intake.articles else ''}")
    if intake.rejects:
        tell(loading.WHERE_REJECTS_ARE)
        raise typer.Exit(loading.LOADED_WITH_REJECTS)


def _show_preview(seen: "Preview") -> None:
    intake = seen.intake
    show("\n".join(loading.reading_lines(intake)) + "\n")
    rows = [(a.external_id, a.source, a.published_on, a.title, a.body) for a in seen.first]
    print_rows(
        ("id", "source", "published_on", "title", "body"), [[_excerpt(v) for v in row] for row in rows]
    )
    loading.tell_problems(intake)
    articles, undated = counted(intake.articles, "article"), intake.articles - intake.dated
    rejects = counted(len(intake.rejects), "reject")
    show(f"\n{articles} ({intake.dated:,} dated, {undated:,} undated) and {rejects}. Nothing was stored.")


def _excerpt(value: object) -> object:
    return f"{value[: _EXCERPT - 1]}…" if isinstance(value, str) and len(value) > _EXCERPT else value
