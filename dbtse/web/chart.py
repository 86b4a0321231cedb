"""A Matplotlib figure as part of a page.

Matplotlib draws the marks, as SVG that stretches to its box, and chooses the ticks. The page sets all the
words. So they are escaped like any other text, need no font on the server and keep their size on a phone,
and a figure costs a fifth of what it would with drawn axes.
"""

import io
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, date, datetime
from threading import Lock
from typing import Any, NamedTuple

from markupsafe import Markup
from matplotlib import style
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.dates import AutoDateLocator, num2date
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

INKS = 8
"""The stylesheet defines --ink-0, which is for what stays in the background, up to --ink-7."""
_WIDTH, _HEIGHT = 720, 360
_TICKED = date(1500, 1, 1).toordinal(), date(2500, 1, 1).toordinal()
_MARKS = re.compile(r"<path [^>]*>")
_CLIP = re.compile(r' clip-path="[^"]*"')
# Matplotlib is not safe for threads, even with a figure each.
_DRAWING = Lock()


class Axis(NamedTuple):
    low: float
    high: float
    ticks: Sequence[tuple[float, str]] = ()
    title: str = ""

    @property
    def marks(self) -> list[tuple[float, str]]:
        """The ticks in view, each at its percentage of the axis."""
        places = ((100 * (value - self.low) / (self.high - self.low), label) for value, label in self.ticks)
        return [(round(place, 2), label) for place, label in places if -1e-6 <= place <= 100 + 1e-6]


class Chart(NamedTuple):
    svg: Markup
    x: Axis
    y: Axis
    legend: list[tuple[str, int]]
    """Labels with their inks."""


def numbers(high: float, title: str = "", form: str = "{:,.0f}", *, whole: bool = True) -> Axis:
    """From zero to a round number that is at least `high`."""
    ticks = MaxNLocator(5, steps=[1, 2, 5, 10], integer=whole).tick_values(0, high or 1)
    return Axis(0, ticks[-1], [(tick, form.format(tick)) for tick in ticks], title)


def days(first: date, last: date) -> Axis:
    """In ordinals, with both days whole. A day's tick stands at its middle."""
    low, high = first.toordinal(), last.toordinal() + 1
    if high - low <= 5:
        ticks = list(range(low, high))
    else:
        # The locator looks beyond each end, and fails where that leaves the calendar.
        start, end = (datetime.fromordinal(min(max(day, _TICKED[0]), _TICKED[1])) for day in (low, high))
        locator = AutoDateLocator(UTC, minticks=3, maxticks=7)
        found = locator.tick_values(start.replace(tzinfo=UTC), end.replace(tzinfo=UTC)) if start < end else []
        ticks = sorted({moment.toordinal() for moment in num2date(found, UTC)})
    shown = [date.fromordinal(tick) for tick in ticks if low <= tick < high]
    if high - low > 62 and all(day.day == 1 for day in shown):
        form = "{0:%Y}" if all(day.month == 1 for day in shown) and len(shown) > 1 else "{0:%b %Y}"
    else:
        form = "{0.day} {0:%b}"
    return Axis(low, high, [(day.toordinal() + 0.5, form.format(day)) for day in shown])


class Drawing:
    """Draw on `axes` with the colours that `ink` gives, then take the `chart`."""

    def __init__(self, x: Axis, y: Axis) -> None:
        self._x, self._y = x, y
        self._legend: list[tuple[str, int]] = []
        self._figure = Figure((_WIDTH / 72, _HEIGHT / 72), frameon=False)
        self.axes: Any = self._figure.add_axes((0, 0, 1, 1), xlim=x[:2], ylim=y[:2])
        self.axes.set_axis_off()

    def ink(self, number: int, label: str | None = None) -> str:
        """A stand-in colour, for which the page has a light and a dark one."""
        number = number and (number - 1) % (INKS - 1) + 1
        if label is not None:
            self._legend.append((label, number))
        return f"#01010{number}"

    def chart(self) -> Chart:
        file = io.StringIO()
        FigureCanvasSVG(self._figure).print_svg(file)
        # The marks alone: Matplotlib's ids would repeat from one figure of a page to the next.
        marks = _CLIP.sub("", "".join(_MARKS.findall(file.getvalue())))
        marks = re.sub(r"#01010(\d)", r"var(--ink-\1)", " ".join(marks.split()))
        svg = f'<svg viewBox="0 0 {_WIDTH} {_HEIGHT}" preserveAspectRatio="none" aria-hidden="true">'
        return Chart(Markup(f"{svg}{marks}</svg>"), self._x, self._y, self._legend)


@contextmanager
def drawing(x: Axis, y: Axis) -> Iterator[Drawing]:
    """The user's own Matplotlib settings do not apply."""
    with _DRAWING, style.context(["default", {"path.simplify": False}]):
        yield Drawing(x, y)
