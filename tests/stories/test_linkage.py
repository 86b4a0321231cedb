import numpy as np
import pytest
from newsroom import Newsroom, grouped, on, planted
from scipy.cluster.hierarchy import fcluster, linkage

from dbtse.conformance import corpus_of, toolkit_for
from dbtse.methods.linkage import average_linkage
from dbtse.methods.shingles import shingles
from dbtse.methods.strength import BLIND_CUT, LOWEST_CUT, decoy_cut
from dbtse.model.stories import NO_PAIRS, Pairs
from dbtse.plugins import linkage as plugin
from dbtse.plugins.linkage import Linkage


def matched(articles, **options):
    corpus = corpus_of(articles)
    return Linkage(**options).match(corpus, np.arange(len(corpus)), toolkit_for(corpus), {})


def stories(articles, **options):
    return grouped([a["id"] for a in articles], matched(articles, **options).representative)


@pytest.mark.parametrize("seed", range(20))
def test_average_linkage_equals_scipys(seed):
    random = np.random.default_rng(seed)
    left, right = np.triu_indices(25, 1)
    weight = (random.random(len(left)) * (random.random(len(left)) < 0.4)).astype(np.float32)
    links = Pairs(left, right, weight).where(weight > 0)
    found = average_linkage(links, np.ones(25, np.int32), cut=0.3, longest=0, most_links=25)
    expected = fcluster(linkage(1 - weight, "average"), 0.7, "distance")
    assert grouped(range(25), found) == grouped(range(25), expected)


def test_the_cut_rises_to_where_decoys_end():
    rows = np.arange(1000)
    real = Pairs(rows, rows + 1000, np.linspace(0.2, 0.7, 1000, dtype=np.float32))

    def cut(highest):
        return decoy_cut(real, real._replace(similarity=np.linspace(0, highest, 1000)), np.ones(2000), 0)

    assert (cut(0.2), cut(0.319)) == (LOWEST_CUT, 0.32)
    assert decoy_cut(real, NO_PAIRS, np.ones(2000), 0) == BLIND_CUT


def test_shingles_set_case_width_and_punctuation_aside_and_stay_within_a_text():
    found = shingles(["Bridge 12 closed", "", "ＢＲＩＤＧＥ,  １２: closed!", "東京都", "京都"])
    sets = [set(found[[row]].indices) for row in range(5)]
    assert sets[0] == sets[2] and len(sets[0]) == 6
    assert not sets[1]
    assert sets[4] < sets[3]


@pytest.mark.parametrize("days", [1, 3, 60])
def test_planted_stories_are_found_in_a_day_or_in_months(days, monkeypatch):
    monkeypatch.setattr(plugin, "BLOCK", 100)
    room = Newsroom(days)
    room.fill(range(days))
    for day in range(days - 1):
        room.report(f"midnight{day}", "a", day)
        room.report(f"midnight{day}", "b", day + 1)
    assert stories(room.articles) == planted(room.articles)


def test_unrelated_articles_stay_alone():
    articles = Newsroom().fill(range(30), shared=0, alone=4)
    assert stories(articles) == planted(articles)


def test_titles_alone_in_two_scripts():
    told = {
        "ferry": [
            "Ferry runs aground off Harwick with 200 aboard",
            "200 rescued after Harwick ferry runs aground",
        ],
        "rates": [
            "Central bank holds interest rates at 4 percent",
            "Interest rates held at 4 percent by central bank",
        ],
        "bakery": ["Old bakery on Mill Street to close"],
        "chess": ["Teenager wins national chess title"],
        "quake": ["北浜町で震度５の地震 津波の心配なし", "北浜町 震度５の地震、津波の心配はありません"],
        "zoo": ["動物園でパンダの赤ちゃん公開"],
    }
    articles = [
        {
            "id": t,
            "title": t,
            "source": s,
            "story": story,
            "published_at": on(0),
            "language": "en" if t.isascii() else "ja",
        }
        for story, own in told.items()
        for s, t in zip("ab", own, strict=False)
    ]
    assert stories(articles) == planted(articles)


@pytest.mark.parametrize("days", [1, 20])
def test_a_footer_on_every_page_makes_no_match(days):
    room = Newsroom()
    room.fill(range(days), sources="ab", footer=" ".join(room.words(200)))
    room.fill(range(days), sources="cdefgh")
    assert stories(room.articles) == planted(room.articles)


def test_nor_does_the_footer_of_an_outlet_with_two_pages():
    room = Newsroom()
    room.fill([0], sources="a", shared=0, footer=" ".join(room.words(60)))
    room.fill([0], sources="bcd")
    assert stories(room.articles) == planted(room.articles)


def test_a_daily_form_matches_within_its_day_only():
    room = Newsroom()
    room.fill(range(40))
    form = room.words(40)
    for day in range(40):
        figures = room.words(6)
        for source in "ab":
            room.report(f"form{day}", source, day, title=" ".join(form[:5]), body=" ".join(form + figures))
    assert stories(room.articles) == planted(room.articles)


def test_a_roundup_does_not_chain_two_events():
    room = Newsroom()
    room.fill([0], sources="abcd")
    roundup = room.report("roundup", "e", 0, body=" ".join(room.events["s0.0"] + room.events["s0.1"]))
    found = stories(room.articles)
    assert frozenset([roundup["id"]]) not in found
    assert {story - {roundup["id"]} for story in found} == planted(room.articles[:-1])


def test_undated_articles_match_by_content_and_bridge_no_distant_days():
    room = Newsroom()
    room.fill(range(5))
    for event in ("s1.0", "undated", "undated", "single"):
        room.report(event, f"outlet{len(room.articles)}", None)
    assert stories(room.articles) == planted(room.articles)
    ends = [room.report("again", source, day)["id"] for source, day in (("a", 0), ("b", 4), ("c", None))]
    assert sorted(len(story) for story in stories(room.articles) if story & set(ends)) == [1, 2]


def test_the_representative_is_paired_with_one_article_of_each_other_outlet():
    room = Newsroom()
    room.fill([0], shared=0, alone=6)
    rows = {len(room.articles): room.report("big", source, 0)["source"] for source in "abbcc"}
    found = matched(room.articles)
    (chosen,) = set(found.representative[list(rows)])
    assert set(found.matches.left) == {chosen}
    assert sorted([rows[chosen], *map(rows.get, found.matches.right)]) == ["a", "b", "c"]


def test_a_copy_has_the_same_words_in_the_same_order():
    room = Newsroom()
    room.fill([0])
    wire = room.articles[0]
    room.report(wire["story"], "d", 0, title=wire["title"], body=" ".join(wire["body"].split()[::-1]))
    room.report(wire["story"], "e", 0, body="Our reporter: " + wire["body"])
    copies = matched(room.articles).copies
    assert {*copies.left, *copies.right} == {0, len(room.articles) - 1}


@pytest.mark.parametrize("texts", [["lone"], ["", "!!!"], ["the", "of"], ["😀", "same words", "same words"]])
def test_archives_with_next_to_nothing(texts):
    articles = [
        {"id": n, "title": t, "source": str(n), "story": t, "published_at": on(0)}
        for n, t in enumerate(texts)
    ]
    assert stories(articles) == planted(articles)
