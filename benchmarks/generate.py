"""Write a synthetic news archive as JSON Lines: python benchmarks/generate.py FILE ARTICLES [--shape NAME]

No text is copied. Every word is drawn afresh, from one of four sources:

- the language's function words;
- a two-regime Zipf law over four million made-up words, so that the vocabulary grows as a real one does;
- the same law shifted for the article's topic;
- the words of its event. Events start every day, have heavy-tailed sizes, and fade over the following days.

Some articles name their weekday or date. The text is for timing only, and says nothing about accuracy.
"""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from bench import write

FIRST_DAY = date(1995, 1, 2)
VOCABULARY, COMMON, EVENT_WORDS, TOPICS, OUTLETS = 4_000_000, 6_000, 40, 30, 24
FUNCTION_WORDS = {
    "en": "the of to and in that is for on said was with by as he it from have has are this be at not will",
    "de": "der die und in den von zu das mit sich des auf für ist im dem nicht ein eine als auch es an",
    "es": "de la que el en y los del se las por un para con no una su al lo como más pero sus le ya",
    "ja": "の を に は が と で も から した する して いる という について など として により まで",
}
SYLLABLES = {
    "latin": [consonant + vowel for consonant in "bdfgklmnprtvz" for vowel in "aeiou"],
    "ja": list(
        "政府経済国際社会選挙市場企業技術教育環境文化交通安全保障地域開発計画調査報告問題対策関係協力発表制度産業金融医療研究"
    ),
}


@dataclass(frozen=True)
class Shape:
    words: int = 520
    per_day: float = 120
    languages: tuple[str, ...] = ("en",)
    name_language: bool = True


SHAPES = {
    "news": Shape(),
    "long": Shape(words=4000),
    "titles": Shape(words=0),
    "japanese": Shape(languages=("ja",)),
    "mixed": Shape(languages=("en", "de", "es", "ja"), name_language=False),
    "thirty-years": Shape(per_day=0),
}


@cache
def lexicon(language: str) -> pa.Array:
    """The function words, a full stop, and the made-up words: each spells its rank in syllables."""
    syllables = SYLLABLES.get(language, SYLLABLES["latin"])
    ranks, base = np.arange(VOCABULARY) + 4 * len(syllables) ** (1 if language == "ja" else 2), len(syllables)
    digits = [np.where(ranks >= base**place, ranks // base**place % base, base) for place in range(4)]
    made_up = pc.binary_join_element_wise(*(pa.array([*syllables, ""]).take(digit) for digit in digits), "")
    return pa.concat_arrays(
        [pa.array([*FUNCTION_WORDS[language].split(), "。" if language == "ja" else "."]), made_up]
    )


def zipf(rng: np.random.Generator, size: int) -> np.ndarray:
    """Frequency falls as 1 / rank over the common words, and as rank ** -2.1 beyond."""
    u = rng.random(size)
    ranks = np.where(
        rng.random(size) < 0.89, 12 * ((COMMON / 12 + 1) ** u - 1), COMMON * (1 - u) ** (-1 / 1.1)
    )
    return ranks.clip(max=VOCABULARY - 1).astype(np.int64)


def texts(
    rng: np.random.Generator, language: str, events: np.ndarray, lengths: np.ndarray, own: float
) -> list[str]:
    """One text for each event given. `own` is the share of its content words that come from the event."""
    offsets = np.concatenate([[0], lengths.cumsum()])
    event, size = np.repeat(events, lengths), offsets[-1]
    words, source = zipf(rng, size), rng.random(size)
    topical = (source > 0.75) & (words < COMMON)
    words[topical] = (words[topical] + event[topical] % TOPICS * 197) % COMMON
    theirs = source < own
    drawn = (
        event[theirs] * EVENT_WORDS + (EVENT_WORDS * rng.random(theirs.sum()) ** 2).astype(int)
    ) % VOCABULARY
    words[theirs] = event_words()[drawn]
    # Writers repeat themselves: a third of the words echo one of the few before.
    echo = np.flatnonzero(rng.random(size) < 0.33)
    words[echo] = words[
        np.maximum(echo - rng.integers(1, 40, len(echo)), np.repeat(offsets[:-1], lengths)[echo])
    ]
    stop, kind = len(FUNCTION_WORDS[language].split()), rng.random(size)
    words = np.where(
        kind < 0.05, stop, np.where(kind < 0.48, (stop * rng.random(size) ** 2).astype(int), words + stop + 1)
    )
    lists = pa.LargeListArray.from_arrays(offsets, lexicon(language).take(words))
    return pc.binary_join(lists, "" if language == "ja" else " ").to_pylist()


@cache
def event_words() -> np.ndarray:
    return (300 + 3 * zipf(np.random.default_rng(1), VOCABULARY)).clip(max=VOCABULARY - 1)


def time_phrase(day: date, language: str, chance: float) -> str:
    if language == "ja":
        return f"{day.day}日、" if chance < 0.4 else ""
    return (
        ""
        if language != "en" or chance > 0.5
        else f"On {day:%B} {day.day}, "
        if chance < 0.08
        else f"On {day:%A}, "
    )


def articles(count: int, shape: Shape, seed: int = 0) -> Iterator[dict]:
    rng = np.random.default_rng(seed)
    per_day = shape.per_day or count / (30 * 365)
    for start in range(0, count, 2000):
        numbers = np.arange(start, min(start + 2000, count))
        # One event starts with every third article; an article reports a recent one, and mostly a big one.
        recent = numbers[:, None] / 3 - max(per_day, 6) / 3 * rng.pareto(1.2, (len(numbers), 6)) * 0.6
        recent = np.abs(recent).astype(np.int64)
        events = recent[np.arange(len(numbers)), (recent * 2654435761 % 1009).argmax(axis=1)]
        for place, language in enumerate(shape.languages):
            mine = events % len(shape.languages) == place
            lengths = (shape.words * rng.lognormal(-0.18, 0.6, mine.sum())).astype(np.int64)
            titles = texts(rng, language, events[mine], np.full(mine.sum(), 14), own=0.7)
            bodies = texts(rng, language, events[mine], lengths, own=0.3)
            for number, title, body in zip(numbers[mine].tolist(), titles, bodies, strict=True):
                day = FIRST_DAY + timedelta(int(number / per_day))
                yield {
                    "id": f"g{number}",
                    "source": f"outlet-{int(OUTLETS * rng.random() ** 1.5)}",
                    "published_at": day.isoformat(),
                    "title": title,
                    "body": body and time_phrase(day, language, rng.random()) + body,
                    "language": language if shape.name_language else None,
                }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("file", type=Path)
    parser.add_argument("count", type=int)
    parser.add_argument("--shape", choices=SHAPES, default="news")
    parser.add_argument("--dated", type=float, default=0.18, help="the share that has a date")
    given = parser.parse_args()
    write(given.file, articles(given.count, SHAPES[given.shape]), given.dated)
