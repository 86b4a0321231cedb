"""`dbtse evaluate dates`."""

from datetime import date
from typing import Annotated

import typer

from dbtse.cli.options import AnalyzerOption, FormatOption, KnnOption, PluginOptions, SeedOption, assignments
from dbtse.cli.output import Format, counted, print_rows, tell
from dbtse.cli.report_option import ReportOption
from dbtse.cli.session import open_archive
from dbtse.contracts.analyzer import DEFAULT_ANALYZER
from dbtse.errors import InputError

app = typer.Typer()


@app.command()
def dates(
    method: Annotated[
        list[str] | None, typer.Option(help="A method to score beside the baselines. Repeatable.")
    ] = None,
    table: Annotated[
        str | None, typer.Option(metavar="k|em|on-topic|month", help="One of the paper's four tables.")
    ] = None,
    dated: Annotated[
        float | None,
        typer.Option(
            help="The share of dated articles that keep their date: 0.18, or all those outside a gap."
        ),
    ] = None,
    hide_outlet: Annotated[
        list[str] | None,
        typer.Option(metavar="OUTLET", help="Hide and score this outlet's dates. Repeatable."),
    ] = None,
    hide_range: Annotated[
        str | None,
        typer.Option(metavar="FIRST..LAST", help="Hide and score these days, as 2024-03-01..2024-03-31."),
    ] = None,
    splits: Annotated[int, typer.Option(help="How many random splits to average.")] = 5,
    analyzer: AnalyzerOption = DEFAULT_ANALYZER,
    knn: KnnOption = None,
    seed: SeedOption = 0,
    option: PluginOptions = None,
    format: FormatOption = Format.table,
    report: ReportOption = None,
) -> None:
    """Hide known dates and see how well methods recover them. The current run is left alone."""
    from dbtse.pipeline.evaluate_dates import TOLERANCES, Honesty, evaluate_dates

    with open_archive() as archive:
        results = evaluate_dates(
            archive,
            method or (),
            options=assignments(option),
            table=table,
            dated=dated,
            outlets=hide_outlet,
            between=_days(hide_range),
            splits=splits,
            analyzer=analyzer,
            knn=knn,
            seed=seed,
        )
    hidden = f"{len(results[0].truth[0]):,} hidden dates, over {counted(len(results[0].truth), 'split')}"
    if table == "month":
        tell(f"Percent within 14 days, of {hidden}:")
        months = [trials.by_month() for trials in results]
        rows = [[month, *(round(column[month], 1) for column in months)] for month in months[0]]
        print_rows(["month", *(trials.label for trials in results)], rows, format)
    else:
        tell(f"Percent within so many days, of {hidden}:")
        rows = [
            [t.label, *(round(t.within(m), 1) for m in TOLERANCES), t.median_error, *t.honesty()]
            for t in results
        ]
        print_rows(
            ["method", *(f"within_{m}" for m in TOLERANCES), "median_error", *Honesty._fields], rows, format
        )
    if report:
        from dbtse.web.dates_report import write_dates_report

        write_dates_report(results, report)


def _days(text: str | None) -> tuple[date, date] | None:
    if text is None:
        return None
    try:
        first, last = map(date.fromisoformat, text.split(".."))
    except ValueError:
        raise InputError(
            f"--hide-range takes two days such as 2024-03-01..2024-03-31, not {text!r}"
        ) from None
    return first, last
