"""The kinds of plot, for the pages and the reports alike."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any, NamedTuple

import numpy as np
from matplotlib.patches import StepPatch
from numpy.typing import ArrayLike

from dbtse.pipeline.overview import Event
from dbtse.web.chart import Axis, Chart, Drawing, days, drawing, numbers

PERCENT = Axis(0, 100, [(value, f"{value}%") for value in range(0, 101, 25)])
_FEWEST_BARS, _MOST_BARS = 60, 200
_RIDGE_BARS = 90
_TRACKS = (0.56, 0.74, 0.92)
"""How far down its lane each track of a timeline runs."""
_LABEL_SHARE = 0.15
"""The stylesheet cuts a label off at this share of the timeline's width."""


class Series(NamedTuple):
    label: str
    x: ArrayLike
    y: ArrayLike
    ink: int


class Label(NamedTuple):
    """Where an event's name goes in its lane, in shares of the lane's width and height."""

    event: Event
    side: str
    inset: float
    depth: float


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
        _steps(plot, edges, counts, plot.ink(ink))
        return plot.chart()


def dot_rows(series: Sequence[Series], rows: int, x: Axis) -> Chart:
    """A lane for each row, with a dot for each series. `y` holds the rows, counted from the top."""
    with drawing(x, Axis(rows, 0)) as plot:
        middles = np.arange(rows) + 0.72
        _strokes(plot, np.full(rows, x.low), np.full(rows, x.high), middles, plot.ink(0), 0.5)
        for one in series:
            _strokes(plot, one.x, one.x, middles[np.asarray(one.y)], plot.ink(one.ink, one.label), 10)
        return plot.chart()


def timeline(lanes: Sequence[Sequence[Event]]) -> tuple[Chart, list[list[Label]]]:
    """Each event takes the first track of its lane with room for its bar and label, or is left out."""
    x = _days_of([event for lane in lanes for event in lane])
    room = (x.high - x.low) * _LABEL_SHARE
    bars, labels = [], []
    for row, lane in enumerate(lanes):
        taken: list[list[tuple[float, float]]] = [[] for _ in _TRACKS]
        placed = []
        for event in lane:
            start, end = _ends(event)
            # A label starts with its bar or, too near the edge for that, ends with it.
            is_flipped = start + room > x.high
            left, right = (min(start, end - room), end) if is_flipped else (start, max(end, start + room))
            for height, others in zip(_TRACKS, taken, strict=True):
                if all(right + room / 8 < low or high + room / 8 < left for low, high in others):
                    others.append((left, right))
                    bars.append((start, end, row + height))
                    inset = (x.high - end if is_flipped else start - x.low) / (x.high - x.low)
                    placed.append(Label(event, "right" if is_flipped else "left", inset, height))
                    break
        labels.append(sorted(placed, key=lambda label: label.event.first_day))
    with drawing(x, Axis(len(lanes), 0)) as plot:
        starts, ends, heights = np.array(bars).T
        _strokes(plot, starts, ends, heights, plot.ink(1), 5)
        return plot.chart(), labels


def ridges(events: Sequence[Event], counts: Sequence[Mapping[date, int]]) -> Chart:
    """A lane for each event: a line for its span, and on it its articles over time, to a scale of its own."""
    x = _days_of(events)
    width = -(-int(x.high - x.low) // _RIDGE_BARS)
    edges, floors = np.arange(x.low, x.high + width, width), np.arange(len(events)) + 0.9
    with drawing(x, Axis(len(events), 0)) as plot:
        for floor, by_day in zip(floors, counts, strict=True):
            heights = np.histogram([day.toordinal() for day in by_day], edges, weights=[*by_day.values()])[0]
            tops = floor - 0.36 * heights / max(heights.max(), 3)
            _steps(plot, edges.clip(max=x.high), tops, plot.ink(1), floor)
        starts, ends = np.array([_ends(event, 0) for event in events]).T
        _strokes(plot, starts, ends, floors, plot.ink(1), 1.5)
        return plot.chart()


def date_curve(steps: Sequence[tuple[date, date, float]], best: date, interval: tuple[date, date]) -> Chart:
    """The interval and its surroundings. Each step's probability is spread evenly over its days."""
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
        plot.axes.axvline(best.toordinal() + 0.5, color=plot.ink(2, "Estimate"), linewidth=1.5, zorder=1)
        _steps(plot, np.append(changes + low, high + 1), density[changes], plot.ink(1))
        return plot.chart()


def over_time(given: Mapping[date, int], estimated: Mapping[date, int]) -> tuple[Chart, int]:
    """Stacked counts, and how many articles lie so far from the rest that they are left out."""
    kinds = [
        (np.array([day.toordinal() for day in k], int), np.array([*k.values()])) for k in (given, estimated)
    ]
    day, count = (np.concatenate(column) for column in zip(*kinds, strict=True))
    tail = np.clip(2.5 / count.sum(), 0.01, 0.1)
    low, high = np.quantile(day, [tail, 1 - tail], weights=count, method="inverted_cdf")
    near = day[abs(day - (low + high) / 2) <= 1.5 * (high - low) + 30]
    low, high = int(near.min()), int(near.max())
    bars = np.clip(count.sum(), _FEWEST_BARS, _MOST_BARS)
    width = next((width for width in (1, 7, 30) if high - low < width * bars), 365)
    edges = np.arange(low, high + width + 1, width)
    below, above = (np.histogram(days_of, edges - 0.5, weights=counts)[0] for days_of, counts in kinds)
    unit = {1: "a day", 7: "a week", 30: "in 30 days", 365: "a year"}[width]
    x = days(date.fromordinal(low), date.fromordinal(high))._replace(high=int(edges[-1]))
    with drawing(x, numbers((below + above).max(), f"Articles {unit}")) as plot:
        _steps(plot, edges, below, plot.ink(1, "Date given"))
        _steps(plot, edges, below + above, plot.ink(2, "Date estimated"), below)
        return plot.chart(), int(count.sum() - below.sum() - above.sum())


def _days_of(events: Sequence[Event]) -> Axis:
    return days(min(event.first_day for event in events), max(event.last_day for event in events))


def _ends(event: Event, inset: float = 0.1) -> tuple[float, float]:
    return event.first_day.toordinal() + inset, event.last_day.toordinal() + 1 - inset


def _steps(plot: Drawing, edges: ArrayLike, tops: ArrayLike, color: str, floor: Any = 0) -> None:
    """`Axes.stairs` would also measure the outline to set limits, which takes longer than drawing it."""
    plot.axes.add_artist(StepPatch(tops, edges, baseline=floor, color=color, linewidth=0))


def _strokes(plot: Drawing, start: ArrayLike, end: ArrayLike, y: ArrayLike, color: str, width: float) -> None:
    """Level strokes. One of no length is a dot that, unlike a marker, stays round when stretched."""
    lifted = np.full(np.shape(y), np.nan)
    points = [np.column_stack([a, b, lifted]).ravel() for a, b in ((start, end), (y, y))]
    plot.axes.plot(*points, color=color, linewidth=width, solid_capstyle="round", clip_on=False)
