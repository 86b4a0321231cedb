"""An article's date as `dbtse explain` prints it."""

import math
import shutil
from datetime import date, timedelta

from dbtse.cli.output import counted, one_line, show
from dbtse.pipeline.explain_date import DateExplanation, Neighbor, Phrase, Step

_BARS = " ▁▂▃▄▅▆▇█"
_HEIGHT = 6
_WIDEST, _NARROWEST = 90, 30
_FEWEST_DAYS = 28
_PHRASES = 8
_CONTEXT = 30


def print_date_explanation(article: DateExplanation) -> None:
    show(one_line(f"{_name(article)}  {article.title or article.body[:80]}"))
    for line in _verdict(article):
        show(line)
    if article.estimated_on and article.earliest and article.latest and article.curve:
        show()
        for line in _chart(article.curve, article.estimated_on, article.earliest, article.latest):
            show(line)
    if article.neighbors:
        show("\nDated articles like it:")
    for neighbor in article.neighbors:
        about = one_line(f"{_name(neighbor)} {neighbor.title}")
        show(f"  {neighbor.published_on or 'undated'} {neighbor.similarity:.2f} {about}")
        if neighbor.shared_terms:
            show(f"{'':18}shares: {', '.join(neighbor.shared_terms)}")
    if article.phrases:
        show("\nWhat it says about time, and how much likelier each phrase makes that day:")
    for phrase in sorted(article.phrases, key=lambda phrase: -abs(math.log(phrase.factor)))[:_PHRASES]:
        show(f"  x{phrase.factor:<6.1f} {_in_context(article, phrase)}")


def _name(article: DateExplanation | Neighbor) -> str:
    if not article.external_id:
        return f"#{article.article_id}"
    return f"{article.source}:{article.external_id}" if article.source else article.external_id


def _verdict(article: DateExplanation) -> list[str]:
    lines = []
    if article.published_on:
        lines.append(
            f"Dated {article.published_on}"
            + (f" (origin: {article.date_origin})." if article.date_origin else ".")
        )
        if article.reason:
            lines.append(f"That date is doubted: {article.reason}.")
    elif article.reason:
        lines.append(f"Not dated: {article.reason}.")
    elif not article.estimated_on:
        lines.append(f"Undated. Run `dbtse {'update' if article.run else 'estimate --run'}` to date it.")
    if article.estimated_on and article.run:
        day, run = article.estimated_on, article.run
        lines.append(f"Estimated {day:%A} {day} by {run.method} (run {run.name}).")
    if article.confidence is not None:
        lines.append(
            f"The chance that the truth is within 7 days of that is {min(article.confidence, 0.99):.0%}."
        )
    if article.earliest:
        lines.append(f"80% interval: {article.earliest} to {article.latest}.")
    limits = [
        f"{word} {day}" for word, day in (("before", article.not_before), ("after", article.not_after)) if day
    ]
    if limits and not article.published_on:
        lines.append(f"It is known to be not {' and not '.join(limits)}.")
    return lines


def _chart(curve: list[Step], day: date, earliest: date, latest: date) -> list[str]:
    """Bars of probability over the interval and a margin, with the interval and the day marked below."""
    room = max(min(shutil.get_terminal_size().columns - 8, _WIDEST), _NARROWEST)
    length = (latest - earliest).days + 1
    margin = max(length // 4, (_FEWEST_DAYS - length) // 2)
    first = max(earliest.toordinal() - margin, 1)
    each = -(-(length + 2 * margin) // room)
    starts = range(first, min(latest.toordinal() + margin, date.max.toordinal() - each) + 1, each)
    masses = [sum(_share(step, start, start + each) for step in curve) for start in starts]
    thickness, top = min(room // len(starts), 2), max(masses)
    lines = []
    for row in reversed(range(_HEIGHT)):
        bars = (_BARS[min(max(round(8 * (_HEIGHT * mass / top - row)), 0), 8)] * thickness for mass in masses)
        lines.append(f"{f'{top:.0%}' if row == _HEIGHT - 1 else '':>5} │{''.join(bars)}".rstrip())
    inside = range(earliest.toordinal() - each + 1, latest.toordinal() + 1)
    marks = (
        "▲" if 0 <= day.toordinal() - start < each else "═" if start in inside else "─" for start in starts
    )
    axis = "".join(mark * thickness for mark in marks)
    end = date.fromordinal(starts[-1]) + timedelta(each - 1)
    return [
        *lines,
        f"{'':6}└{axis}",
        f"{'':7}{date.fromordinal(first)}{end.isoformat():>{max(len(axis) - 10, 11)}}",
        f"{'':7}A bar is {counted(each, 'day')}. ▲ the estimate, ═ the 80% interval.",
    ]


def _share(step: Step, start: int, stop: int) -> float:
    first, after = step.first_day.toordinal(), step.last_day.toordinal() + 1
    return step.probability * max(min(after, stop) - max(first, start), 0) / (after - first)


def _in_context(article: DateExplanation, phrase: Phrase) -> str:
    text = article.title if phrase.field == "title" else article.body
    before, after = (
        text[max(phrase.start - _CONTEXT, 0) : phrase.start],
        text[phrase.end : phrase.end + _CONTEXT],
    )
    opening, closing = "…" * (phrase.start > _CONTEXT), "…" * (len(text) > phrase.end + _CONTEXT)
    return one_line(f"{opening}{before}[{phrase.text}]{after}{closing}")
