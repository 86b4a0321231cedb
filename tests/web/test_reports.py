"""`dbtse evaluate ... --report`, against the figures that the same command prints."""

import json

import hostile
import numpy as np
import planted
import pytest
from selectolax.lexbor import LexborHTMLParser

from dbtse.pipeline.evaluate_dates import TOLERANCES, Trials
from dbtse.web.dates_report import write_dates_report


@pytest.fixture
def url(new_database):
    return new_database()


def table(path, section):
    rows = LexborHTMLParser(path.read_text("utf-8")).css(f"#{section} tbody tr")
    return [
        (row.css_first("th").text(), *(float(td.text().strip("%")) for td in row.css("td"))) for row in rows
    ]


def test_dates_report_is_self_contained_inert_and_agrees_with_the_table(archive, cli, tmp_path, page):
    articles = planted.news(20, 6, undated=0)
    for article in articles[::6]:
        article["source"] = hostile.OUTLET + hostile.TITLE
    planted.store(archive, articles)
    path = tmp_path / "dates.html"
    printed = cli("evaluate", "dates", "--splits", 2, "--dated", 0.5, "--format", "json", "--report", path)
    assert table(path, "tolerance") == [
        (row["method"], *(row[f"within_{days}"] for days in TOLERANCES)) for row in json.loads(printed.out)
    ]
    assert [row[0] for row in table(path, "months")] == ["2021-03", "2021-04"]
    assert {row[0] for row in table(path, "outlets")} == {article["source"] for article in articles}
    assert hostile.live_markup(path.read_text("utf-8")) == []
    page.goto(path.as_uri())
    assert page.locator("section svg:visible").count() == 4


def test_calibration_and_outlets_on_a_worked_example(tmp_path):
    truth = np.full(20, planted.START.toordinal())
    # The sure half is right 8 times in 10, and the unsure half once. Outlet b has the last five, all wrong.
    off = np.array([0] * 8 + [20] * 2 + [7] + [20] * 9)
    trials = Trials(
        "method",
        [truth],
        {tolerance: [off] for tolerance in TOLERANCES},
        outlets=[np.array(["a"] * 15 + ["b"] * 5, object)],
        confidence=[np.repeat([0.9, 0.3], 10)],
        covered=[np.arange(20) < 15],
    )
    write_dates_report([trials], path := tmp_path / "worked.html")
    assert table(path, "calibration") == [("method", 30, 10), ("method", 90, 80)]
    assert table(path, "outlets") == [("a", 60), ("b", 0)]
    assert "75.0% of the time" in path.read_text("utf-8")


def test_methods_with_no_confidence_get_advice_in_place_of_calibration(archive, cli, tmp_path):
    planted.store(archive, planted.news(5, 4, undated=0))
    cli("evaluate", "dates", "--method", "nearest", "--splits", 1, "--report", path := tmp_path / "r.html")
    assert "None of these methods states a confidence" in path.read_text("utf-8")


@pytest.mark.parametrize(("events", "plots"), [(8, 5), (1, 4)])
def test_stories_report_agrees_with_the_table(archive, cli, tmp_path, events, plots):
    articles = planted.news(events, 3, undated=0)
    planted.store(archive, articles)
    gold, path = tmp_path / "gold.csv", tmp_path / "stories.html"
    gold.write_text("id,story\n" + "".join(f"{article['id']},{article['truth']}\n" for article in articles))
    printed = cli("evaluate", "stories", "--gold", gold, "--format", "json", "--report", path)
    assert table(path, "scores") == [
        pytest.approx(tuple(row.values()), abs=1e-3) for row in json.loads(printed.out)
    ]
    text = path.read_text("utf-8")
    assert (text.count("<svg"), hostile.live_markup(text)) == (plots, [])


@pytest.mark.parametrize(("name", "cause"), [("gold.csv", "end in .html"), ("absent/r.html", "no folder")])
def test_a_report_that_cannot_be_written_is_refused_before_any_work(cli, tmp_path, name, cause):
    assert cause in cli("evaluate", "dates", "--report", tmp_path / name, status=1).err
