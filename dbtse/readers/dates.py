"""Read one written date. Whatever is not certain is left unread: a wrong date costs more than none."""

import calendar
import re
import unicodedata
from datetime import UTC, date, datetime, time, timedelta, timezone
from typing import Literal, NamedTuple

from dbtse.readers.month_names import month_among

Order = Literal["dmy", "mdy", "ymd"]
ORDERS: tuple[Order, ...] = ("dmy", "mdy", "ymd")
FIRST_YEAR = 1600


class Period(NamedTuple):
    """The days that a written date may mean: one day, or a whole month or year."""

    first: date
    last: date
    instant: datetime | None = None
    """Only where both a time and its offset are written."""
    clock: time | None = None
    """The time of day, even with no offset."""


class Unreadable(ValueError):
    """The value is not a date that we can be sure of."""


class OrderNeeded(Exception):
    """The value is a different day under different orders of day, month and year."""


_PLACEHOLDER = re.compile(
    r"(none|null|nil|nat|nan|n/?a|#n/a|\\n|unknown|undated|n\.d\.|[-?]*|-1|[0\W]+t?[0\W]*z?|0001-01-01.*)",
    re.I,
)
_ISO = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d.*)?|\d{8}T\d{4}.*|\d{4}-W\d\d-\d", re.ASCII)
_NUMBER = re.compile(r"(-?\d+)(?:\.(\d+))?", re.ASCII)
_CLOCK = re.compile(
    r"(?:(?<=\d)t|(?<!\d))(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?"
    r"(?:\s*(?P<half>[ap])\.?m\b\.?)?\s*\(?(?P<zone>[a-z]{1,4}\b)?\)?"
    r"\s*(?:(?P<sign>[-+])(?P<hours>\d\d?):?(?P<minutes>\d\d)?(?![\d/.-]))?"
)
_ERA = re.compile(r"(明治|大正|昭和|平成|令和|民國|民国)\s*(元|\d+)\s*年")
_ERA_STARTS = {
    "明治": 1868,
    "大正": 1912,
    "昭和": 1926,
    "平成": 1989,
    "令和": 2019,
    "民國": 1912,
    "民国": 1912,
}
_KANJI_CLOCK = re.compile(r"(\d\d?)\s*[時时시]\s*(\d\d?)\s*[分분](?:\s*(\d\d?)\s*[秒초])?")
_CJK_UNITS = {"年", "月", "년", "월"}
_SHORT_CLOCK = re.compile(r"(?<![\d:.])(\d\d?)(?: ?h ?(\d\d)\b|(?= ?[ap]\.?m\b))")
_AFTERNOON = re.compile("午後|下午|오후")
_WORD = re.compile(r"[^\d\s!-@\[-`{-~،]+")
# The abbreviations of RFC 822, and others that have a single meaning. IST and BST have several.
_ZONE_HOURS = {
    **dict.fromkeys(("z", "ut", "utc", "gmt", "wet"), 0),
    **{"est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7},
    **{"cet": 1, "cest": 2, "mez": 1, "mesz": 2, "eet": 2, "eest": 3, "wat": 1, "sast": 2, "eat": 3},
    **{"hkt": 8, "sgt": 8, "jst": 9, "kst": 9, "aest": 10, "aedt": 11, "nzst": 12, "nzdt": 13},
}
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
# From 1970 on. Smaller numbers could as well count days from 1970.
_SPREADSHEET_DAYS = range(25_569, 100_000)


def parse_date(written: str, order: Order | None = None) -> Period | None:
    """None for a placeholder that means "no date". `order` applies only where the year is not first."""
    text = written.strip()
    try:
        if match := _ISO.fullmatch(text):
            try:
                moment = datetime.fromisoformat(text)
            except ValueError:
                pass
            else:
                return _machine_written(moment, timed=match[1] is not None or text[8] == "T")
        if len(text) > 100:
            raise Unreadable(written)
        text = unicodedata.normalize("NFKC", text).casefold().replace("−", "-")
        if _PLACEHOLDER.fullmatch(text):
            return None
        if match := _NUMBER.fullmatch(text):
            return _number(match[1], float(f"0.{match[2] or 0}"))
        return _spelled(text, order)
    except (ValueError, OverflowError):
        raise Unreadable(written) from None


def fitting_orders(written: str) -> set[Order]:
    """The orders under which a value is a date: all of them, unless it is evidence for some."""
    fits: set[Order] = set()
    for order in ORDERS:
        try:
            parse_date(written, order)
        except Unreadable:
            continue
        fits.add(order)
    return fits or set(ORDERS)


def _machine_written(moment: datetime, timed: bool = True) -> Period | None:
    # A zero epoch, in any time zone, and seconds taken for milliseconds land here.
    day = moment.date()
    if day.year == 1 or (day.year, day.month) == (1970, 1) or (timed and day == date(1969, 12, 31)):
        return None
    return Period(day, day, moment if moment.tzinfo else None, moment.time() if timed else None)


def _number(digits: str, fraction: float) -> Period | None:
    number, size = int(digits), len(digits)
    if size == 4 and not fraction and number > 0:
        return _period(number)
    if size == 6 and not fraction:
        return _period(number // 100, number % 100)
    if size == 8 or (size in (12, 14) and digits.startswith(("19", "20"))):
        moment = datetime(int(digits[:4]), *(int(digits[i : i + 2]) for i in range(4, size, 2)))  # type: ignore[arg-type]
        return _machine_written(moment, timed=size > 8)
    if number in _SPREADSHEET_DAYS:
        moment = _SPREADSHEET_EPOCH + timedelta(days=number, seconds=round(fraction * 86_400))
        return _machine_written(moment, timed=fraction > 0)
    if size < 9:
        raise Unreadable(digits)
    per_second = 1000 ** max(0, (len(digits.lstrip("-")) - 8) // 3)
    return _machine_written(_EPOCH + timedelta(seconds=(number + fraction) / per_second))


def _period(year: int, month: int | None = None) -> Period:
    if month is None:
        return Period(date(year, 1, 1), date(year, 12, 31))
    return Period(date(year, month, 1), date(year, month, calendar.monthrange(year, month)[1]))


def _spelled(text: str, order: Order | None) -> Period | None:
    text = _ERA.sub(lambda m: f"{_ERA_STARTS[m[1]] + int(m[2].replace('元', '1')) - 1}年", text)
    text = _KANJI_CLOCK.sub(lambda m: f" {m[1]}:{int(m[2]):02}:{int(m[3] or 0):02} ", text)
    text = _SHORT_CLOCK.sub(lambda m: f"{m[1]}:{m[2] or '00'}", text)
    clock = None
    if match := _CLOCK.search(text):
        clock = _clock(match, afternoon=bool(_AFTERNOON.search(text)))
        known_zone = match["zone"] in _ZONE_HOURS
        text = f"{text[: match.start()]} {'' if known_zone else match['zone'] or ''} {text[match.end() :]}"
    numbers = re.findall(r"\d+", text)
    words = _WORD.findall(text)
    month = month_among(words) if words and not _CJK_UNITS.intersection(words) else None
    if len(numbers) == 3 and not month:
        day = _all_numbers(numbers, order, year_first="年" in text or "년" in text)
    elif len(numbers) == 2 and month:
        year, of_month = numbers if len(numbers[0]) == 4 else numbers[::-1]
        day = date(_year(year), month, int(of_month))
    elif clock is None:
        return _coarse(numbers, words, month)
    else:
        raise Unreadable(text)
    if clock is None:
        return Period(day, day) if words or day != _EPOCH.date() else None
    return _machine_written(datetime.combine(day, clock))


def _coarse(numbers: list[str], words: list[str], month: int | None) -> Period:
    """A month or a year."""
    *rest, year = sorted(numbers, key=len)
    if len(year) == 4 and len(rest) <= 1 and set(words) <= _CJK_UNITS:
        return _period(int(year), *map(int, rest))
    if len(year) == 4 and not rest and month:
        return _period(int(year), month)
    raise Unreadable(year)


def _clock(match: re.Match[str], afternoon: bool) -> time:
    hour = int(match["hour"])
    if match["half"] or afternoon:
        hour = hour % 12 + (0 if match["half"] == "a" else 12)
    zone = None
    if match["sign"]:
        offset = timedelta(hours=int(match["hours"]), minutes=int(match["minutes"] or 0))
        zone = timezone(-offset if match["sign"] == "-" else offset)
    elif match["zone"] in _ZONE_HOURS:
        zone = timezone(timedelta(hours=_ZONE_HOURS[match["zone"]]))
    return time(hour, int(match["minute"]), min(int(match["second"] or 0), 59), tzinfo=zone)


def _year(digits: str) -> int:
    """Two digits are the latest such year that is not in the future."""
    if len(digits) == 4:
        return int(digits)
    if len(digits) != 2:
        raise Unreadable(digits)
    this_year = date.today().year
    return this_year - (this_year - int(digits)) % 100


def _all_numbers(numbers: list[str], order: Order | None, year_first: bool) -> date:
    if year_first and len(numbers[0]) != 4:  # "28年" is a year of an era that is not named
        raise Unreadable(numbers[0])
    days = set()
    for candidate in ("ymd",) if len(numbers[0]) == 4 else (order,) if order else ORDERS:
        part = dict(zip(candidate, numbers, strict=True))
        try:
            days.add(date(_year(part["y"]), int(part["m"]), int(part["d"])))
        except ValueError:
            continue
    if len(days) > 1:
        raise OrderNeeded
    if not days:
        raise Unreadable(numbers[0])
    return days.pop()
