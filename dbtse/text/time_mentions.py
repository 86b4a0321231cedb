"""Finds the time phrases of many texts at once, each with the traits that bear on its meaning.

The texts are scanned by RE2 inside Arrow. Python sees each distinct phrase and adjacent word once.
"""

from collections.abc import Sequence
from zlib import crc32

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from dbtse.model.corpus import Rows, Text
from dbtse.model.mentions import NO_TRAIT, NO_WEEKDAY, Kind, Mentions, trait
from dbtse.text.calendar_words import BEFORE_MAY, CJK, FUTURE, PAST
from dbtse.text.time_phrases import Reading, finder, read_phrase

CHARACTERS = 8000
"""How much of each body is worth reading."""

_NO_TIME = Reading(Kind.YEAR, "")
_ADJACENT = 24
_PASSAGE = 48
_CLAUSE = 90
_LEAD = 350
_OPENING = 1200
_OWN_DATE = (
    r"(?i)(?:published|posted|updated|dateline|配信|掲載日?|更新日?|投稿日?|发布(?:时间|日期)?)"
    r"(?: on| at)?[ :：]*$"
)
# The start of the body, or a place and an agency in front: "LONDON, ", "Berlin (dpa) - ".
_PLACE = r"^\s*(?:[(（【\[]|\p{Lu}[\pL .'/]{1,30}(?:\(\pL+\) ?)?[,，(:–—-] ?)?$"
_DATELINE_END = r"^\.?(?: ?г\.)?(?: *(?:$|[\n(（)）】\]|:/–—-])|,? (?:at )?\d\d?:\d\d|T\d)"


def find_mentions(block: tuple[Rows, Sequence[Text], str]) -> Mentions:
    """The mentions in some rows' texts, which are all in one language."""
    rows, texts, language = block
    scan = _Scan(texts, finder(language))
    phrases = scan.cut(scan.start, scan.end).dictionary_encode()
    readings = [read_phrase(phrase, language) or _NO_TIME for phrase in phrases.dictionary.to_pylist()]
    which = phrases.indices.to_numpy()
    kind, year, month, day, weekday = (
        np.array([getattr(reading, name) for reading in readings], np.int16)[which]
        for name in ("kind", "year", "month", "day", "weekday")
    )
    before, after = scan.before(_ADJACENT), scan.after(_ADJACENT)
    previous, following = _adjacent_words(before, after, language)
    form = np.array([trait(reading.form) for reading in readings], np.uint32)[which]
    figurative = np.array([reading.form.startswith("~") for reading in readings], bool)[which]

    kept = np.array([reading is not _NO_TIME for reading in readings], bool)[which]
    kept &= _whole(before, after, language)
    if language == "en":
        kept &= (form != trait("may")) | np.isin(previous, [trait(f"<{word}") for word in BEFORE_MAY])
    meaning = np.column_stack([scan.text, kind, year, month, day, weekday, np.where(figurative, form, 0)])
    into_body = scan.start - scan.body_start
    dateline = (kind == Kind.DATE) & (year > 0) & kept
    dateline[dateline] = _is_dateline(scan, np.flatnonzero(dateline))
    first = _first_of_each(meaning, kept, dateline)

    places = np.array([trait(place) for place in ("title", "lead", "opening", "late")])
    sort = (scan.text * len(Kind) + kind)[first] * 2 + figurative[first]
    _, leading, group, alike = np.unique(sort, return_index=True, return_inverse=True, return_counts=True)
    company = np.where(alike[group] == 1, trait("alone"), np.where(alike[group] > 3, trait("many"), NO_TRAIT))
    literal = [
        np.full(len(first), trait("any")),
        places[np.searchsorted([0, _LEAD, _OPENING], into_body[first], side="right")],
        np.where(leading[group] == np.arange(len(first)), trait("first"), trait("later")),
        company,
        np.where(dateline[first], trait("dateline"), _tense(scan, first, language)),
        previous[first],
        following[first],
    ]
    traits = np.column_stack(
        [form[first], *(np.where(figurative[first], NO_TRAIT, slot) for slot in literal)]
    )
    start = scan.unmarked(first)
    return Mentions(
        row=rows[scan.text[first]].astype(np.int32),
        kind=kind[first].astype(np.int8),
        year=year[first],
        month=month[first].astype(np.int8),
        day=day[first].astype(np.int8),
        weekday=np.where(kind == Kind.YEAR, NO_WEEKDAY, weekday)[first].astype(np.int8),
        dateline=dateline[first],
        traits=traits.astype(np.uint32),
        passage=_passages(scan, first),
        start=start.astype(np.int32),
        end=(start + (scan.end - scan.start)[first]).astype(np.int32),
    )


class _Scan:
    """The texts as one buffer, with a NUL put on each side of every phrase. No stored text holds one."""

    def __init__(self, texts: Sequence[Text], pattern: str) -> None:
        # The title ends in \x01 for now, so that no phrase runs on into the body.
        joined = pa.array([f"{text.title}\x01{text.body}" for text in texts], pa.large_string())
        marked = pc.replace_substring_regex(joined, pattern, "\x00\\0\x00")
        offsets = np.frombuffer(marked.buffers()[1], np.int64, len(texts) + 1)
        self.bytes = np.append(np.frombuffer(marked.buffers()[2], np.uint8, offsets[-1]), np.uint8(32))
        marks = np.flatnonzero(self.bytes == 0)
        self.start, self.end = marks[::2] + 1, marks[1::2]
        self.text = np.searchsorted(offsets, self.start, side="right") - 1
        self.text_start, self.text_end = offsets[self.text], offsets[self.text + 1]
        title_ends = offsets[:-1] + pc.find_substring(marked, "\x01").to_numpy()
        self.bytes[title_ends] = ord("\n")
        self.body_start = title_ends[self.text] + 1

    def cut(self, start: Rows, end: Rows, which: Rows | slice = slice(None)) -> pa.Array:
        """Stretches of the phrases' own texts, shrunk to whole characters."""
        start, end = np.maximum(start, self.text_start[which]), np.minimum(end, self.text_end[which])
        for _ in range(3):
            start += self.bytes[start] & 0xC0 == 0x80
            end -= self.bytes[end] & 0xC0 == 0x80
        lengths = np.maximum(end - start, 0)
        offsets = np.append(0, np.cumsum(lengths))
        data = self.bytes[np.repeat(start - offsets[:-1], lengths) + np.arange(offsets[-1])]
        return pa.LargeStringArray.from_buffers(len(start), pa.py_buffer(offsets), pa.py_buffer(data))

    def before(self, reach: int, which: Rows | slice = slice(None)) -> pa.Array:
        return self.cut(self.start[which] - 1 - reach, self.start[which] - 1, which)

    def after(self, reach: int, which: Rows | slice = slice(None)) -> pa.Array:
        return self.cut(self.end[which] + 1, self.end[which] + 1 + reach, which)

    def unmarked(self, which: Rows) -> Rows:
        """Where phrases start in their own texts, had no NUL been put in."""
        earlier = which - np.searchsorted(self.text, self.text[which])
        return self.start[which] - self.text_start[which] - 2 * earlier - 1


def _matches(texts: pa.Array, pattern: str) -> NDArray[np.bool_]:
    return pc.match_substring_regex(texts, pattern).to_numpy(zero_copy_only=False)


def _whole(before: pa.Array, after: pa.Array, language: str) -> NDArray[np.bool_]:
    """Whether each phrase stands clear of any longer word, number or amount of money."""
    letter = "" if language in CJK else r"\p{Ll}\p{Lu}"
    goes_on = "間间以分前後后目연간" if language in CJK else r"\p{Ll}"
    return ~(
        _matches(before, rf"(?:[{letter}\d\p{{Sc}}]|\d[.,])$") | _matches(after, rf"^[{goes_on}\d%円元]")
    )


def _adjacent_words(before: pa.Array, after: pa.Array, language: str) -> tuple[NDArray, NDArray]:
    """In scripts without spaces, two characters stand for a word."""
    if language in CJK:
        words = pc.utf8_slice_codeunits(before, -2), pc.utf8_slice_codeunits(after, 0, 2)
    else:
        backward = _first_word(pc.utf8_reverse(before))
        words = pc.utf8_reverse(backward), _first_word(after)
    codes = []
    for side, column in zip("<>", words, strict=True):
        distinct = pc.utf8_lower(column).dictionary_encode()
        known = [trait(side + word) for word in distinct.dictionary.to_pylist()]
        codes.append(np.array(known, np.uint32)[distinct.indices.to_numpy()])
    return codes[0], codes[1]


def _first_word(texts: pa.Array) -> pa.Array:
    return pc.list_element(pc.ascii_split_whitespace(pc.ascii_ltrim(texts, " ,-"), max_splits=1), 0)


def _first_of_each(meaning: NDArray, kept: NDArray[np.bool_], dateline: NDArray[np.bool_]) -> Rows:
    """One phrase for each thing that a text says: its dateline, or else the first."""
    order = np.flatnonzero(kept)
    order = order[np.lexsort((~dateline[order], *meaning[order].T))]
    changes = np.diff(meaning[order], axis=0, prepend=-2).any(axis=1)
    return np.sort(order[changes])


def _tense(scan: _Scan, which: Rows, language: str) -> NDArray[np.integer]:
    if language not in FUTURE:
        return np.full(len(which), NO_TRAIT)
    if language in CJK:
        near = scan.after(_CLAUSE, which) if language == "ja" else scan.before(_CLAUSE // 4, which)
        if language == "zh":
            near = pc.binary_join_element_wise(
                near, scan.after(_CLAUSE // 2, which), pa.scalar("", near.type)
            )
    else:
        near = scan.before(_CLAUSE, which)
    tenses = np.array([trait(name) for name in ("present", "future", "past", "mixed")])
    return tenses[_matches(near, FUTURE[language]) + 2 * _matches(near, PAST[language])]


def _passages(scan: _Scan, which: Rows) -> NDArray[np.uint32]:
    """Hashes of the phrases with some of their own lines."""
    left = scan.cut(scan.start[which] - _PASSAGE, scan.end[which], which).cast(pa.large_binary()).to_pylist()
    right = scan.after(_PASSAGE, which).cast(pa.large_binary()).to_pylist()
    lines = (a.rpartition(b"\n")[2] + b.partition(b"\n")[0] for a, b in zip(left, right, strict=True))
    return np.fromiter(map(crc32, lines), np.uint32, len(which))


def _is_dateline(scan: _Scan, which: Rows) -> NDArray[np.bool_]:
    opening = scan.cut(scan.body_start[which], np.minimum(scan.start, scan.body_start + 80)[which] - 1, which)
    into_body = (scan.start - scan.body_start)[which]
    heads = (into_body > 0) & (into_body < 80) & _matches(opening, _PLACE)
    heads &= _matches(scan.after(_ADJACENT, which), _DATELINE_END)
    return heads | _matches(scan.before(_ADJACENT, which), r"(?:^|[^\pL ] *|\n)" + _OWN_DATE)
