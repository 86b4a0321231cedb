"""The marks stand where the labels say."""

import re
from datetime import date, timedelta

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dbtse.pipeline.explain_date import Phrase
from dbtse.web import plots
from dbtse.web.chart import days
from dbtse.web.markup import paragraphs

DAY = date(2021, 3, 10)


def points(chart, ink):
    """The corners of what is drawn in an ink, read back in the axes' own units."""
    (outline,) = re.findall(rf'<path d="([^"]*)"[^>]*--ink-{ink}', chart.svg)
    x, y = np.array(re.findall(r"[ML] (\S+) ([^\s\"]+)", outline), float).T
    return (
        (chart.x.low + x / 720 * (chart.x.high - chart.x.low) - DAY.toordinal()).round(2),
        (chart.y.high - y / 360 * (chart.y.high - chart.y.low)).round(2),
    )


def area(x, y):
    return abs(np.dot(x, np.roll(y, 1)) - np.dot(y, np.roll(x, 1))) / 2


def test_a_date_curve_spreads_each_step_over_its_days():
    steps = [(DAY - timedelta(4), DAY - timedelta(1), 0.4), (DAY, DAY, 0.6)]
    chart = plots.date_curve(steps, DAY, (DAY - timedelta(2), DAY))
    x, y = points(chart, 1)
    assert {(-4, 10), (0, 10), (0, 60), (1, 60)} <= set(zip(x, y, strict=True))
    assert area(x, y) == pytest.approx(100)
    assert set(points(chart, 0)[0]) == {-2, 1}
    assert set(points(chart, 2)[0]) == {0.5}


@pytest.mark.parametrize(("apart", "width"), [(1, 1), (150, 7)])
def test_articles_over_time_stack_to_their_counts(apart, width):
    later = [DAY + timedelta(apart * step) for step in range(3)]
    chart, strays = plots.over_time(dict.fromkeys(later, 10) | {date(1970, 1, 1): 1}, {later[1]: 4})
    assert strays == 1
    assert [area(*points(chart, ink)) / width for ink in (1, 2)] == pytest.approx([30, 4])


@pytest.mark.filterwarnings("error")
@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.dates(date(1800, 1, 1), date(2100, 1, 1)), st.integers(0, 40) | st.integers(0, 4000))
def test_any_span_of_days_gets_a_few_distinct_ticks(first, length):
    labels = [label for _, label in days(first, first + timedelta(length)).marks]
    assert 1 <= len(set(labels)) == len(labels) <= 9


def test_marking_phrases_keeps_the_text_whole():
    text = "On 3 May\n\n2020 it rained.\r\n\r\nToday too."
    phrases = [Phrase("", "body", start, end, 1) for start, end in [(29, 34), (3, 14), (5, 8)]]
    marked = [
        "".join(f"[{piece}]" if phrase else piece for piece, phrase in pieces).strip()
        for pieces in paragraphs(text, phrases)
    ]
    assert marked == ["On [3 May]", "2020 it rained.", "[Today] too."]
