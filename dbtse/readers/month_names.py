"""Month names from the Unicode CLDR."""

from collections import defaultdict
from functools import cache
from typing import Literal

_ENGLISH = "january february march april may june july august september october november december"
_ENGLISH_MONTHS = {
    form: number for number, name in enumerate(_ENGLISH.split(), 1) for form in (name, name[:3], name[:4])
}
_LOCALES = (
    "af ar ar_SY bg bn ca cs da de de_AT el es et eu fi fr ha he hi hr hu id it lt lv ms nb nl pl pt ro ru "
    "sk sl sr sr_Latn sv sw ta tr uk ur"
)


def month_among(words: list[str]) -> int | None:
    """The one month that some case-folded words name, if there is exactly one."""
    english = [_ENGLISH_MONTHS[word] for word in words if word in _ENGLISH_MONTHS]
    if len(english) == 1 and words[0] != "mar":
        return english[0]
    months, weekdays = _names()
    named = [word for word in words if word in months]
    if len(named) > 1 and named[0] in weekdays:  # "mar, 28 jun 2016" is a Spanish Tuesday
        del named[0]
    if len(named) != 1:
        return None
    readings = months[named[0]]  # "listopada" is November in Polish and October in Croatian
    return _ENGLISH_MONTHS.get(named[0]) or (min(readings) if len(readings) == 1 else None)


@cache
def _names() -> tuple[dict[str, set[int]], set[str]]:
    from babel import Locale

    months: dict[str, set[int]] = defaultdict(set)
    weekdays = set()
    widths: tuple[Literal["wide", "abbreviated"], ...] = ("wide", "abbreviated")
    for locale in map(Locale.parse, ["en", *_LOCALES.split()]):
        for width in widths:
            weekdays |= {name.casefold().rstrip(".") for name in locale.days["format"][width].values()}
            for context in ("format", "stand-alone"):
                for number, name in locale.months[context][width].items():
                    if len(word := name.casefold().rstrip(".")) >= 3:
                        months[word].add(number)
    return dict(months), weekdays
