"""Reading what texts say about time. The sentences are model-written."""

from datetime import date

import numpy as np
import pytest
from babel import Locale
from babel.dates import format_date
from hypothesis import given, settings
from hypothesis import strategies as st

from dbtse.model.corpus import Text
from dbtse.model.mentions import Kind, trait
from dbtse.text.time_mentions import find_mentions

LANGUAGES = "en de es pt fr it nl sv da pl cs ru uk el tr id hu fi ro ar he hi ja zh ko"


def mentions_in(body, language="en", title=""):
    return find_mentions((np.arange(1), [Text(title, body)], language))


def read(body, language="en"):
    """(year, month, day, weekday) for each phrase, with None for what it leaves out."""
    found = mentions_in(body, language)
    parts = zip(found.year, found.month, found.day, found.weekday, strict=True)
    return [(y or None, m or None, d or None, None if w < 0 else w) for y, m, d, w in parts]


@pytest.mark.parametrize(
    ("language", "body", "expected"),
    [
        ("en", "It said on Tuesday that", (None, None, None, 1)),
        ("en", "due on Sept. 3rd, it said", (None, 9, 3, None)),
        ("en", "on Friday, the 4th of June, 2021 at", (2021, 6, 4, 4)),
        ("en", "PAYABLE MARCH\n27", (None, 3, 27, None)),
        ("en", "since March 2019", (2019, 3, None, None)),
        ("en", "it opened in May.", (None, 5, None, None)),
        ("en", "stamped 2020-03-04.", (2020, 3, 4, None)),
        ("en", "stamped 03/04/2020.", (2020, 3, 4, None)),
        ("en", "stamped 23/04/2020.", (2020, 4, 23, None)),
        ("de", "Stand: 03.04.2020", (2020, 4, 3, None)),
        ("de", "am Montagabend sagte er", (None, None, None, 0)),
        ("es", "el 14 de marzo de 2020", (2020, 3, 14, None)),
        ("fr", "le 1er août", (None, 8, 1, None)),
        ("ru", "заявил он в среду", (None, None, None, 2)),
        ("ru", "в январе", (None, 1, None, None)),
        ("pl", "w czerwcu", (None, 6, None, None)),
        ("fi", "tammikuussa", (None, 1, None, None)),
        ("tr", "pazartesi günü", (None, None, None, 0)),
        ("ja", "３月１４日（水）に発売", (None, 3, 14, 2)),
        ("ja", "首相は14日、", (None, None, 14, None)),
        ("ja", "平成28年6月29日", (2016, 6, 29, None)),
        ("zh", "三月二十一日举行", (None, 3, 21, None)),
        ("zh", "他周五表示", (None, None, None, 4)),
        ("ko", "2020년 3월 14일에", (2020, 3, 14, None)),
        ("unknown", "on Monday", (None, None, None, 0)),
    ],
)
def test_a_phrase_is_read(language, body, expected):
    assert read(body, language) == [expected]


@pytest.mark.parametrize(
    ("language", "body"),
    [
        ("en", "Theresa May may march on"),
        ("en", "It cost $2019, or 1.2020 each, 12019 in all"),
        ("en", "February 30"),
        ("de", "Die Maisernte"),
        ("ja", "3日間で2000円、13月"),
    ],
)
def test_what_is_no_time_is_left(language, body):
    assert read(body, language) == []


@pytest.mark.parametrize("language", LANGUAGES.split())
def test_every_month_and_weekday_as_the_locale_writes_it(language):
    for month in range(1, 13):
        day = date(2021, month, 10 + month)
        written = format_date(day, "long", locale=language)
        assert (2021, month, day.day, None) in read(f"{written} ...", language), written
    for number, name in Locale(language).days["format"]["wide"].items():
        assert read(f"... {name} ...", language) == [(None, None, None, number)], name


@pytest.mark.parametrize(
    ("body", "own"),
    [
        ("LAGOS, March 3, 2019 - The council met.", True),
        ("By a reporter\nPublished: 3 March 2019\nThe council met.", True),
        ("March 3, 2019\nThe council met.", True),
        ("The council was founded on March 3, 2019.", False),
        ("March 3, 2019 was a dark day.", False),
    ],
)
def test_a_dateline_is_told_from_other_dates(body, own):
    assert mentions_in(body).dateline.tolist() == [own]


def test_place_tense_and_adjacent_words_are_traits_and_a_repeat_is_dropped():
    found = mentions_in(
        "It will open next Friday. " + "word " * 300 + "It was shut last Monday, and on Friday."
    )
    first, second = (set(traits) for traits in found.traits.tolist())
    assert set(map(trait, ["lead", "first", "future", "<next"])) <= first
    assert set(map(trait, ["late", "later", "past", "<last", ">and"])) <= second


def test_no_phrase_runs_from_the_title_into_the_body():
    found = mentions_in("12 people came", title="Protest in March")
    assert found.kind.tolist() == [Kind.MONTH]


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.lists(
        st.text(st.characters(min_codepoint=1, exclude_categories=["Cs"]), max_size=30),
        min_size=1,
        max_size=3,
    )
)
def test_positions_hold_whatever_surrounds_a_phrase(noise):
    texts = [Text(words, f"{words} x Wednesday x {words}") for words in noise]
    found = find_mentions((np.arange(len(texts)), texts, "en"))
    cut = [
        (row, "\n".join(texts[row]).encode()[a:b])
        for row, a, b in zip(found.row, found.start, found.end, strict=True)
    ]
    assert {(row, b"Wednesday") for row in range(len(texts))} <= set(cut)
