"""Recognise a file's format from its opening and its name, without loading any reader."""

import re
from collections.abc import Collection

from dbtse.errors import InputError
from dbtse.readers.delimited import TRAFILATURA_COLUMNS, sniff_header
from dbtse.readers.files import HEAD_SIZE, LocalFile

_BY_SUFFIX = {
    **{"ndjson": "jsonl", "jl": "jsonl", "tab": "tsv", "pq": "parquet", "xlsm": "xlsx", "txt": "text"},
    **dict.fromkeys(("rss", "atom", "rdf", "xml"), "feed"),
    **dict.fromkeys(("htm", "xhtml"), "html"),
    **dict.fromkeys(("sgm", "sgml"), "reuters"),
}
_BY_MAGIC = {b"PAR1": "parquet", b"PK\x03\x04": "xlsx", b"WARC/": "warc"}
_NOT_READ = {
    b"\xd0\xcf\x11\xe0": "an old .xls or an encrypted workbook. Save it as .xlsx or CSV",
    b"%PDF-": "a PDF. Extract its text to .txt first",
    b"\x28\xb5\x2f\xfd": "compressed with zstd. Pipe it in: zstd -dc FILE | dbtse ingest -",
}
_BY_FIRST_TAG = {"rss": "feed", "feed": "feed", "rdf": "feed", "reuters": "reuters", "doc": "tdt2"}
_PROLOGUE = re.compile(r"<\?.*?(?:\?>|$)|<!--.*?(?:-->|$)", re.S)
_FIRST_TAG = re.compile(r"<(?:\w+:)?([a-zA-Z]\w*)")
_JSON_FEED = re.compile(r'"version"\s*:\s*"https?:[\\/]+jsonfeed\.org')


def format_by_name(file: LocalFile, readers: Collection[str]) -> str | None:
    """A plugin claims the files whose extension is its name."""
    return file.suffix if file.suffix in readers else _BY_SUFFIX.get(file.suffix)


def detect_format(file: LocalFile, readers: Collection[str]) -> str:
    named = format_by_name(file, readers)
    if named and named not in ("csv", "tsv", "json", "html", *_BY_SUFFIX.values()):
        return named
    with file.binary() as stream:
        opening = stream.read(512)
    for magic, what in _NOT_READ.items():
        if opening.startswith(magic):
            raise InputError(f"{file.name} is {what}.")
    if opening[257:262] == b"ustar":
        raise InputError(f"{file.name} is a tar archive. Unpack it and load the folder.")
    if found := next((name for magic, name in _BY_MAGIC.items() if opening.startswith(magic)), None):
        return found
    with file.text() as stream:
        head = stream.read(HEAD_SIZE).lstrip()
    if found := _markup(head, named) or _json(head, named) or _table(head, named, file):
        return found
    if named or not head:
        return named or "jsonl"
    raise InputError(
        f"Cannot tell the format of {file.name}. Name it with --format ({', '.join(sorted(readers))})."
    )


def _markup(head: str, named: str | None) -> str | None:
    tag = _FIRST_TAG.search(_PROLOGUE.sub("", head)) if head.startswith("<") else None
    if not tag:
        return None
    is_page = tag[1].lower() == "html" or head[:14].lower() == "<!doctype html"
    return "html" if is_page else _BY_FIRST_TAG.get(tag[1].lower(), None if named else "html")


def _json(head: str, named: str | None) -> str | None:
    if re.match(r"\[\s*(\{|\]\s*$)", head):
        return "json"
    if not re.match(r'\{\s*["}]', head):
        return None
    if _JSON_FEED.search(head):
        return "jsonfeed"
    first, *rest = (line.rstrip() for line in re.split("[\r\n]+", head.rstrip()))
    if first == "{" or first.endswith(("[", ",")):
        return "jsonl" if named == "jsonl" and first != "{" else "json"
    a_line_each = any(line.startswith("{") for line in rest) or (rest and first.endswith("}"))
    return "jsonl" if named == "jsonl" or a_line_each else "json"


def _table(head: str, named: str | None, file: LocalFile) -> str | None:
    if named not in (None, "csv", "tsv", "text"):
        return None
    cells = head.partition("\n")[0].split("\t")
    if len(cells) == len(TRAFILATURA_COLUMNS) and cells[0].startswith(("http://", "https://", "null")):
        return "trafilatura-tsv"
    header = sniff_header(head, file.mapped_columns)
    if named == "text" and (header.known < 2 or (header.delimiter != "\t" and header.last_line > 1)):
        return None
    return ("tsv" if header.delimiter == "\t" else "csv") if header.known else None
