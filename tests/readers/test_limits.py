import gzip
import io
import tracemalloc
import zipfile

import pytest
from reading import json_lines, read, read_path, rejected

from dbtse.errors import InputError
from dbtse.readers import limits

MIB = limits.MIB


@pytest.fixture
def small_limits(monkeypatch):
    monkeypatch.setattr(limits, "RECORD_SIZE", MIB)
    monkeypatch.setattr(limits, "EXPANSION_ALLOWANCE", MIB)


def test_a_field_over_the_csv_modules_default_limit_loads(tmp_path):
    [article], _ = read(tmp_path, "a.csv", f"title,body\nx,{'w' * 200_000}\n")
    assert len(article.body) == 200_000


@pytest.mark.parametrize(
    ("name", "top", "row"), [("a.jsonl", "\n", '{"title": "%s"}\n'), ("a.csv", "title\n", "%s\n")]
)
def test_an_oversized_row_is_rejected_without_being_held(tmp_path, small_limits, name, top, row):
    (tmp_path / name).write_text(top + row % "a" + row % ("w" * 40 * MIB) + row % "b")
    read(tmp_path, "warm-up.csv", "title\nx\n")
    tracemalloc.start()
    articles, intake = read_path(tmp_path / name)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert [(a.line, a.title) for a in articles] == [(2, "a"), (4, "b")]
    assert rejected(intake) == [(3, limits.TOO_LARGE)]
    assert peak < 20 * MIB


@pytest.mark.parametrize(
    ("name", "opening"), [("a.json", '[{"title": "'), ("a.xml", "<rss>"), ("a.txt", ""), ("a.sgm", "<DOC>")]
)
def test_an_oversized_document_is_refused(tmp_path, small_limits, name, opening):
    with pytest.raises(InputError, match="over the limit"):
        read(tmp_path, name, opening + "w" * 4 * MIB)


@pytest.mark.parametrize("depth", [limits.NESTING + 1, 100_000])
def test_deep_nesting_is_rejected(tmp_path, depth):
    deep = '{"title": "x", "more": ' + "[" * depth + "]" * depth + "}\n"
    articles, intake = read(tmp_path, "a.jsonl", deep + json_lines({"title": "y"}))
    assert (len(articles), rejected(intake)) == (1, [(1, limits.TOO_DEEP)])


def test_compression_bombs_are_refused(tmp_path, small_limits):
    with pytest.raises(InputError, match="decompresses to over"):
        read(tmp_path, "a.jsonl.gz", gzip.compress(b" " * 20 * MIB))
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/sharedStrings.xml", b" " * 20 * MIB)
    with pytest.raises(InputError, match="decompresses to over"):
        read(tmp_path, "a.xlsx", content.getvalue())


def test_entities_cannot_blow_a_feed_up(tmp_path):
    feed = f'<!DOCTYPE rss [\n<!ENTITY a "{"w" * 10_000}">\n]>\n<rss><channel><title>{"&a;" * 10_000}'
    with pytest.raises(InputError, match="entities"):
        read(tmp_path, "a.xml", feed + "</title></channel></rss>")


def test_endlessly_open_quotes_are_not_read_again_for_ever(tmp_path, monkeypatch):
    monkeypatch.setattr("dbtse.readers.delimited._LINES_READ_AGAIN", 1000)
    with pytest.raises(InputError, match="too many quotes"):
        read(tmp_path, "a.csv", "id,title\n" + 'x","\n' * 500)
