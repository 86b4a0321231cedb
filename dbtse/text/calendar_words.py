"""The words for months, weekdays and times of year: from Babel for any language, and more for three."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

from babel import Locale, UnknownLocaleError

CJK = frozenset({"ja", "zh", "yue", "ko"})
_FINAL_VOWELS = "aeiouyáéíóúýäöāēīūąęėаеиоуыьяюіїйςα"


class Names(NamedTuple):
    """Patterns, in syntax that RE2 and `regex` share, each with the number that it stands for."""

    months: dict[str, int]
    short_months: dict[str, int]
    weekdays: dict[str, int]
    short_weekdays: dict[str, int]
    month_first: bool
    """Whether 03/04/2020 is in March."""


# fmt: off
HOLIDAYS = {
    "en": {
        "new year": (1, 1), "valentine": (2, 14), "easter": (4, 8), "memorial day": (5, 28),
        "halloween": (10, 31), "thanksgiving": (11, 25), "black friday": (11, 26),
        "christmas": (12, 25), "xmas": (12, 25), "yuletide": (12, 25),
    },
    "ja": {
        "正月": (1, 1), "新年": (1, 1), "元旦": (1, 1), "バレンタイン": (2, 14), "ホワイトデー": (3, 14),
        "花見": (4, 1), "ゴールデンウィーク": (5, 3), "母の日": (5, 11), "父の日": (6, 18), "梅雨": (6, 25),
        "七夕": (7, 7), "夏休み": (8, 5), "お盆": (8, 14), "ハロウィ": (10, 31), "忘年会": (12, 15),
        "クリスマス": (12, 25), "年末": (12, 28), "大晦日": (12, 31),
    },
    "zh": {
        "元旦": (1, 1), "春节": (2, 5), "春節": (2, 5), "情人节": (2, 14), "清明": (4, 5), "端午": (6, 10),
        "中秋": (9, 22), "国庆": (10, 1), "國慶": (10, 10), "圣诞": (12, 25), "聖誕": (12, 25),
    },
}
"""Moving feasts stand at the middle of their range."""

SEASONS = {
    "en": {
        "this spring": 4, "this summer": 7, "this fall": 10, "this autumn": 10, "this winter": 1,
        "first quarter": 3, "1st qtr": 3, "q1": 3, "second quarter": 6, "2nd qtr": 6, "q2": 6,
        "third quarter": 9, "3rd qtr": 9, "q3": 9, "fourth quarter": 12, "4th qtr": 12, "q4": 12,
        "first half": 6,
    },
    "ja": {
        "今春": 4, "この春": 4, "今夏": 7, "この夏": 7, "猛暑": 8, "今秋": 10, "この秋": 10, "今冬": 1,
        "この冬": 1, "上半期": 6, "来年": 11, "昨年": 2,
    },
    "zh": {"一季度": 3, "二季度": 6, "三季度": 9, "四季度": 12, "上半年": 6, "明年": 11, "去年": 2},
}

WEEK_WORDS = {
    "en": ["yesterday", "today", "weekend", "last week", "this week", "next week"],
    "ja": ["昨日", "週末", "先週", "今週", "来週"],
    "zh": ["昨日", "昨天", "周末", "上周", "本周", "下周"],
}
"""These name no day, but each is commoner on some days of the week."""

FUTURE = {
    "en": r"\b(?:will|scheduled|slated|expected|due|set (?:to|for)|to be|adjourned|until|till|next|upcoming"
          r"|payable|deadline|plans?|ahead of|begins|starts)\b",
    "ja": "予定|決定|される|する[。こ]|となる|まで|より|から",
    "zh": "将|將|拟|擬|预计|預計|计划|計劃|截止",
}
PAST = {
    "en": r"\b(?:was|were|had|last|since|ended|dated|recall(?:ed)?|ago|earlier)\b",
    "ja": "[しれっ]た[。がと]|ました",
    "zh": "了|已|曾|截至",
}
# fmt: on

BEFORE_MAY = (
    *("in", "of", "since", "last", "early", "late", "mid", "until", "by"),
    *("for", "from", "next", "this", "through", "between"),
)
"""English "May" with no number is a month only after one of these."""


@cache
def names(language: str) -> Names:
    """A language that Babel does not know is read as English."""
    try:
        locale = Locale.parse(language)
    except (ValueError, UnknownLocaleError):
        locale = Locale("en")

    def spelled(table: Mapping, width: str) -> Iterable[tuple[str, int]]:
        for context in ("format", "stand-alone"):
            for number, name in table[context][width].items():
                if not (language in CJK and table is locale.months):
                    yield name.lower().rstrip("."), number

    def patterns(table: Mapping) -> dict[str, int]:
        exact = locale.language == "en" or language in CJK
        return {_escaped(name) if exact else _inflected(name): n for name, n in spelled(table, "wide")}

    def short(table: Mapping) -> dict[str, int]:
        return {_escaped(name): number for name, number in spelled(table, "abbreviated")}

    months, short_months = patterns(locale.months), short(locale.months)
    weekdays, short_weekdays = patterns(locale.days), short(locale.days)
    if locale.language == "en":
        short_months["sept"] = 9
        short_weekdays |= {"tues": 1, "thurs": 3}
    elif language == "ja":
        weekdays = {f"{name}曜日?": number for name, number in short_weekdays.items()}
    elif language in CJK - {"ko"}:
        weekdays = {f"(?:星期|周|週|礼拜|禮拜)[{day}]": n for n, day in enumerate([*"一二三四五六", "日天"])}
    order = locale.date_formats["short"].pattern
    return Names(months, short_months, weekdays, short_weekdays, order.find("M") < order.find("d"))


def _escaped(name: str) -> str:
    return re.sub(r"[.()\[\]+*?]", r"\\\g<0>", name)


def _inflected(name: str) -> str:
    """The longer the name, the longer the ending it may take without turning into another word."""
    if len(name) < 5 or not name[-1].isalpha():
        return _escaped(name)
    stem = name[:-1] if name[-1] in _FINAL_VOWELS else name
    ending = 2 if len(stem) < 6 else 7
    return rf"{_escaped(stem)}[a-zà-žа-їά-ώ]{{0,{ending}}}"
