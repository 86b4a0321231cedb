import gc
import itertools
import json

import numpy as np
import pytest
from newsroom import Newsroom

from dbtse.methods.agreement import pairs_across_outlets, story_score, threshold_search
from dbtse.model.stories import Pairs
from dbtse.pipeline.evaluate_stories import evaluate_stories
from dbtse.pipeline.ingest import ingest_records
from dbtse.pipeline.match import match


@pytest.fixture
def room(archive):
    room = Newsroom()
    ingest_records(archive, room.fill(range(0, 12, 3), sources="ab"))
    return room


@pytest.mark.parametrize("seed", range(5))
def test_pairs_are_counted_as_enumeration_counts_them(seed):
    label, outlet, day = np.random.default_rng(seed).integers(0, [4, 3, 6], (40, 3)).T
    expected = sum(
        label[i] == label[j] and outlet[i] != outlet[j] and (abs(day[i] - day[j]) <= 1 or not day[i] * day[j])
        for i, j in itertools.combinations(range(40), 2)
    )
    assert pairs_across_outlets(label, outlet, day, 1) == expected


def test_a_wrong_pair_counts_at_any_distance():
    story, gold, day = np.array([[0, 0, 0, 1, 2], [0, 0, 1, 2, 2], [1, 1, 9, 1, 1]])
    assert story_score(story, gold, np.arange(5), day, 1) == pytest.approx((1 / 3, 1 / 2, 2 / 5))


def test_each_folds_threshold_is_scored_on_the_other():
    # On day 1 the right pair is at 0.605 and the wrong one at 0.495. On day 2, at 0.305 and 0.195.
    assigned = Pairs(np.array([0, 2, 4, 6]), np.array([1, 3, 5, 7]), np.array([0.605, 0.495, 0.305, 0.195]))
    gold = np.array([0, 0, 2, 3, 4, 4, 6, 7])
    first, second = threshold_search(assigned, gold, assigned.where([0, 2]), np.repeat([1, 2], 4)).folds
    assert first == (0.55, 1, (0, 0, 0))
    assert second == (0.25, 1, pytest.approx((1 / 2, 1, 2 / 3)))


def test_scores_histogram_and_search_on_planted_stories(room, archive, query):
    run = match(archive, method="hungarian", options={"threshold": 1})
    before = query("SELECT * FROM dbtse.story_members")
    for one_to_one in (False, True):
        found = evaluate_stories(archive, room.articles, one_to_one=one_to_one)
        assert (found.scores["linkage"], found.scores[f"run {run.name}"].f) == ((1, 1, 1), 0)
    for test in found.paper:
        assert sum(test.right) == 8
        assert np.flatnonzero(test.wrong).max() < np.flatnonzero(test.right).min()
        assert [fold.held_out.f for fold in test.search.folds] == [1, 1]
    assert query("SELECT * FROM dbtse.story_members") == before


def test_gold_pairs_from_a_spreadsheet_judge_their_own_days(room, cli, tmp_path):
    gold = tmp_path / "gold.csv"
    gold.write_text("Left;Right\r\ns0.0a;b:s0.0b\r\n", "utf-8-sig")
    printed = cli("evaluate", "stories", "--gold", gold, "--format", "json")
    assert json.loads(printed.out)[0] == {"method": "linkage", "precision": 0.5, "recall": 1, "f": 2 / 3}
    assert "among 8 articles" in printed.err
    assert "two days or more" in cli("evaluate", "stories", "--gold", gold).out


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,story\ns0.0a,1\nnobody,1\n", "line 3: no article has the id 'nobody'"),
        ("id,cluster\ns0.0a,1\ns0.0b,1\n", "no column named story"),
        ("first,second\ns0.0a,s0.0b\n", "needs the columns"),
        ("id,story\ns0.0a,1\ns9.0b,1\n", "within --days 1"),
    ],
)
@pytest.mark.filterwarnings("error")
def test_bad_gold_names_the_cause(room, cli, tmp_path, text, message):
    (tmp_path / "gold.csv").write_text(text)
    assert message in cli("evaluate", "stories", "--gold", tmp_path / "gold.csv", status=1).err
    gc.collect()
