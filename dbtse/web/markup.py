"""The templates, and the filters with which they write days, counts and marked text."""

import re
from collections.abc import Iterable, Iterator
from datetime import date
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from dbtse import __version__

if TYPE_CHECKING:
    from dbtse.pipeline.explain_date import Phrase

Piece = tuple[str, "Phrase | None"]

_PARAGRAPH = re.compile(r"\S.*?(?=\n\s*\n|\Z)", re.DOTALL)


def environment() -> Environment:
    """Every value is escaped."""
    templates = Environment(
        loader=PackageLoader("dbtse.web"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters.update(
        day=day, long_day=long_day, counted=counted, percent=percent, paragraphs=paragraphs
    )
    templates.filters.update(grouped="{:,}".format, whole_words=whole_words)
    templates.globals.update(span=span, zip=zip)
    return templates


def write_report(path: Path | str, template: str, **values: Any) -> None:
    """One page that needs no other file."""
    style = Markup(files("dbtse.web").joinpath("static/style.css").read_text("utf-8"))
    page = environment().get_template(template).render(values, style=style, version=__version__)
    Path(path).write_text(page, "utf-8")


def day(when: date) -> str:
    return f"{when.day} {when:%b} {when.year}"


def long_day(when: date) -> str:
    return f"{when:%A} {when.day} {when:%B} {when.year}"


def span(first: date, last: date) -> str:
    if first == last:
        return day(first)
    start = f"{first.day} {first:%b}" if first.year == last.year else day(first)
    return f"{start} to {day(last)}"


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} " + (noun if number == 1 else plural or f"{noun}s")


def percent(share: float) -> str:
    """Rounding never claims certainty."""
    return "over 99%" if share > 0.99 else "under 1%" if share < 0.01 else f"{share:.0%}"


def whole_words(shortened: str) -> str:
    """Without the piece of a word that a cut has left before the ellipsis."""
    return re.sub(r"[,.]? \S{1,20}…$", "…", shortened)


def paragraphs(text: str, phrases: Iterable["Phrase"]) -> Iterator[list[Piece]]:
    """Each paragraph as stretches of text, with the phrase that a stretch is, if any."""
    waiting = sorted(phrases, key=lambda phrase: phrase.start, reverse=True)
    for paragraph in _PARAGRAPH.finditer(text):
        pieces: list[Piece] = []
        place, end = paragraph.span()
        while waiting and waiting[-1].start < end:
            phrase = waiting.pop()
            start, stop = max(phrase.start, place), min(phrase.end, end)
            if start < stop:
                pieces += [(text[place:start], None), (text[start:stop], phrase)]
                place = stop
        yield [*pieces, (text[place:end], None)]
