"""`dbtse match`."""

from typing import TYPE_CHECKING, Annotated

import typer

from dbtse.cli.options import AnalyzerOption, PluginOptions, RunFlag, RunName, SeedOption, assignments
from dbtse.cli.output import counted, show, tell
from dbtse.cli.session import open_archive
from dbtse.cli.story_options import DateOption, SourcesOption, day_of
from dbtse.contracts.analyzer import DEFAULT_ANALYZER

if TYPE_CHECKING:
    from dbtse.pipeline.match import Plan
    from dbtse.pipeline.runs import Run

app = typer.Typer()


@app.command()
def match(
    name: RunName = None,
    run: RunFlag = False,
    method: Annotated[
        str | None, typer.Option(help="linkage (the default), hungarian, or a plugin's name.")
    ] = None,
    days: Annotated[
        int | None, typer.Option(help="The furthest apart a pair may be (1; for hungarian, 0).")
    ] = None,
    date: DateOption = None,
    sources: SourcesOption = None,
    threshold: Annotated[
        float | None, typer.Option(help="hungarian: keep the pairs above this cosine (0.5).")
    ] = None,
    weighting: Annotated[
        str | None, typer.Option(metavar="tf|tfidf", help="hungarian: term weights (tfidf).")
    ] = None,
    merge_threshold: Annotated[
        float | None,
        typer.Option(help="hungarian: merge leftovers above this (--threshold). 0 is the paper's rule."),
    ] = None,
    analyzer: AnalyzerOption = DEFAULT_ANALYZER,
    seed: SeedOption = 0,
    option: PluginOptions = None,
) -> None:
    """Pair and group articles across outlets."""
    from dbtse.pipeline.match import match, plan_match

    paper = {"threshold": threshold, "weighting": weighting, "merge_threshold": merge_threshold}
    options, day = {"days": days, **paper, **assignments(option)}, day_of(date)
    with open_archive() as archive:
        if run:
            print_summary(
                match(
                    archive,
                    name,
                    method=method,
                    options=options,
                    day=day,
                    sources=sources,
                    analyzer=analyzer,
                    seed=seed,
                )
            )
        else:
            _print_plan(plan_match(archive, method=method, options=options, day=day, sources=sources))


def print_summary(run: "Run") -> None:
    summary = run.summary
    articles, stories = (
        counted(summary["matched_over"], "article"),
        counted(summary["stories"], "story", "stories"),
    )
    shared = f"{summary['shared_stories']:,} with more than one article"
    show(f"Run {run.name}: {run.method} grouped {articles} into {stories}, {shared}.")
    found = [
        counted(summary["matches"], "pair"),
        counted(summary["copies"], "verbatim copy", "verbatim copies"),
    ]
    if summary["merges"]:
        found.insert(1, counted(summary["merges"], "merged leftover"))
    show(f"It found {', '.join(found[:-1])} and {found[-1]}.")
    tell("The results are in dbtse.current_stories and dbtse.current_matches. Read them with `dbtse digest`.")


def _print_plan(plan: "Plan") -> None:
    articles, outlets = counted(plan.articles, "article"), counted(plan.outlets, "outlet")
    show(f"Would match {articles} from {outlets}, {plan.undated:,} of them undated.")
    settings = (
        f", {key.replace('_', '-')} {value}" for key, value in plan.parameters.items() if value is not None
    )
    show(f"Method {plan.method}{''.join(settings)}.")
    show(
        f"Current run: {plan.current.name} by {plan.current.method}."
        if plan.current
        else "There is no current run."
    )
    tell("Nothing was changed. Add --run to do it.")
