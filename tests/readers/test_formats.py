import bz2
import csv
import gzip
import io
import json
import lzma
from datetime import UTC, date, datetime

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from reading import essence, json_lines, read, read_path, rejected

from dbtse.conformance import check_reader
from dbtse.errors import InputError

DAY = date(2016, 6, 29)
ROWS = [
    {"id": "1", "source": "Harbor Times", "date": "2016-06-29", "title": "Café reopens",
     "body": "It’s “back”,\nat last."},
    {"id": "2", "source": "Valley Post", "date": "2016-07-01", "title": "Señor Müller wins",
     "body": 'He said "yes"; £5.'},
]  # fmt: skip


def table(rows=ROWS, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows([rows[0].keys(), *(row.values() for row in rows)])
    return text.getvalue()


def workbook(*sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(list(row))
    book.save(content)
    return content.getvalue()


def parquet(columns):
    content = io.BytesIO()
    pq.write_table(columns, content)
    return content.getvalue()


SAVED_AS = {
    "plain.csv": table(),
    "bom.csv": table().encode("utf-8-sig"),
    "utf16.txt": table(delimiter="\t").encode("utf-16"),
    "windows.csv": table().encode("cp1252"),
    "semicolons.csv": table(delimiter=";"),
    "tabs.tsv": table(delimiter="\t"),
    "blank-rows.csv": table(lineterminator="\r\n\r\n,,,,\r\n"),
    "title-row.csv": "Title,Summer export\n\n" + table(),
    "joined.csv": table(ROWS[:1]) + table(ROWS[1:]),
    "SYNONYMS.CSV": table().replace("id,source,date,title,body", "ID,Publication,Published,Headline,Content"),
    "packed.csv.gz": gzip.compress(table().encode()),
    "packed.jsonl.bz2": bz2.compress(json_lines(*ROWS).encode()),
    "packed.json.xz": lzma.compress(json.dumps(ROWS).encode()),
    "lines.jsonl": json_lines(*ROWS),
    "lines.json": json_lines(*ROWS),
    "bom.jsonl": json_lines(*ROWS).encode("utf-8-sig"),
    "utf16.jsonl": json_lines(*ROWS).encode("utf-16"),
    "no-extension": json_lines(*ROWS),
    "array.jsonl": json.dumps(ROWS),
    "indented.json": json.dumps(ROWS, indent=2, ensure_ascii=False),
    "envelope.json": json.dumps({"count": 2, "tags": ["a"], "data": ROWS, "next": None}),
    "by-key.json": json.dumps({row["id"]: row for row in ROWS}),
    "by-column.json": json.dumps({c: {str(n): row[c] for n, row in enumerate(ROWS)} for c in ROWS[0]}),
    "book.xlsx": workbook([["Notes"], ["Ask first"]], [["Export"], [], ROWS[0], *(r.values() for r in ROWS)]),
    "table.parquet": parquet(pa.Table.from_pylist(ROWS)),
}


@pytest.mark.parametrize("name", SAVED_AS)
def test_the_same_articles_however_they_were_saved(tmp_path, name):
    articles, intake = read(tmp_path, name, SAVED_AS[name])
    found = [(a.external_id, a.source, str(a.published_on), a.title, a.body) for a in articles]
    assert found == [tuple(row.values()) for row in ROWS]
    assert [a.extra for a in articles] == [None, None]
    assert not rejected(intake)


def test_shift_jis(tmp_path):
    text = "title,body\n港の渡し船が再開,三年ぶりに運航を再開した。①番乗り場から出る。\n"
    assert essence(read(tmp_path, "a.csv", text.encode("cp932"))[0]) == essence(
        read(tmp_path, "b.csv", text)[0]
    )


def test_encoding_is_told_from_an_accent_far_into_the_file(tmp_path):
    text = "title\n" + "Plain words\n" * 40_000 + "Crème brûlée à São Paulo\n"
    for encoding in ("utf-8", "cp1252"):
        assert read(tmp_path, "a.csv", text.encode(encoding))[0][-1].title == "Crème brûlée à São Paulo"


def test_ascii_is_not_taken_for_utf_7(tmp_path):
    assert (
        read(tmp_path, "a.csv", "title\nPHA+SGlzdG9yeSBvZiB0aGU=\n")[0][0].title == "PHA+SGlzdG9yeSBvZiB0aGU="
    )


def test_encoding_can_be_named(tmp_path):
    assert read(tmp_path, "a.csv", "title\né\n".encode("cp850"), encoding="cp850")[0][0].title == "é"


def test_one_damaged_row_does_not_garble_the_others(tmp_path):
    articles, intake = read(tmp_path, "a.csv", "title\nCafé à Zürich\n".encode() + b"It\x92s bad\n")
    assert [a.title for a in articles] == ["Café à Zürich"]
    assert rejected(intake)[0][0] == 3 and "--encoding" in rejected(intake)[0][1]


def test_typed_cells(tmp_path):
    [cell], _ = read(
        tmp_path, "a.xlsx", workbook([["id", "title", "date"], [7.0, 1984, datetime(2016, 6, 29)]])
    )
    assert (cell.external_id, cell.title, cell.published_on) == ("7", "1984", DAY)
    moment = pa.array([1467133200_000000001], pa.timestamp("ns", "Asia/Tokyo"))
    [row], _ = read(
        tmp_path, "a.parquet", parquet(pa.table({"text": ["x"], "date": moment, "blob": [b"\0"]}))
    )
    assert (row.published_on, row.published_at) == (DAY, datetime(2016, 6, 28, 17, tzinfo=UTC))
    assert row.extra == {"blob": "\\x00"}


URL = "https://harbor.example/ferry"
EXPORTS = {
    "news-please": {
        "title": "Ferry", "maintext": "It sails.", "text": "None", "description": "Short", "url": URL,
        "source_domain": "Harbor", "date_publish": "2016-06-29 10:00:00", "date_modify": "None",
        "date_download": "2020-01-01 00:00:00", "language": "None",
    },
    "trafilatura": {
        "title": "Ferry", "text": "It sails.", "source": URL, "hostname": "Harbor", "fingerprint": "ab",
        "date": "2016-06-29", "filedate": "2020-01-01", "id": None,
    },
    "newspaper4k": {
        "title": "Ferry", "text": "It sails.", "url": URL, "source_url": "https://harbor.example",
        "meta_site_name": "Harbor", "publish_date": "2016-06-29T10:00:00+02:00", "summary": "Short",
        "images": [{"title": "A boat", "url": URL, "description": "At the pier"}],
    },
    "fundus": {"Harbor": [{
        "title": "Ferry", "url": URL, "publishing_date": "2016-06-29 10:00:00+02:00",
        "body": {"summary": [], "sections": [{"headline": [], "paragraphs": ["It sails."]}]},
    }]},
    "Media Cloud": [{
        "title": "Ferry", "text": "It sails.", "url": URL, "media_name": "Harbor",
        "publish_date": "2016-06-29", "indexed_date": "2020-01-01T00:00:00Z",
    }],
    "NewsAPI": {"status": "ok", "totalResults": 1, "articles": [{
        "source": {"id": None, "name": "Harbor"}, "title": "Ferry", "description": "It sails.",
        "content": None, "url": URL, "urlToImage": None, "publishedAt": "2016-06-29T10:00:00Z",
    }]},
    "CC-News": [{
        "title": "Ferry", "text": "It sails.", "domain": "Harbor", "date": "2016-06-29 10:00:00", "url": URL,
        "description": "Short", "image_url": "",
    }],
}  # fmt: skip


@pytest.mark.parametrize("tool", EXPORTS)
def test_exports_of_known_tools(tmp_path, tool):
    if tool == "CC-News":
        [a], intake = read(tmp_path, "a.parquet", parquet(pa.Table.from_pylist(EXPORTS[tool])))
    else:
        [a], intake = read(tmp_path, "a.json", json.dumps(EXPORTS[tool], indent=1))
    assert (a.title, a.body, a.source, a.url, a.published_on) == ("Ferry", "It sails.", "Harbor", URL, DAY)
    assert [list(reading.layouts) for reading in intake.readings.values()] == [[tool]]


@pytest.mark.parametrize(("tool", "column"), [("news-please", "date_publish"), ("trafilatura", "date")])
def test_a_tools_crawl_time_is_never_the_date(tmp_path, tool, column):
    [a], _ = read(tmp_path, "a.json", json.dumps(EXPORTS[tool] | {column: "None"}))
    assert (a.published_on, a.not_after) == (None, date(2020, 1, 1))


def test_removed_newsapi_rows_are_rejected(tmp_path):
    removed = dict.fromkeys(("title", "description", "content", "urlToImage"), "[Removed]")
    content = json.dumps({"articles": [removed | {"publishedAt": "1970-01-01T00:00:00Z"}]})
    articles, intake = read(tmp_path, "a.json", content)
    assert (articles, rejected(intake)) == ([], [(1, "it has neither a title nor a body")])


def test_trafilatura_table_without_a_header(tmp_path):
    line = f"{URL}\tnull\tab\tHarbor\tnull\tnull\t2016-06-29\tIt sails.\t\tnull\tarticle\n"
    [a], _ = read(tmp_path, "a.csv", line)
    assert (a.title, a.body, a.source, a.external_id, a.published_on) == (
        "",
        "It sails.",
        "Harbor",
        None,
        DAY,
    )


def test_map_overrides_and_unused_columns_are_kept(tmp_path):
    row = {"text": "Teaser", "story": {"full": "All of it"}, "category": "Sport", "tags": ["a", float("nan")]}
    [a], _ = read(
        tmp_path, "a.jsonl", json_lines(row), columns={"body": "story.full", "topic": ""}, source="Post"
    )
    assert (a.body, a.topic, a.source) == ("All of it", None, "Post")
    assert a.extra == row | {"tags": ["a", None]}


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("a,b\n1,2\n", {}, r"its columns: a, b\). Name one with --map"),
        ("title,b\n1,2\n", {"columns": {"body": "c"}}, "no such column. The columns are title, b"),
        ("title\n1\n", {"columns": {"text": "title"}}, "no field 'text'"),
        ("title\n1\n", {"encoding": "klingon"}, "--encoding klingon"),
        (gzip.compress(table().encode())[:-12], {}, "damaged or cut short"),
        ('[\n{"title": "a"},\n{"title": b}\n]', {}, "line 3: not valid JSON"),
        (b"%PDF-1.7", {}, "a PDF"),
    ],
)
def test_a_file_that_cannot_be_used_says_why(tmp_path, content, options, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, "a.csv", content, **options)


def test_bad_json_lines_are_rejected_by_line(tmp_path):
    content = '{"title": "a"}\n\n{"title": \n[1]\n{"id": 4}\n{"title": "b\\u0000\\ud83d", "id": NaN}\n'
    articles, intake = read(tmp_path, "a.jsonl", content)
    assert [(a.line, a.title, a.external_id) for a in articles] == [(1, "a", None), (6, "b\ufffd", None)]
    assert [(r.line, r.raw) for r in intake.rejects] == [(3, '{"title": '), (4, "[1]"), (5, '{"id":4}')]


def test_a_long_numeric_id_keeps_its_digits(tmp_path):
    articles, _ = read(tmp_path, "a.jsonl", json_lines(*({"id": 10**22 + n, "title": "a"} for n in (1, 2))))
    assert [a.external_id for a in articles] == [str(10**22 + 1), str(10**22 + 2)]


def test_a_stray_quote_costs_one_row(tmp_path):
    content = 'id,title\n1,"never closed\n2,fine\n3,"two\nlines"\n4,too,many\n5,"Yes" she said\n'
    articles, intake = read(tmp_path, "a.csv", content)
    assert [(a.line, a.title) for a in articles] == [(3, "fine"), (4, "two\nlines"), (7, '"Yes" she said')]
    assert [line for line, _ in rejected(intake)] == [2, 6]


def test_a_json_array_keeps_its_line_numbers_across_blocks(tmp_path):
    rows = [{"id": n, "body": "é word " * 3000} for n in range(200)]
    articles, _ = read(tmp_path, "a.json", json.dumps(rows, indent=1))
    assert [(a.external_id, a.line) for a in articles] == [(str(n), 2 + 4 * n) for n in range(200)]


def test_urls_lose_tracking_and_name_the_outlet(tmp_path):
    url = "https://www.harbor.example/a?utm_source=x&p=2&UTM_medium=y#top"
    [a], _ = read(tmp_path, "a.jsonl", json_lines({"title": "x", "link": url}))
    assert (a.url, a.source) == ("https://www.harbor.example/a?p=2", "harbor.example")


@pytest.mark.parametrize(("written", "code"), [("en-US", "en"), ("jpn", "ja"), ("German", "de"), ("?", None)])
def test_languages(tmp_path, written, code):
    assert read(tmp_path, "a.jsonl", json_lines({"title": "x", "lang": written}))[0][0].language == code


def test_a_folder_is_read_whole_and_its_bad_files_are_accounted_for(tmp_path):
    (tmp_path / "june").mkdir()
    (tmp_path / "june" / "ferry.txt").write_text("Ferry returns\n\nIt sails, daily.\n")
    (tmp_path / "one.json").write_text(json.dumps(ROWS[0]))
    (tmp_path / "broken.json").write_text('{"title": ')
    (tmp_path / "logo.png").write_bytes(b"\x89PNG\r\n\x1a\n\0\0")
    (tmp_path / "README.txt").write_text("About this folder")
    articles, intake = read_path(tmp_path)
    assert [(a.title, a.body) for a in articles][1:] == [("Ferry returns", "It sails, daily.")]
    assert [reject.file for reject in intake.rejects] == [str(tmp_path / "broken.json")]
    assert intake.skipped == [str(tmp_path / "logo.png")]


@pytest.mark.parametrize(
    ("reader", "name"),
    [
        ("csv", "plain.csv"),
        ("jsonl", "lines.jsonl"),
        ("json", "envelope.json"),
        ("xlsx", "book.xlsx"),
        ("parquet", "table.parquet"),
    ],
)
def test_built_in_readers_conform(tmp_path, reader, name):
    expected, _ = read(tmp_path, name, SAVED_AS[name])
    assert check_reader(reader, tmp_path / name) == expected
