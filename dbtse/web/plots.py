"""The kinds of plot, for the pages and the reports alike."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from dbtse.web.chart import Axis, Chart, Drawing, days, drawing, numbers

Span = tuple[date, date]

PERCENT = Axis(0, 100, [(value, f"{value}%") for value in range(0, 101, 25)])
_MOST_BARS = 200
_TRACKS = 4


class Series(NamedTuple):
    label: str
    x: ArrayLike
    y: ArrayLike
    ink: int


def lines(series: Sequence[Series], x: Axis, y: Axis, *, dots: bool = True, diagonal: str = "") -> Chart:
    with drawing(x, y) as plot:
        if diagonal:
            plot.axes.plot(x[:2], y[:2], color=plot.ink(0, diagonal), linewidth=1, linestyle="--")
        for one in series:
            color = plot.ink(one.ink, one.label)
            plot.axes.plot(one.x, one.y, color=color, linewidth=2, solid_capstyle="round", clip_on=False)
            if dots:
                _strokes(plot, one.x, one.x, one.y, color, 7)
        return plot.chart()


def histogram(edges: ArrayLike, counts: Sequence[int], x: Axis, title: str, ink: int) -> Chart:
    with drawing(x, numbers(max(counts), title)) as plot:
        plot.axes.stairs(counts, edges, fill=True, color=plot.ink(ink))
        return plot.chart()


def dot_rows(series: Sequence[Series], rows: int, x: Axis) -> Chart:
    """A lane for each row, with a dot for each series. `y` holds the rows, counted from the top."""
    with drawing(x, Axis(rows, 0)) as plot:
        middles = np.arange(rows) + 0.72
        _strokes(plot, np.full(rows, x.low), np.full(rows, x.high), middles, plot.ink(0), 0.5)
        for one in series:
            _strokes(plot, one.x, one.x, middles[np.asarray(one.y)], plot.ink(one.ink, one.label), 10)
        return plot.chart()


def timeline(lanes: Sequence[Sequence[Span]]) -> Chart:
    """A lane for each list of spans. A span takes the first track with room, or is left out."""
    spans = [span for lane in lanes for span in lane]
    x = days(min(first for first, _ in spans), max(last for _, last in spans))
    gap, tracks = (x.high - x.low) / 90, min(_TRACKS, max(map(len, lanes)))
    bars = []
    for row, lane in enumerate(lanes):
        taken: list[list[tuple[float, float]]] = [[] for _ in range(tracks)]
        for first, last in lane:
            start, end = first.toordinal() + 0.1, last.toordinal() + 0.9
            for track, others in enumerate(taken):
                if all(end + gap < left or right + gap < start for left, right in others):
                    others.append((start, end))
                    bars.append((start, end, row + (0.8 if tracks == 1 else 0.56 + 0.1 * track)))
                    break
    with drawing(x, Axis(len(lanes), 0)) as plot:
        starts, ends, heights = np.array(bars).T
        _strokes(plot, starts, ends, heights, plot.ink(1), 7 if tracks == 1 else 5)
        return plot.chart()


def date_curve(steps: Sequence[tuple[date, date, float]], best: date, interval: Span) -> Chart:
    """Each step's probability is spread evenly over its days. The view is the interval and its surroundings."""
    earliest, latest = (day.toordinal() for day in interval)
    low, high = min(earliest, best.toordinal()), max(latest, best.toordinal())
    margin = max(7, (high - low) // 4)
    low, high = max(low - margin, 1), min(high + margin, date.max.toordinal())
    density = np.zeros(high - low + 1)
    for first, last, probability in steps:
        start, end = first.toordinal() - low, last.toordinal() - low + 1
        density[max(start, 0) : max(end, 0)] = 100 * probability / (end - start)
    changes = np.flatnonzero(np.diff(density, prepend=-1))
    y = numbers(density.max(), "Probability by day", "{:.3g}%", whole=False)
    with drawing(days(date.fromordinal(low), date.fromordinal(high)), y) as plot:
        plot.axes.axvspan(earliest, latest + 1, color=plot.ink(0, "80% interval"), alpha=0.25, linewidth=0)
        plot.axes.stairs(density[changes], np.append(changes + low, high + 1), fill=True, color=plot.ink(1))
        plot.axes.axvline(best.toordinal() + 0.5, color=plot.ink(2, "Estimate"), linewidth=1.5)
        return plot.chart()


def over_time(given: Mapping[date, int], estimated: Mapping[date, int]) -> tuple[Chart, int]:
    """Stacked counts, and how many articles lie so far from the rest that they are left out."""
    kinds = [
        (np.array([day.toordinal() for day in k], int), np.array([*k.values()])) for k in (given, estimated)
    ]
    day, count = (np.concatenate(column) for column in zip(*kinds, strict=True))
    low, high = np.quantile(day, [0.01, 0.99], weights=count, method="inverted_cdf")
    near = day[abs(day - (low + high) / 2) <= 1.5 * (high - low) + 30]
    low, high = int(near.min()), int(near.max())
    width = next((w for w in (1, 7, 30) if high - low < w * _MOST_BARS), 365)
    edges = np.arange(low, high + width + 1, width)
    below, above = (np.histogram(days_of, edges - 0.5, weights=counts)[0] for days_of, counts in kinds)
    unit = {1: "a day", 7: "a week", 30: "in 30 days", 365: "a year"}[width]
    x = days(date.fromordinal(low), date.fromordinal(high))._replace(high=int(edges[-1]))
    with drawing(x, numbers((below + above).max(), f"Articles {unit}")) as plot:
        plot.axes.stairs(below, edges, fill=True, color=plot.ink(1, "Date given"))
        plot.axes.stairs(below + above, edges, baseline=below, fill=True, color=plot.ink(2, "Date estimated"))
        return plot.chart(), int(count.sum() - below.sum() - above.sum())


def _strokes(plot: Drawing, start: ArrayLike, end: ArrayLike, y: ArrayLike, color: str, width: float) -> None:
    """Level strokes with round ends. One of no length is a dot that, unlike a marker, stays round when stretched."""
    lifted = np.full(np.shape(y), np.nan)
    points = [np.column_stack([a, b, lifted]).ravel() for a, b in ((start, end), (y, y))]
    plot.axes.plot(*points, color=color, linewidth=width, solid_capstyle="round", clip_on=False)
