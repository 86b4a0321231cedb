"""Weighed evidence on planted archives, with no database."""

import random
from datetime import date, timedelta

import numpy as np
import pytest
from dated_news import START, dated_news

from dbtse.conformance import check_estimator, corpus_of, toolkit_for
from dbtse.conformance.corpora import day
from dbtse.methods.evidence import curves, lags
from dbtse.methods.evidence.calibration import corrected, fit_correction
from dbtse.methods.evidence.grid import Grid, Kernel, Shape
from dbtse.methods.holdout import calibration_error
from dbtse.model.corpus import NO_DAY, Text
from dbtse.model.mentions import Kind
from dbtse.plugins.evidence import CONTRADICTED, NO_EVIDENCE, NOTHING_STATED, PILED_UP, Evidence
from dbtse.plugins.nearest import Nearest
from dbtse.text.time_mentions import find_mentions


def run(articles, method=None):
    corpus = corpus_of(articles)
    return (method or Evidence(events=False)).estimate(corpus, toolkit_for(corpus))


def truth_of(articles, dating):
    return np.array([day(articles[row]["truth"]) for row in dating.rows])


def misses(articles, dating):
    return abs(dating.day - truth_of(articles, dating))


def cover(articles, dating):
    truth = truth_of(articles, dating)
    return ((dating.earliest <= truth) & (truth <= dating.latest)).mean()


def test_it_keeps_the_plugin_contract():
    check_estimator("evidence")


def test_it_beats_the_nearest_neighbour_and_keeps_its_word():
    articles = dated_news(400)
    dating = run(articles)
    off, baseline = misses(articles, dating), misses(articles, run(articles, Nearest()))
    assert (off == 0).mean() > 2 * (baseline == 0).mean()
    assert (off <= 7).mean() > (baseline <= 7).mean() + 0.05
    assert calibration_error(np.nan_to_num(dating.confidence), off <= 7) < 0.06
    assert 0.78 < cover(articles, dating) < 0.97
    assert len(dating.suspects.rows) <= 2
    assert np.allclose(np.add.reduceat(dating.curves.mass, dating.curves.indptr[:-1]), 1, atol=1e-3)


def test_time_expressions_can_be_switched_off():
    articles = dated_news()
    exact = [
        (misses(articles, run(articles, Evidence(time_expressions=on))) == 0).mean() for on in (True, False)
    ]
    assert exact[0] > exact[1] + 0.2


def test_it_learns_that_an_outlet_is_a_day_late():
    articles = dated_news(400, dated=0.5, weekdays=1)
    for article in articles:
        if article["source"] == "outlet0":
            article["truth"] = (date.fromisoformat(article["truth"]) + timedelta(1)).isoformat()
            article["published_at"] = article["published_at"] and article["truth"]
    dating = run(articles)
    late = np.array([articles[row]["source"] == "outlet0" for row in dating.rows])
    assert (misses(articles, dating)[late] == 0).mean() > 0.7


def test_an_undated_article_learns_from_its_undated_peer():
    quote = "the harbour gates will stay shut until every barge has been counted twice"
    articles = [
        *dated_news(),
        {"title": "aaa", "body": f"OSLO, June 9, 2021 - {quote}", "truth": "2021-06-09"},
        {"title": "bbb", "body": f"{quote} w1x w2x", "truth": "2021-06-09"},
    ]
    assert misses(articles, run(articles))[-1] <= 2
    assert misses(articles, run(articles, Evidence(peers=False)))[-1] > 2


@pytest.mark.parametrize("stray", [[], [{"title": "e1x1 e1x2", "published_at": "1900-01-01"}]])
def test_thirty_years_are_dated_to_the_day(stray):
    articles = dated_news(250, 30 * 365, dated=0.5, start=date(1991, 1, 1)) + stray
    dating = run(articles)
    assert (misses(articles, dating) == 0).mean() > 0.55
    assert cover(articles, dating) > 0.75


def test_a_stray_date_is_doubted_and_changes_little():
    articles = dated_news()
    stray = {**articles[5], "published_at": "1900-01-01"}
    dating = run([*articles, stray])
    assert len(articles) in dating.suspects.rows
    assert (dating.day == run(articles).day).mean() > 0.8


def test_bounds_hold_for_the_day_the_interval_and_the_curve():
    articles = dated_news()
    limits = [
        ("2021-05-01", "2021-05-31"),
        (None, "2021-03-20"),
        ("2021-09-01", None),
        ("1999-02-01", "1999-02-28"),
    ]
    undated = [article for article in articles if not article["published_at"]]
    for number, article in enumerate(undated):
        article["not_before"], article["not_after"] = limits[number % len(limits)]
    dating = run(articles)
    low = np.array([day(article["not_before"]) for article in undated])
    high = np.array([day(article["not_after"] or "9000-01-01") for article in undated])
    assert ((low <= dating.earliest) & (dating.earliest <= dating.day)).all()
    assert ((dating.day <= dating.latest) & (dating.latest <= high)).all()
    steps = dating.curves
    assert (steps.day[steps.indptr[:-1]] >= low).all() and (steps.day[steps.indptr[1:] - 1] <= high + 1).all()
    assert np.allclose(np.add.reduceat(steps.mass, steps.indptr[:-1]), 1, atol=1e-3)


def test_an_article_with_no_evidence_says_so():
    dating = run([*dated_news(40), {"title": "zebra quagga", "body": "okapi last week"}])
    assert (dating.day[-1], dating.reason[-1]) == (NO_DAY, NO_EVIDENCE)


STATED = [
    {"title": "Council", "body": "LAGOS, March 3, 2019 - The council, founded on May 1, 1960, met."},
    {"title": "Dam", "body": "The dam opened on Tuesday, 14 July 1987, to cheers."},
    {"title": "発表", "body": "2012年5月16日、新製品を発表した。", "language": "ja"},
]


def test_with_no_dated_article_a_stated_date_is_still_given():
    dating = run([*STATED, {"title": "Council", "body": "The council met on Monday, in March."}])
    assert dating.day.tolist() == [day("2019-03-03"), day("1987-07-14"), day("2012-05-16"), NO_DAY]
    assert dating.reason[-1] == NOTHING_STATED
    assert dating.confidence[0] > 0.9 and dating.confidence[0] > dating.confidence[1]


def test_a_dateline_outside_the_archive_is_believed_and_a_mere_mention_is_not():
    dating = run([*dated_news(), *({**article, "title": "e1x1 e1x2 w1x"} for article in STATED[:2])])
    assert dating.day[-2] == day("2019-03-03")
    assert dating.day[-1] >= START.toordinal()


def test_one_dated_article_gives_no_certainty_to_a_faint_likeness():
    dating = run(
        [
            {
                "title": "Flood closes harbour bridge",
                "body": "Engineers inspect piers.",
                "published_at": "2021-03-01",
            },
            {"title": "Flood closes harbour bridge", "body": "Engineers inspect the piers again."},
            {
                "title": "Chess final",
                "body": "A bridge player wins the long tournament in an upset over rivals.",
            },
        ]
    )
    assert dating.day.tolist() == [day("2021-03-01")] * 2
    assert dating.confidence[0] > dating.confidence[1] and dating.confidence[1] < 0.7


@pytest.mark.parametrize("size", [12, 150])
def test_what_an_outlet_repeats_gives_no_date(size):
    """The outlet's dated articles are all of one week, and its undated ones are not."""
    footer = "Saturday, 6 March 2021\n" + " ".join(f"cookie{n}x" for n in range(60))
    articles = dated_news(200, dated=0.4)
    early = [a for a in articles if a["published_at"] and a["truth"] < "2021-03-15"][: size // 3]
    late = [a for a in articles if not a["published_at"] and a["truth"] > "2021-05"][: size - len(early)]
    for article in early + late:
        article["source"] = "repeater"
    plain = run(articles)
    for article in early + late:
        article["body"] += f"\n{footer}"
    dating = run(articles)
    own = np.array([articles[row]["source"] == "repeater" for row in dating.rows])
    assert (abs(dating.day - plain.day)[own] <= 7).mean() >= 0.85


def test_moved_dates_are_doubted_in_a_fully_dated_archive():
    articles, rng = dated_news(300, dated=1), random.Random(1)
    moved = set(rng.sample(range(len(articles)), 70))
    for row in moved:
        far = [a["truth"] for a in articles if abs(day(a["truth"]) - day(articles[row]["truth"])) > 30]
        articles[row]["published_at"] = rng.choice(far)
    suspects = run(articles).suspects
    found = moved & set(suspects.rows.tolist())
    assert len(found) > 0.85 * len(suspects.rows) and len(found) > 0.7 * len(moved)
    assert np.median([abs(day(articles[r]["truth"]) - d) for r, d in zip(*suspects[:2], strict=True)]) <= 1
    assert set(suspects.reason) == {CONTRADICTED}


@pytest.mark.parametrize("pile", ["2021-06-15", "2021-01-01", "2022-02-02"])
def test_a_pile_is_doubted_and_attracts_nothing(pile):
    articles = dated_news(300, dated=0.5)
    piled = [row for row, article in enumerate(articles) if article["published_at"]][::4]
    for row in piled:
        articles[row]["published_at"] = pile
    dating = run(articles)
    doubted = {
        row for row, why in zip(dating.suspects.rows, dating.suspects.reason, strict=True) if why == PILED_UP
    }
    assert len(doubted - set(piled)) <= 3 and len(doubted) > 0.9 * len(piled)
    assert (dating.day == day(pile)).mean() < 0.02


@pytest.mark.parametrize("stated", ["March 3, 2015", "August 30, 2021"])
def test_a_date_is_doubted_if_the_dateline_gives_another(stated):
    article = {"title": "Council", "body": f"LAGOS, {stated} - It met.", "published_at": "2021-04-01"}
    articles = [*dated_news(12, dated=1), article]
    assert run(articles).suspects.rows.tolist() == [len(articles) - 1]


def test_a_day_of_great_news_is_no_pile():
    articles = dated_news(300, dated=1)
    burst = dated_news(30, 1, dated=1, seed=3, start=date(2021, 6, 1), first=1000)
    assert PILED_UP not in run(articles + burst).suspects.reason


@pytest.mark.parametrize("gap", [("2021-05-10", "2021-06-20"), ("2021-08-10", "2022")])
def test_articles_of_a_lost_stretch_are_put_there_without_false_confidence(gap):
    articles = dated_news(500, dated=1)
    for article in articles:
        if gap[0] <= article["truth"] <= gap[1]:
            article["published_at"] = None
    dating = run(articles)
    assert (dating.day >= day(gap[0]) - 3).mean() > 0.9
    assert np.nanmean(dating.confidence) < (misses(articles, dating) <= 7).mean() + 0.15
    assert cover(articles, dating) > 0.7


def test_lags_agree_with_the_calendar():
    text = Text("", "On Tuesday and February 27. 1 March 2020. In December.")
    mentions = find_mentions((np.arange(1), [text], "en"))
    grid = Grid(Shape(700, 1000), day("2019-06-01"))
    table = lags.bands(mentions, grid)
    for cell in np.flatnonzero(grid.width == 1):
        today = date.fromordinal(grid.centre[cell])

        def nearest(month, day, today=today):
            return min(((today - date(year, month, day)).days for year in range(2018, 2023)), key=abs)

        expected = [
            (today.weekday() - 1) % 7,
            nearest(2, 27),
            (today - date(2020, 3, 1)).days,
            nearest(12, 1),
        ]
        for kind, lag, band in zip(mentions.kind, expected, table[:, cell], strict=True):
            assert abs(lag) in (182, 183) or band == sum(lag >= edge for edge in lags.EDGES[Kind(kind)])


def test_kernels_hold_their_mass_across_cells_of_any_width():
    shape = Shape(100, 100_000)
    assert np.allclose((shape.spread(Kernel(3, 4)) @ np.diff(shape.edges()))[5:-5], 1, atol=1e-3)


def test_the_interval_is_the_shortest_that_holds_eighty_percent():
    grid = Grid(Shape(200, 10), 1000)
    probability = curves.softmax(
        np.random.default_rng(0).normal(0, 2, (50, len(grid))).astype(np.float32)
        - 40 * (grid.width > 1).astype(np.float32)
    )
    distribution = curves.Distribution(probability, grid)
    quantiles = distribution.quantiles(curves.LEVELS)
    for row, (low, high) in enumerate(zip(*curves.interval(quantiles, quantiles[:, 25]), strict=True)):
        total = np.append(0, probability[row].cumsum())
        shortest = min(np.searchsorted(total, at + 0.8) - start for start, at in enumerate(total) if at < 0.2)
        assert probability[row, (grid.centre >= low) & (grid.centre <= high)].sum() >= 0.799
        assert high - low + 1 <= shortest * 1.12


def test_calibration_undoes_a_planted_overconfidence():
    rng = np.random.default_rng(0)
    odds = rng.normal(0, 1.5, 20_000)
    right, claimed = rng.random(len(odds)) < 1 / (1 + np.exp(-odds)), 1 / (1 + np.exp(-2 * odds - 0.5))
    assert calibration_error(claimed, right) > 0.08
    assert calibration_error(corrected(claimed, fit_correction(claimed, right)), right) < 0.015
