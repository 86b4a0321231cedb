"""An evaluation as one page that needs no other file."""

from collections.abc import Sequence
from datetime import date
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from markupsafe import Markup
from numpy.typing import NDArray

from dbtse import __version__
from dbtse.methods.agreement import BINS, THRESHOLDS
from dbtse.model.dating import CONFIDENCE_DAYS
from dbtse.web import plots
from dbtse.web.chart import Axis, days
from dbtse.web.markup import environment
from dbtse.web.plots import PERCENT, Series

if TYPE_CHECKING:
    from dbtse.pipeline.evaluate_dates import Trials
    from dbtse.pipeline.evaluate_stories import Evaluation

_BREAKDOWN_DAYS = 14
_OUTLETS_SHOWN = 25
_CALIBRATION_BINS = 10
_UNIT = Axis(0, 1, [(step / 5, f"{step / 5:g}") for step in range(6)])


class Calibration(NamedTuple):
    """Percentages, for bins of stated confidence that hold about as many estimates each."""

    label: str
    stated: NDArray[np.float64]
    right: NDArray[np.float64]
    covered: float | None
    """How often the 80% interval held the truth."""


def write_dates_report(results: Sequence["Trials"], path: Path | str) -> None:
    """`results` are those of `evaluate_dates`."""
    inks = {trials.label: place and len(results) - place for place, trials in enumerate(results)}
    tolerances = sorted(results[0].errors)
    by_tolerance = {t.label: [t.within(tolerance) for tolerance in tolerances] for t in results}
    steps = Axis(-0.3, len(tolerances) - 0.7, list(enumerate(map(str, tolerances))), "Tolerance in days")

    months = [date.fromisoformat(f"{month}-15") for month in results[0].by_month()]
    by_month = {t.label: list(t.by_month(_BREAKDOWN_DAYS).values()) for t in results}
    calendar = days(months[0].replace(day=1), months[-1].replace(day=28))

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
    _write(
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


def write_stories_report(found: "Evaluation", path: Path | str, measure: str = "Pairs") -> None:
    """`found` is the result of `evaluate_stories`, and `measure` says what it scored."""
    similarity = _UNIT._replace(title="Similarity")
    histograms = {
        test.weighting: [
            plots.histogram(BINS, test.right, similarity, f"Right pairs ({test.weighting})", 1),
            plots.histogram(BINS, test.wrong, similarity, f"Wrong pairs ({test.weighting})", 2),
        ]
        for test in found.paper
    }
    curves, folds = [], {}
    for test in reversed(found.paper):
        for half, f, fold in zip("AB", *test.search, strict=True) if test.search else ():
            label = f"{test.weighting}, half {half}"
            folds[label] = (fold.threshold, fold.f, *fold.held_out)
            curves.append(Series(label, THRESHOLDS, f, len(folds)))
    threshold_chart = plots.lines(
        curves, _UNIT._replace(title="Threshold"), _UNIT._replace(title="Mean daily F"), dots=False
    )
    _write(
        path,
        "stories_report.html",
        found=found,
        measure=measure,
        histograms=histograms,
        folds=folds,
        threshold_chart=threshold_chart,
    )


def _within(trials: "Trials", tolerance: int) -> NDArray[np.bool_]:
    return np.concatenate(trials.errors[tolerance]) <= tolerance


def _calibration(trials: "Trials") -> Calibration:
    """An article that the method declined to date states no confidence, and is left out."""
    confidence = np.concatenate(trials.confidence)
    dated = ~np.isnan(confidence)
    confidence, right = confidence[dated], _within(trials, CONFIDENCE_DAYS)[dated]
    edges = (
        np.quantile(confidence, np.arange(1, _CALIBRATION_BINS) / _CALIBRATION_BINS) if dated.any() else []
    )
    _, place, sizes = np.unique(np.searchsorted(edges, confidence), return_inverse=True, return_counts=True)
    stated, found = (100 * np.bincount(place, values) / sizes for values in (confidence, right))
    covered = (
        float(100 * np.concatenate(trials.covered)[dated].mean()) if trials.covered and dated.any() else None
    )
    return Calibration(trials.label, stated, found, covered)


def _write(path: Path | str, template: str, **values: Any) -> None:
    style = Markup(files("dbtse.web").joinpath("static/style.css").read_text("utf-8"))
    page = environment().get_template(template).render(values, style=style, version=__version__)
    Path(path).write_text(page, "utf-8")
