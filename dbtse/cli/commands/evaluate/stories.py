"""`dbtse evaluate stories`."""

from collections.abc import Sequence
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any

import typer

from dbtse.cli.options import AnalyzerOption, FormatOption, PluginOptions, SeedOption, assignments
from dbtse.cli.output import Format, counted, print_rows, show, tell
from dbtse.cli.report_option import ReportOption
from dbtse.cli.session import open_archive
from dbtse.contracts.analyzer import DEFAULT_ANALYZER

if TYPE_CHECKING:
    from dbtse.pipeline.evaluate_stories import Evaluation

app = typer.Typer()

Printed = tuple[str, list[str], Sequence[Sequence[Any]]]
_BAR = 30


class Table(StrEnum):
    scores = "scores"
    folds = "folds"
    histogram = "histogram"
    curve = "curve"


@app.command()
def stories(
    gold: Annotated[
        str, typer.Option(metavar="FILE", help="Known stories: columns id and story, or left and right.")
    ],
    method: Annotated[
        list[str] | None, typer.Option(help="A method to score beside the paper's. Repeatable.")
    ] = None,
    days: Annotated[int, typer.Option(help="The furthest apart a pair may be. The paper has 0.")] = 1,
    one_to_one: Annotated[
        bool, typer.Option("--one-to-one", help="Score the matches, not the stories.")
    ] = False,
    table: Annotated[
        Table | None, typer.Option(help="Print only this. For CSV and JSON, scores by default.")
    ] = None,
    analyzer: AnalyzerOption = DEFAULT_ANALYZER,
    seed: SeedOption = 0,
    option: PluginOptions = None,
    format: FormatOption = Format.table,
    report: ReportOption = None,
) -> None:
    """Score matchers against known stories, with the paper's threshold search and histogram."""
    from dbtse.pipeline.evaluate_stories import evaluate_stories

    with open_archive() as archive:
        found = evaluate_stories(
            archive,
            gold,
            method or (),
            options=assignments(option),
            days=days,
            one_to_one=one_to_one,
            analyzer=analyzer,
            seed=seed,
        )
    measure = "One-to-one matches" if one_to_one else "Pairs of two outlets in one story"
    if report:
        from dbtse.web.stories_report import write_stories_report

        write_stories_report(found, report, measure)
    tables = {
        Table.scores: (
            f"{measure}, among {counted(found.articles, 'article')}:",
            ["method", "precision", "recall", "f"],
            [(name, *score) for name, score in found.scores.items()],
        ),
        Table.folds: _folds(found),
        Table.histogram: _histogram(found, format is Format.table),
        Table.curve: _curve(found),
    }
    if table or format is not Format.table:
        caption, columns, rows = tables[table or Table.scores]
        tell(caption)
        print_rows(columns, rows, format)
        return
    for name in (Table.scores, Table.folds, Table.histogram):
        caption, columns, rows = tables[name]
        show(caption if name is Table.scores else f"\n{caption}")
        if rows:
            print_rows(columns, rows)


def _folds(found: "Evaluation") -> Printed:
    rows = [
        (test.weighting, halves, fold.threshold, fold.f, *fold.held_out)
        for test in found.paper
        if test.search
        for halves, fold in zip(("A -> B", "B -> A"), test.search.folds, strict=True)
    ]
    caption = "The paper's threshold search, by mean daily F, chosen on half the days and scored on the rest:"
    columns = ["weighting", "folds", "threshold", "f_when_chosen", "precision", "recall", "f"]
    return caption if rows else "The threshold search needs gold pairs on two days or more.", columns, rows


def _histogram(found: "Evaluation", bars: bool) -> Printed:
    from dbtse.methods.agreement import BINS

    columns: dict[str, list[Any]] = {"similarity": BINS[:-1].tolist()}
    for test in found.paper:
        columns |= {f"{test.weighting}_right": test.right, f"{test.weighting}_wrong": test.wrong}
    if bars:
        # Wrong pairs far outnumber right ones, so each kind is drawn to its own scale.
        last = found.paper[-1]
        right, wrong = (
            [round(_BAR * n / max(*counts, 1)) for n in counts] for counts in (last.right, last.wrong)
        )
        columns[f"{last.weighting}: # right, . wrong"] = [
            "#" * r + "." * w for r, w in zip(right, wrong, strict=True)
        ]
    caption = "The paper's assigned pairs before any threshold, in bins of 0.05 from:"
    return caption, list(columns), list(zip(*columns.values(), strict=True))


def _curve(found: "Evaluation") -> Printed:
    from dbtse.methods.agreement import THRESHOLDS

    rows = [
        (test.weighting, *point)
        for test in found.paper
        if test.search
        for point in zip(THRESHOLDS.tolist(), *test.search.curves, strict=True)
    ]
    return "Mean daily F on each half of the days:", ["weighting", "threshold", "f_a", "f_b"], rows
