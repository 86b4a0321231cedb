"""The report of `dbtse evaluate stories`."""

from pathlib import Path

from dbtse.methods.agreement import BINS, THRESHOLDS
from dbtse.pipeline.evaluate_stories import Evaluation
from dbtse.web import plots
from dbtse.web.chart import Axis
from dbtse.web.markup import write_report
from dbtse.web.plots import Series

_UNIT = Axis(0, 1, [(step / 4, f"{step / 4:g}") for step in range(5)])


def write_stories_report(found: Evaluation, path: Path | str, measure: str = "Pairs") -> None:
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
    write_report(
        path,
        "stories_report.html",
        found=found,
        measure=measure,
        histograms=histograms,
        folds=folds,
        threshold_chart=threshold_chart,
    )
