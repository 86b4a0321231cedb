import random
from collections import Counter

import pytest

from dbtse.plugins import registry
from dbtse.text.counting import count_terms
from dbtse.text.language import identify


def terms(text, language, analyzer="auto"):
    return registry.create("analyzer", analyzer).terms(text, language)


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("The senators’ bills were passing in 2019", "en", ["senat", "bill", "pass", "2019"]),
        ("Die Häuser der Regierungen", "de", ["haus", "regier"]),
        ("Новые законы", "ru", ["нов", "закон"]),
        ("彼は東京でiPhoneとズンドコベロンチョを買ったこと", "ja", ["東京", "iphone", "ズンドコベロンチョ"]),
        ("北京欢迎 GDP", "zh", ["北京", "京欢", "欢迎", "gdp"]),
        ("ข่าว", "th", ["ข่", "่า", "าว"]),
        ("Gwamnati ta", "no such language", ["gwamnati", "ta"]),
        ("", "ja", []),
    ],
)
def test_the_default_analyzer_follows_the_language(text, language, expected):
    assert terms(text, language) == expected


@pytest.mark.parametrize("language", ["ja", "en", "zh"])
def test_full_width_and_half_width_forms_give_the_same_terms(language):
    assert terms("ＡＢＣ　２０１９ ﾃﾚﾋﾞ", language) == terms("abc 2019 テレビ", language) != []


def test_the_nouns_analyzer_tells_a_noun_from_the_same_word_as_a_verb():
    text = "Angry workers will strike quickly. The strike closed Greyfin."
    assert terms(text, "en", "english-nouns") == ["worker", "strike", "greyfin"]


def test_block_counting_equals_analyzing_each_text():
    rng = random.Random(0)
    parts = [
        "Running",
        "runs",
        "the",
        "ÉCOLE",
        "école",
        "ＡＢＣ",
        "東京都",
        "x",
        "7",
        "don’t",
        "a_b",
        "naïve",
        "🙂",
        "",
    ]
    texts = [
        "".join(rng.choice(parts) + rng.choice(" ,\n—\xa0.") for _ in range(rng.randrange(12)))
        for _ in range(300)
    ]
    languages = [rng.choice(["en", "fr", "ja", "zh"]) for _ in texts]
    counted = count_terms([text.encode() for text in texts], languages, registry.create("analyzer", "auto"))
    assert counted.counts.has_sorted_indices and counted.ids.tolist() == sorted(counted.ids)
    for row, text, language in zip(counted.counts.toarray(), texts, languages, strict=True):
        assert {term: n for term, n in zip(counted.terms, row, strict=True) if n} == Counter(
            terms(text, language)
        )


@pytest.mark.parametrize(
    ("title", "language"),
    [
        ("Apple unveils iPhone", "en"),
        ("The minister said that the bill would pass", "en"),
        ("Bundestag beschließt neues Klimagesetz", "de"),
        ("El Gobierno aprueba la reforma laboral", "es"),
        ("Правительство повысило пенсии", "ru"),
        ("路面電車が開業した", "ja"),
        ("国务院发布新能源汽车政策", "zh"),
        ("12 34", "und"),
    ],
)
def test_language_is_identified_from_a_headline(title, language):
    assert identify(title, "") == language
