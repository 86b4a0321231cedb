"""The grammar of time phrases: one pattern to find them, and the reading of each one found."""

from collections.abc import Iterable
from datetime import date
from functools import cache, lru_cache
from typing import NamedTuple

import regex

from dbtse.model.mentions import NO_WEEKDAY, Kind
from dbtse.text.calendar_words import CJK, HOLIDAYS, SEASONS, WEEK_WORDS, names

_DIGIT = "[0-9０-９٠-٩۰-۹०-९]"
_SMALL = f"{_DIGIT}{{1,2}}"
_YEAR = f"(?P<year>[12１２١٢۱۲१२]{_DIGIT}{{3}})"
_SPACE = "[ \n\u00a0]{1,2}"
_NUMERALS = "一二三四五六七八九"
_ERAS = {"昭和": 1925, "平成": 1988, "令和": 2018, "民國": 1911}


class Reading(NamedTuple):
    kind: Kind
    form: str
    """How it is worded. Phrases of one form are weighed alike."""
    year: int = 0
    month: int = 0
    day: int = 0
    weekday: int = NO_WEEKDAY


def _any(patterns: Iterable[str]) -> str:
    return "|".join(sorted(patterns, key=lambda pattern: (-len(pattern), pattern)))


def _worded_forms(language: str) -> list[str]:
    known = names(language)
    weekday = rf"(?:(?P<weekday>{_any(known.weekdays | known.short_weekdays)})\.?,?{_SPACE}(?:the |den )?)?"
    month = rf"ב?(?P<month>{_any(known.months | known.short_months)})"
    day = f"(?P<day>{_SMALL})(?:st|nd|rd|th|er|º|-го)?"
    year = rf"(?:\.?,?{_SPACE}(?:de |del |of |năm )?{_YEAR})"
    return [
        rf"{_YEAR}\.?(?: m\.)? {month} {day}",
        rf"{weekday}{day}\.?{_SPACE}(?:of |de |day of )?{month}{year}?",
        rf"{weekday}{month}\.?{_SPACE}{day}{year}?",
        rf"{month}{year}",
        f"(?P<month>{_any(known.months)})",
    ]


def _counted_forms(language: str) -> list[str]:
    number = f"{_SMALL}|[{_NUMERALS}十]{{1,3}}"
    year = f"(?:{_YEAR}|(?P<era>{_any(_ERAS)})(?P<reign>{_DIGIT}{{1,3}}|元)) ?[年년]"
    month = f"(?P<month>{number}) ?[月월]"
    weekday = (
        f"(?: ?[(（](?P<weekday>{_any(names(language).weekdays | names(language).short_weekdays)})[)）・])?"
    )
    return [
        f"(?:{year} ?)?{month} ?(?P<day>{number}) ?[日号號일]{weekday}",
        f"(?:{year} ?)?{month}",
        f"(?P<day>{_SMALL})[日일]{weekday}",
        year,
    ]


@cache
def _forms(language: str) -> list[str]:
    """Where several forms match at one place, the first is the longest."""
    words = [*HOLIDAYS.get(language, ()), *SEASONS.get(language, ()), *WEEK_WORDS.get(language, ())]
    return [
        f"{_YEAR}[-/.](?P<month>{_SMALL})[-/.](?P<day>{_SMALL})",
        f"(?P<first>{_SMALL})[-/.](?P<second>{_SMALL})[-/.]{_YEAR}",
        *(_counted_forms(language) if language in CJK else _worded_forms(language)),
        f"(?P<weekday>{_any(names(language).weekdays)})",
        *([f"(?P<word>{_any(words)})"] if words else []),
        _YEAR,
    ]


def finder(language: str) -> str:
    """An RE2 pattern for every time phrase. It does not check that a phrase is of whole words."""
    forms = [regex.sub(r"\(\?P<\w+>", "(?:", form) for form in _forms(language)]
    if language == "en":
        return rf"(?i)\b(?:{'|'.join(forms)})\b"
    return f"(?i){'|'.join(forms)}"


@cache
def _compiled(pattern: str) -> regex.Pattern:
    return regex.compile(pattern, regex.IGNORECASE)


@lru_cache(maxsize=50_000)
def read_phrase(phrase: str, language: str) -> Reading | None:
    """What a phrase found by `finder` says, or None if it is no time after all."""
    match = next(filter(None, (_compiled(form).fullmatch(phrase) for form in _forms(language))), None)
    if match is None:
        return None
    parts = {name: text for name, text in match.groupdict().items() if text}
    if "word" in parts:
        return _read_word(parts["word"].lower(), language)
    year = int(parts.get("year", 0))
    if "era" in parts:
        year = _ERAS[parts["era"]] + (1 if parts["reign"] == "元" else int(parts["reign"]))
    day = _number(parts.get("day", "0"))
    month = _named(parts.get("month", "0"), language, months=True)
    if "first" in parts:
        month, day = int(parts["first"]), int(parts["second"])
        if month > 12 or (day <= 12 and not names(language).month_first):
            month, day = day, month
    weekday = _named(parts["weekday"], language, months=False) if "weekday" in parts else NO_WEEKDAY
    named_month = "month" in parts or "first" in parts
    if (year and not 1600 <= year <= 2100) or (named_month and not month) or ("day" in parts and not day):
        return None
    try:
        date(year or 2000, month or 1, day or 1)
    except ValueError:
        return None
    if language == "en" and parts.get("month", "").islower():
        return None
    return _reading(year, month, day, weekday)


def _reading(year: int, month: int, day: int, weekday: int) -> Reading:
    if month:
        kind = Kind.DATE if day else Kind.MONTH
    else:
        kind = Kind.DAY_OF_MONTH if day else Kind.YEAR if year else Kind.WEEKDAY
    form = ("weekday " if weekday != NO_WEEKDAY else "") + ("year" if year else "")
    return Reading(kind, "may" if (month, day, year) == (5, 0, 0) else form, year, month, day, weekday)


def _read_word(word: str, language: str) -> Reading | None:
    if word in HOLIDAYS[language]:
        return Reading(Kind.DATE, "~holiday", 0, *HOLIDAYS[language][word])
    if word in SEASONS[language]:
        quarter = regex.search("q|half|季度|半", word)
        return Reading(Kind.MONTH, "~quarter" if quarter else "~season", 0, SEASONS[language][word])
    return Reading(Kind.WEEKDAY, f"~{word}", weekday=0)


@lru_cache(maxsize=5000)
def _named(text: str, language: str, *, months: bool) -> int:
    """Of the names that fit, the longest wins: Turkish "pazartesi" is not an inflected "pazar"."""
    known = names(language)
    tables = (known.months, known.short_months) if months else (known.weekdays, known.short_weekdays)
    fitting = [
        (len(pattern.partition("[")[0]), number)
        for table in tables
        for pattern, number in table.items()
        if _compiled(pattern).fullmatch(text)
    ]
    return max(fitting)[1] if fitting else _number(text)


def _number(text: str) -> int:
    """Digits of any script, or Chinese numerals below 100. Anything else is 0."""
    if text.isdecimal():
        return int(text)
    tens, ten, units = text.rpartition("十")
    if len(tens) > 1 or len(units) > 1:
        return 0
    value = {numeral: place + 1 for place, numeral in enumerate(_NUMERALS)}
    return (10 * value.get(tens, 1) if ten else 0) + value.get(units, 0)
