"""`dbtse estimate`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from dbtse.cli.options import (
    AnalyzerOption,
    KnnOption,
    PluginOptions,
    RunFlag,
    RunName,
    SeedOption,
    assignments,
)
from dbtse.cli.output import counted, show, tell
from dbtse.cli.session import open_archive
from dbtse.contracts.analyzer import DEFAULT_ANALYZER

if TYPE_CHECKING:
    from dbtse.pipeline.estimate import Plan
    from dbtse.pipeline.runs import Run

app = typer.Typer()


def _uejima(help: str, *names: str) -> Any:
    return typer.Option(*names, help=f"uejima: {help}")


@app.command()
def estimate(
    name: RunName = None,
    run: RunFlag = False,
    method: Annotated[
        str | None, typer.Option(help="evidence (the default), uejima, nearest, or a plugin's name.")
    ] = None,
    analyzer: AnalyzerOption = DEFAULT_ANALYZER,
    knn: KnnOption = None,
    seed: SeedOption = 0,
    option: PluginOptions = None,
    time_expressions: Annotated[
        bool | None,
        typer.Option(
            "--time-expressions/--no-time-expressions",
            help="evidence: use what the text says about time (on).",
        ),
    ] = None,
    k: Annotated[int | None, _uejima("neighbours that vote (3).", "--k", "-k")] = None,
    em_iterations: Annotated[int | None, _uejima("rounds of EM (10).")] = None,
    topics: Annotated[int | None, _uejima("topics to discover where there are no labels (10).")] = None,
    event_threshold: Annotated[
        float | None, _uejima("score above which an article joins an event (0.1).")
    ] = None,
    decay: Annotated[float | None, _uejima("forgetting factor per day (0.97).")] = None,
    window: Annotated[int | None, _uejima("days of silence that close an event (90).")] = None,
    tolerance: Annotated[
        int | None, _uejima("half-width in days of the window that picks the day (7).")
    ] = None,
) -> None:
    """Date the undated articles."""
    from dbtse.pipeline.estimate import estimate, plan_estimate

    options = {
        "time_expressions": time_expressions,
        "k": k,
        "em_iterations": em_iterations,
        "topics": topics,
        "event_threshold": event_threshold,
        "decay": decay,
        "window": window,
        "tolerance": tolerance,
        **assignments(option),
    }
    with open_archive() as archive:
        if run:
            print_summary(
                estimate(archive, name, method=method, options=options, analyzer=analyzer, knn=knn, seed=seed)
            )
        else:
            _print_plan(plan_estimate(archive, method=method, options=options, knn=knn))


def print_summary(run: "Run") -> None:
    summary = run.summary
    undated = counted(summary["undated"], "undated article")
    show(f"Run {run.name}: {run.method} dated {summary['estimated']:,} of {undated}.")
    for reason, articles in summary["reasons"].items():
        show(f"  {articles:,} not dated: {reason}")
    if "sure" in summary:
        rough = summary["estimated"] - summary["sure"] - summary["likely"]
        show(
            f"{summary['sure']:,} are sure (confidence 0.9 or more), "
            f"{summary['likely']:,} likely (0.5 or more) and {rough:,} rough."
        )
        show(f"Expect about {summary['expected_within_7']:.0%} to be within 7 days of the truth.")
    if "median_interval_days" in summary:
        show(f"The median 80% interval is {counted(summary['median_interval_days'], 'day')} long.")
    if suspects := summary.get("suspects"):
        show(f"It doubts {counted(suspects, 'given date')}: see dbtse.current_suspect_dates.")
    elif suspects == 0:
        show("It doubts no given date.")
    if "events" in summary:
        show(f"It found {counted(summary['topics'], 'topic')} and {counted(summary['events'], 'event')}.")
    tell("The results are in dbtse.current_estimates and dbtse.timeline.")


def _print_plan(plan: "Plan") -> None:
    undated = counted(plan.undated, "undated article")
    show(f"Would date {undated} from {plan.dated:,} dated ones. {plan.labelled:,} have a topic label.")
    settings = "".join(f", {key.replace('_', '-')} {value}" for key, value in plan.parameters.items())
    show(f"Method {plan.method}, k-NN in {plan.knn}{settings}.")
    current = plan.current
    show(f"Current run: {current.name} by {current.method}." if current else "There is no current run.")
    tell("Nothing was changed. Add --run to do it.")
