"""The report of `dbtse evaluate dates`."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dbtse.model.dating import CONFIDENCE_DAYS
from dbtse.pipeline.evaluate_dates import Trials
from dbtse.web import plots
from dbtse.web.chart import Axis, days
from dbtse.web.markup import write_report
from dbtse.web.plots import PERCENT, Series

_BREAKDOWN_DAYS = 14
_OUTLETS_SHOWN = 25
_CALIBRATION_BINS = 10


class Calibration(NamedTuple):
    """Percentages, for bins of stated confidence that hold about as many estimates each."""

    label: str
    stated: NDArray[np.float64]
    right: NDArray[np.float64]
    covered: float | None
    """How often the 80% interval held the truth."""


def write_dates_report(results: Sequence[Trials], path: Path | str) -> None:
    """`results` are those of `evaluate_dates`."""
    inks = {trials.label: place and len(results) - place for place, trials in enumerate(results)}
    tolerances = sorted(results[0].errors)
    by_tolerance = {t.label: [t.within(tolerance) for tolerance in tolerances] for t in results}
    steps = Axis(-0.3, len(tolerances) - 0.7, list(enumerate(map(str, tolerances))), "Tolerance in days")

    months = [date.fromisoformat(f"{month}-01") for month in results[0].by_month()]
    by_month = {t.label: list(t.by_month(_BREAKDOWN_DAYS).values()) for t in results}
    calendar = days(months[0], months[-1])
    calendar = calendar._replace(low=calendar.low - 10, high=calendar.high + 10)
    if len(months) <= 4:
        calendar = calendar._replace(ticks=[(month.toordinal(), f"{month:%b %Y}") for month in months])

    names, outlet, sizes = np.unique(
        np.concatenate(results[0].outlets), return_inverse=True, return_counts=True
    )
    largest = np.argsort(-sizes, kind="stable")[:_OUTLETS_SHOWN]
    by_outlet = {
        t.label: (100 * np.bincount(outlet, _within(t, _BREAKDOWN_DAYS)) / sizes)[largest] for t in results
    }

    def series(x: Any, columns: dict[str, Any]) -> list[Series]:
        return [Series(label, x, y, inks[label]) for label, y in columns.items()]

    calibrations = [_calibration(trials) for trials in results if trials.confidence]
    write_report(
        path,
        "dates_report.html",
        results=results,
        tolerances=tolerances,
        by_tolerance=by_tolerance,
        breakdown=_BREAKDOWN_DAYS,
        tolerance_chart=plots.lines(
            series(range(len(tolerances)), by_tolerance), steps, PERCENT._replace(title="Dated rightly")
        ),
        calibrations=calibrations,
        calibration_chart=plots.lines(
            [Series(one.label, one.stated, one.right, inks[one.label]) for one in calibrations],
            PERCENT._replace(title="Stated confidence"),
            PERCENT._replace(title=f"Truly within {CONFIDENCE_DAYS} days"),
            diagonal="perfectly calibrated",
        ),
        months=list(results[0].by_month()),
        by_month=by_month,
        month_chart=plots.lines(
            series([month.toordinal() for month in months], by_month),
            calendar,
            PERCENT._replace(title=f"Within {_BREAKDOWN_DAYS} days"),
        ),
        outlets=[str(name) or "unknown outlet" for name in names[largest]],
        outlet_sizes=sizes[largest].tolist(),
        all_outlets=len(names),
        by_outlet=by_outlet,
        outlet_chart=plots.dot_rows(
            [Series(label, x, range(len(largest)), inks[label]) for label, x in by_outlet.items()],
            len(largest),
            PERCENT,
        ),
    )


def _within(trials: Trials, tolerance: int) -> NDArray[np.bool_]:
    return np.concatenate(trials.errors[tolerance]) <= tolerance


def _calibration(trials: Trials) -> Calibration:
    """An article that the method declined to date states no confidence, and is left out."""
    confidence = np.concatenate(trials.confidence)
    dated = ~np.isnan(confidence)
    confidence, right = confidence[dated], _within(trials, CONFIDENCE_DAYS)[dated]
    edges = (
        np.quantile(confidence, np.arange(1, _CALIBRATION_BINS) / _CALIBRATION_BINS) if dated.any() else []
    )
    _, place, sizes = np.unique(np.searchsorted(edges, confidence), return_inverse=True, return_counts=True)
    stated, found = (100 * np.bincount(place, values) / sizes for values in (confidence, right))
    *_, covered = trials.honesty()
    return Calibration(trials.label, stated, found, covered)
