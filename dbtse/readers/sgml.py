"""Two research corpora in SGML: Reuters-21578 and TDT2. Neither is well-formed XML."""

import html
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from dbtse.contracts.reader import InputFile, Record
from dbtse.errors import InputError
from dbtse.model.article import Reject
from dbtse.readers import limits
from dbtse.readers.files import bounded_lines

_TAG = re.compile(r"<[^<>]*>")
_ATTRIBUTE = re.compile(r"""\b(\w+)=["']?([^\s"'>]*)""")
_REUTERS_DATE = re.compile(r"\d\d?-[A-Z]{3}-\d{4}(?: +\d\d:\d\d:\d\d(?:\.\d+)?)?")
_ANNOTATION = re.compile(r"<ANNOTATION>[^<]*</ANNOTATION>")
_ENGLISH_SOURCES = ("ABC", "APW", "CNN", "NYT", "PRI", "VOA")
_DOCNO = re.compile(r"([A-Z_]+)(\d{4})(\d\d)(\d\d)\..*")


class Reuters:
    """Reuters-21578. The dateline is kept apart from the body, since it gives the date away."""

    def read(self, file: InputFile) -> Iterator[Record | Reject]:
        for found in _documents(file, "REUTERS"):
            if isinstance(found, Reject):
                yield found
                continue
            line, document = found
            attributes = dict(_ATTRIBUTE.findall(document.partition(">")[0]))
            written = _REUTERS_DATE.search(_element(document, "DATE"))  # a few are followed by line noise
            title = _text(document, "TITLE")
            values: dict[str, Any] = {
                "id": attributes.get("NEWID"),
                "source": "Reuters",
                "published_at": written and written[0],
                "title": title,
                "body": _text(document, "BODY" if title or "<BODY>" in document else "TEXT"),
                "topic": re.findall("<D>([^<]*)", _element(document, "TOPICS")),
                "language": "en",
                "dateline": _text(document, "DATELINE"),
                "places": re.findall("<D>([^<]*)", _element(document, "PLACES")) or None,
                "lewis_split": attributes.get("LEWISSPLIT"),
            }
            yield Record(line, values, "markup")


class Tdt2:
    """The TDT2 corpus. The outlet and the day are in each DOCNO, as in NYT19980601.0001."""

    def read(self, file: InputFile) -> Iterator[Record | Reject]:
        for found in _documents(file, "DOC"):
            if isinstance(found, Reject):
                yield found
                continue
            line, document = found
            docno, kind = _text(document, "DOCNO"), _text(document, "DOCTYPE")
            if not (parts := _DOCNO.fullmatch(docno)):
                yield Reject(line, "its DOCNO is not like NYT19980601.0001", document)
            elif kind and not kind.upper().startswith("NEWS"):
                yield Reject(line, f"its DOCTYPE is {kind}, not a news story", document)
            else:
                spoken = _ANNOTATION.sub("", document) if "<ANNOTATION>" in document else document
                values = {"id": docno, "source": parts[1], "published_at": "-".join(parts.groups()[1:])}
                texts = {"title": _text(document, "HEADLINE"), "body": _text(spoken, "TEXT")}
                language = "en" if parts[1] in _ENGLISH_SOURCES else None
                yield Record(line, values | texts | {"language": language}, "markup")


def relevant_topics(file: InputFile) -> dict[str, str]:
    """Each DOCNO's topic in a TDT relevance file: the first that it is judged YES for."""
    topics: dict[str, str] = {}
    with file.text() as stream:
        for line in bounded_lines(stream):
            judgement = {name.lower(): value for name, value in _ATTRIBUTE.findall(line)}
            if judgement.get("level", "").upper() == "YES" and judgement.keys() >= {"docno", "topicid"}:
                topics.setdefault(judgement["docno"], judgement["topicid"])
    if not topics:
        raise InputError(f"{file.name} has no line like <ONTOPIC topicid=20001 level=YES docno=...>.")
    return topics


def _documents(file: InputFile, tag: str) -> Iterator[tuple[int, str] | Reject]:
    opening, closing = re.compile(rf"<{tag}[\s>]"), f"</{tag}>"
    unclosed = f"its <{tag}> is never closed"
    held, line = "", 1
    with file.text() as stream:
        while block := stream.read(limits.MIB):
            *closed, held = (held + block).split(closing)
            for piece in closed:
                starts = [match.start() for match in opening.finditer(piece)]
                if not starts:
                    yield Reject(line, f"{closing} closes nothing", piece)
                line += piece.count("\n", 0, starts[0] if starts else None)
                for start, end in zip(starts, [*starts[1:], None], strict=False):
                    document = piece[start:end]
                    yield (line, document) if end is None else Reject(line, unclosed, document)
                    line += document.count("\n")
            if len(held) > limits.RECORD_SIZE:
                raise InputError(f"{file.name}, line {line}: {limits.TOO_LARGE}.")
    if match := opening.search(held):
        yield Reject(line + held.count("\n", 0, match.start()), unclosed, held[match.start() :])
    elif line == 1 and held.strip():
        raise InputError(f"{file.name} has no <{tag}> element.")


def _element(document: str, tag: str) -> str:
    at = document.find(f"<{tag}")
    start = _opening(tag).search(document, at) if at >= 0 else None
    end = document.find(f"</{tag}>", start.end()) if start else 0
    return document[start.end() : end if end >= 0 else None] if start else ""


@cache
def _opening(tag: str) -> re.Pattern[str]:
    return re.compile(rf"<{tag}(?:\s[^<>]*)?>")


def _text(document: str, tag: str) -> str:
    text = _element(document, tag)
    return html.unescape(_TAG.sub("", text) if "<" in text else text).strip()
