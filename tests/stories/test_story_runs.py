"""Runs, updates, corrections and deletions, as SQL readers see them."""

import random
from dataclasses import dataclass
from datetime import date

import numpy as np
import pytest
from newsroom import Newsroom, on, planted, stored

from dbtse.errors import InputError, PluginError
from dbtse.model.stories import Matching
from dbtse.pipeline.archive import connect
from dbtse.pipeline.correct_stories import forget_correction, join_stories, split_story
from dbtse.pipeline.explain_story import explain_story
from dbtse.pipeline.ingest import ingest_records
from dbtse.pipeline.match import match
from dbtse.pipeline.runs import use_run
from dbtse.pipeline.update_stories import update_stories
from dbtse.plugins import registry

STORIES = "SELECT external_id, story_id FROM dbtse.current_stories"
MATCHES = "SELECT left_external_id, right_external_id, similarity FROM dbtse.current_matches ORDER BY 1, 2"
FAULTS = """
    SELECT 'representatives' FROM dbtse.current_stories GROUP BY story_id
    HAVING count(*) FILTER (WHERE is_representative) <> 1
    UNION ALL
    SELECT 'not one-to-one' FROM dbtse.current_matches,
        LATERAL (VALUES (left_article_id, right_source), (right_article_id, left_source)) AS s (key, outlet)
    GROUP BY key, outlet HAVING count(*) > 1
    UNION ALL
    SELECT 'pair across stories' FROM dbtse.matches AS p
    LEFT JOIN dbtse.story_members AS l ON (l.run_id, l.article_id) = (p.run_id, p.left_id)
    LEFT JOIN dbtse.story_members AS r ON (r.run_id, r.article_id) = (p.run_id, p.right_id)
    WHERE (l.story_id = r.story_id) IS NOT TRUE
    UNION ALL
    SELECT 'copy across stories' FROM dbtse.current_stories AS c
    LEFT JOIN dbtse.current_stories AS o ON o.article_id = c.copy_of
    WHERE c.copy_of IS NOT NULL AND (o.story_id = c.story_id) IS NOT TRUE
    UNION ALL
    SELECT 'bad merge' FROM dbtse.current_story_merges
    WHERE story_id IN (SELECT story_id FROM dbtse.current_stories)
        OR merged_into NOT IN (SELECT story_id FROM dbtse.current_stories)
"""
PAPER = {"method": "hungarian", "options": {"threshold": 0.25}}


@pytest.fixture
def room(archive, query):
    room = Newsroom()
    ingest_records(archive, room.fill(range(6)))
    yield room
    assert query(FAULTS) == []


@pytest.mark.parametrize(("words", "pairs"), [([], 24), (["--method", "hungarian", "--threshold", 0.25], 36)])
def test_the_command_fills_both_views(room, cli, query, words, pairs):
    assert "72 articles from 3 outlets" in cli("match", *words).out
    assert query("SELECT count(*) FROM dbtse.runs") == [(0,)]
    assert "72 articles into 48 stories" in cli("match", "--run", "mine", *words).out
    assert stored(query) == planted(room.articles)
    assert len(query(MATCHES)) == pairs


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--sources", "a,bb"], "outlet 'bb'"),
        (["--date", "2030-01-01"], "no article is dated 2030-01-01"),
        (["--date", "tomorrow"], "--date takes"),
        (["--threshold", "0.3"], "no option 'threshold'"),
        (["--days", "-1"], "days must be"),
    ],
)
def test_bad_requests_name_the_cause(room, cli, words, message):
    assert message in cli("match", "--run", *words, status=1).err


def test_results_and_ids_owe_nothing_to_the_order_of_the_input(room, archive, query, new_database):
    match(archive)
    with connect(new_database()) as other:
        ingest_records(other, room.articles[::-1])
        match(other)
        for text in (STORIES, MATCHES):
            assert sorted(other.db.users_query(text).rows) == sorted(query(text))


@pytest.mark.parametrize("limit", [{"day": date.fromisoformat(on(2))}, {"sources": ["a", "b"]}])
def test_a_limited_run_hides_nothing(room, archive, query, limit):
    match(archive)
    ids, pairs = dict(query(STORIES)), query(MATCHES)
    match(archive, **limit)
    assert dict(query(STORIES)) == ids
    assert set(query(MATCHES)) >= {pair for pair in pairs if "c" in pair[0] + pair[1]}

    def is_limited(name):
        return name[1] == "2" if "day" in limit else name[-1] != "c"

    match(archive, method="hungarian", options={"threshold": 1}, **limit)
    assert dict(query(STORIES)).keys() == ids.keys()
    assert all(story == ids[name] for name, story in query(STORIES) if not is_limited(name))
    assert query(MATCHES) == [pair for pair in pairs if not (is_limited(pair[0]) and is_limited(pair[1]))]


def test_limited_runs_add_up_and_leave_the_rest_to_an_update(room, archive, query):
    for day in (0, 1):
        match(archive, day=date.fromisoformat(on(day)))
    assert stored(query) == planted(room.articles[:24])
    update_stories(archive)
    assert stored(query) == planted(room.articles)


@pytest.mark.parametrize("method", [{}, PAPER])
def test_an_update_adds_to_the_run_and_ids_last(room, archive, query, method):
    assert update_stories(archive) is None
    run = match(archive, **method)
    ids = dict(query(STORIES))
    added = [*room.fill([6]), room.report("s5.0", "d", 5), room.report("s0.0", "d", None)]
    ingest_records(archive, added)
    done = update_stories(archive)
    assert (done.run.run_id, done.articles, done.joined) == (run.run_id, 14, 8)
    assert stored(query) == planted(room.articles)
    assert dict(query(STORIES)).items() > ids.items()
    assert update_stories(archive).articles == 0
    ids = dict(query(STORIES))
    for _ in range(2):
        match(archive, **method)
    assert dict(query(STORIES)) == ids


def test_a_changed_article_leaves_its_story_which_keeps_its_id(room, archive, query):
    match(archive)
    ids = dict(query(STORIES))
    query("UPDATE dbtse.articles SET published_on = '2020-01-01' WHERE external_id = 's3.0a'")
    assert update_stories(archive).articles == 1
    now = dict(query(STORIES))
    assert now.pop("s3.0a") not in ids.values()
    assert now.items() < ids.items()


def test_corrections_outlive_runs_and_merges_are_recorded(room, archive, query, cli):
    match(archive, "before")
    ids = dict(query(STORIES))
    cli("story", "join", "x0.0a", "x5.0b")
    assert join_stories(archive, ["x0.0a", "s1.0a"]) == ids["s1.0a"]
    cli("story", "split", "s2.0a")
    expected = dict(query(STORIES))
    assert expected["x0.0a"] == expected["x5.0b"] == expected["s1.0c"] == ids["s1.0a"]
    assert expected["s2.0b"] == expected["s2.0c"] == ids["s2.0a"] != expected["s2.0a"]
    for method in ({}, PAPER, {"day": date.fromisoformat(on(2))}):
        match(archive, **method)
        query("UPDATE dbtse.articles SET title = title || '.' WHERE external_id = 's2.0b'")
        update_stories(archive)
        assert dict(query(STORIES)) == expected
    merges = query("SELECT story_id, merged_into FROM dbtse.current_story_merges")
    assert dict(merges) == dict.fromkeys([ids["x0.0a"], ids["x5.0b"]], ids["s1.0a"])

    assert "split" in cli("story", "corrections").out
    forget_correction(archive, 3)
    match(archive)
    assert dict(query(STORIES))["s2.0a"] == ids["s2.0a"]


def test_corrections_that_make_no_sense_are_refused(room, archive):
    with pytest.raises(InputError, match="no stories yet"):
        join_stories(archive, ["x0.0a", "x0.0b"])
    match(archive)
    for correct, names in [
        (join_stories, ["x0.0a"] * 2),
        (split_story, ["x0.0a"]),
        (split_story, ["s0.0a", "s0.1a"]),
    ]:
        with pytest.raises(InputError):
            correct(archive, names)


def test_copies_and_who_was_first_also_after_deletions(room, archive, query):
    wire = room.report("wire", "a", None, id="a", published_at="2024-03-02T23:00:00-05:00")
    later = {"b": "2024-03-03T05:00:00+00:00", "c": "2024-03-03T15:00:00+09:00"}
    copies = [
        wire | {"id": s, "source": s, "title": s + wire["title"], "published_at": at}
        for s, at in later.items()
    ]
    ingest_records(archive, [wire, *copies, room.report("wire", "d", 3, id="d")])
    match(archive)

    def story():
        return query("""
            SELECT s.external_id, s.is_first, o.external_id FROM dbtse.current_stories AS s
            LEFT JOIN dbtse.articles AS o ON o.article_id = s.copy_of
            WHERE length(s.external_id) = 1 ORDER BY 1
        """)

    assert story() == [("a", True, None), ("b", False, "a"), ("c", False, "a"), ("d", False, None)]
    summary = """
        SELECT story_id, sources, first_sources FROM dbtse.current_story_summaries WHERE 'd' = ANY (sources)
    """
    ((story_id, *outlets),) = query(summary)
    assert outlets == [["a", "b", "c", "d"], ["a"]]
    query("DELETE FROM dbtse.articles WHERE external_id = 'a'")
    assert story() == [("b", True, None), ("c", False, "b"), ("d", False, None)]
    assert query(summary) == [(story_id, ["b", "c", "d"], ["b"])]


def test_deleting_every_representative_leaves_whole_stories_in_every_run(room, archive, query):
    match(archive, "paper", **PAPER)
    match(archive)
    ids = dict(query(STORIES))
    gone = query("""
        DELETE FROM dbtse.articles
        WHERE article_id IN (SELECT article_id FROM dbtse.current_stories WHERE is_representative)
        RETURNING external_id
    """)
    assert query(FAULTS) == []
    use_run(archive, "paper")
    assert dict(query(STORIES)) == {name: story for name, story in ids.items() if (name,) not in gone}


@pytest.mark.parametrize("seed", range(4))
def test_any_sequence_of_commands_keeps_stories_sound(room, archive, query, seed):
    choose = random.Random(seed)
    match(archive)
    for _ in range(12):
        names = [name for name, _ in sorted(query(STORIES))]
        shared = sorted(name for story in stored(query) if len(story) > 1 for name in story)
        step, day = choose.randrange(6), choose.randrange(6)
        if step == 0:
            join_stories(archive, choose.sample(names, 3))
        elif step == 1:
            split_story(archive, [choose.choice(shared)])
        elif step == 2:
            query("DELETE FROM dbtse.articles WHERE external_id = %s", [choose.choice(shared)])
        elif step == 3:
            ingest_records(
                archive,
                [room.report(f"s{day}.0", choose.choice("abcd"), choose.choice([day, day + 1, None]))],
            )
            update_stories(archive)
        else:
            limit = choose.choice(
                [{}, {"sources": choose.sample("abc", 2)}, {"day": date.fromisoformat(on(day))}]
            )
            match(archive, **choose.choice([{}, PAPER]), **limit)
        assert query(FAULTS) == []
        assert query("SELECT count(*) FROM dbtse.articles") == [(len(query(STORIES)),)]


def test_explain_gives_partners_and_the_terms_they_share(room, archive):
    assert explain_story(archive, "s0.0a") is None
    match(archive, **PAPER)
    found = explain_story(archive, "s0.0a")
    assert {(p.report.external_id, p.relation) for p in found.partners} == {
        ("s0.0b", "match"),
        ("s0.0c", "match"),
    }
    assert all(len(set(p.shared_terms) & set(room.events["s0.0"])) >= 6 for p in found.partners)
    assert explain_story(archive, "x0.0a").partners == []


def test_a_matcher_that_breaks_its_contract_stores_nothing(room, archive, query, monkeypatch):
    @dataclass
    class Circular:
        days: int = 1

        def match(self, corpus, rows, toolkit, model):
            return Matching(np.roll(rows, 1))

    monkeypatch.setattr(registry, "create", lambda *_: Circular())
    with pytest.raises(PluginError, match="stand for itself"):
        match(archive)
    assert query("SELECT count(*) FROM dbtse.runs") == [(0,)]
