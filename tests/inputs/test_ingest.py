import gc
import gzip
import json
import subprocess
import sys
from datetime import date

import pytest
from reading import json_lines

from dbtse.pipeline.ingest import ingest, ingest_records

FERRY = {
    "id": 1,
    "source": "Harbor",
    "date": "29 Jun 2016",
    "title": "Ferry returns",
    "desk": {"name": "city"},
}
STORM = {"id": 2, "source": "Harbor", "title": "Storm closes the pier"}


def saved(folder, content, name="news.jsonl"):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


def test_a_load_prints_its_choices_and_a_second_adds_nothing(cli, query, tmp_path):
    path = saved(tmp_path, json_lines(FERRY, STORM))
    printed = cli("ingest", path)
    assert "Format: jsonl" in printed.err and "published_at=date" in printed.err
    assert printed.out.startswith("2 articles added")
    assert cli("ingest", path).out.startswith("0 articles added, 2 already present")
    assert query("SELECT published_on, date_written, date_origin, extra FROM dbtse.articles ORDER BY 1") == [
        (date(2016, 6, 29), "29 Jun 2016", "column", {"desk": {"name": "city"}}),
        (None, None, None, None),
    ]
    assert query("SELECT count(*) FROM dbtse.vectors") == [(2,)]


def test_rejects_are_stored_once_and_go_when_the_file_is_mended(cli, query, tmp_path):
    path = saved(tmp_path, json_lines(FERRY) + '{"title": "\0\x1b[2J\n')
    for _ in range(2):
        printed = cli("ingest", path, status=3)
    assert f"{path}, line 2: it is not valid JSON" in printed.err
    assert query("SELECT file, line, raw FROM dbtse.rejects") == [(str(path), 2, '{"title": "\x1b[2J')]
    cli("ingest", saved(tmp_path, json_lines(FERRY, STORM)))
    assert query("SELECT * FROM dbtse.rejects") == []


def test_a_failed_load_leaves_the_database_as_it_was(cli, query, tmp_path):
    many = json_lines(*({"id": n, "title": f"Story {n}", "language": "en"} for n in range(9000)))
    cut_short = saved(tmp_path, gzip.compress(many.encode())[:-20], "cut.jsonl.gz")
    assert "cut short" in cli("ingest", saved(tmp_path, many + "oops\n"), cut_short, status=1).err
    assert query("SELECT (SELECT count(*) FROM dbtse.articles), count(*) FROM dbtse.rejects") == [(0, 0)]


def test_a_dry_run_needs_no_database(command, tmp_path):
    done = command("ingest", "--dry-run", "-", input=json_lines(FERRY, STORM))
    assert "Mapping: id=id" in done.stdout and "Ferry returns" in done.stdout
    assert "2 articles (1 dated, 1 undated) and 0 rejects" in done.stdout
    assert not (tmp_path / "unused-home").exists()


def test_changed_text_is_reported_and_replaces_only_when_asked(cli, query, tmp_path):
    cli("ingest", saved(tmp_path, json_lines(FERRY)))
    changed = saved(tmp_path, json_lines(FERRY | {"title": "Ferry sinks"}))
    assert "--replace" in cli("ingest", changed, status=3).err
    assert query("SELECT title FROM dbtse.articles") == [("Ferry returns",)]
    assert "Ferry sinks" in query("SELECT raw FROM dbtse.rejects")[0][0]
    assert "1 replaced" in cli("ingest", changed, "--replace").out
    assert query("SELECT title FROM dbtse.articles") == [("Ferry sinks",)]


def test_awkward_text_loads(archive, query, tmp_path):
    url = "https://harbor.example/" + "".join(f"{n:x}" for n in range(2000))
    row = {"id": url, "url": url, "title": "T" * 300, "body": "a\0b \ud800 c", "note\0": ["\0\udfff", 7]}
    assert ingest(archive, saved(tmp_path, json_lines(row))).stored.added == 1
    assert query("SELECT url, length(title), body, extra FROM dbtse.articles") == [
        (url, 300, "ab \ufffd c", {"note": ["\ufffd", 7]})
    ]


def test_urls_that_differ_by_tracking_are_one_article(archive):
    urls = ("https://harbor.example/a" + tail for tail in ("", "?utm_source=x", "#comments"))
    stored = ingest_records(archive, ({"url": url, "title": "Ferry returns"} for url in urls)).stored
    assert (stored.added, stored.present) == (1, 2)


def test_full_width_and_half_width_give_the_same_terms(archive, query):
    titles = ("ＮＨＫがフェリーを取材", "NHKがﾌｪﾘｰを取材")
    ingest_records(archive, ({"title": title, "language": "ja"} for title in titles))
    assert query("SELECT count(*), count(DISTINCT counts::text) FROM dbtse.term_counts") == [(2, 1)]


def tdt_document(docno, kind="NEWS STORY"):
    text = "<TEXT>\n<TURN>The games opened.<ANNOTATION>music</ANNOTATION>\n</TEXT>"
    return f"<DOC>\n<DOCNO> {docno} </DOCNO>\n<DOCTYPE> {kind} </DOCTYPE>\n{text}\n</DOC>\n"


def test_tdt2_with_its_relevance_file(cli, query, tmp_path):
    (tmp_path / "sgm").mkdir()
    saved(tmp_path, tdt_document("NYT19980601.0001") + tdt_document("NYT19980601.0002"), "sgm/nyt.sgm")
    saved(tmp_path, tdt_document("CNN19980207.0130.0031", "MISCELLANEOUS TEXT"), "sgm/cnn.sgm")
    judged = "<ONTOPIC topicid=20013 level={} docno=NYT19980601.000{} fileid=x>\n"
    labels = saved(tmp_path, judged.format("YES", 1) + judged.format("BRIEF", 2), "topics.rel")
    cli("ingest", tmp_path / "sgm", "--relevance", labels, status=3)
    assert query("SELECT source, published_on, topic, body FROM dbtse.articles ORDER BY external_id") == [
        ("NYT", date(1998, 6, 1), "20013", "The games opened."),
        ("NYT", date(1998, 6, 1), None, "The games opened."),
    ]
    assert "MISCELLANEOUS" in query("SELECT reason FROM dbtse.rejects")[0][0]


def test_a_missing_file_or_format_is_named(cli, tmp_path):
    assert "No such file" in cli("ingest", tmp_path / "none.csv", status=1).err
    assert "jsonl" in cli("ingest", saved(tmp_path, json.dumps(FERRY)), "--format", "yaml", status=1).err


@pytest.mark.parametrize("redirection", ["2>&-", "2>/dev/full", "<&- >&- 2>&-"])
def test_a_load_does_not_need_its_messages_read(url, query, tmp_path, redirection):
    words = [sys.executable, "-m", "dbtse", "--database", url, "ingest", saved(tmp_path, json_lines(FERRY))]
    assert subprocess.run(["sh", "-c", f'"$@" {redirection}', "sh", *words]).returncode == 0
    assert query("SELECT count(*) FROM dbtse.articles") == [(1,)]


@pytest.mark.filterwarnings("error")
def test_a_load_leaves_no_file_open(archive):
    assert len(ingest_records(archive, [FERRY, {"title": ""}]).intake.rejects) == 1
    gc.collect()


def test_an_outlet_in_another_encoding_is_refused(cli, tmp_path):
    path = saved(tmp_path, json_lines(FERRY))
    assert "not valid text" in cli("ingest", path, "--source", "Caf\udce9", status=1).err


@pytest.mark.parametrize("together", [True, False])
def test_two_files_of_one_outlet_that_count_from_1_lose_nothing(cli, query, tmp_path, together):
    rows = [{"id": 1, "url": f"https://harbor.example/{word}", "title": word} for word in ("ferry", "storm")]
    files = [saved(tmp_path, json_lines(row), f"{row['title']}.jsonl") for row in rows]
    for load in [files] if together else zip(files):
        cli("ingest", *load)
    assert "0 articles added, 2 already present" in cli("ingest", *reversed(files)).out
    edits = [rows[0] | {"url": "https://harbor.example/moved"}, rows[1] | {"title": "gale"}]
    assert (
        "0 articles added, 2 replaced" in cli("ingest", saved(tmp_path, json_lines(*edits)), "--replace").out
    )
    assert query("SELECT external_id, title FROM dbtse.articles ORDER BY 2") == [
        ("1", "ferry"),
        ("1", "gale"),
    ]
    cli("delete", "https://harbor.example/moved")
    assert "1 already present, 1 left out" in cli("ingest", saved(tmp_path, json_lines(*edits))).out


def test_without_urls_a_shared_id_is_reported_with_the_way_out(cli, tmp_path):
    path = saved(tmp_path, json_lines(FERRY, STORM | {"id": 1}))
    assert "--map id=" in cli("ingest", "--format", "jsonl", path, status=3).err


def test_deleting_an_article_deletes_its_rejected_versions(cli, query, tmp_path):
    rows = [FERRY, STORM, {"url": "https://valley.example/a", "title": "Mill opens"}]
    versions = [row | {"title": row["title"] + " at last"} for row in rows]
    cli("ingest", saved(tmp_path, json_lines(*rows, *versions) + "oops\n"), status=3)
    cli("delete", "Harbor:1", "https://valley.example/a")
    assert query("SELECT line FROM dbtse.rejects ORDER BY 1") == [(5,), (7,)]


@pytest.mark.parametrize(
    ("link", "kept"),
    [("unknown", 2), ("https://harbor.example/", 2), ("https://harbor.example?p=1", 1), ("/news/1", 1)],
)
def test_only_the_address_of_a_page_identifies_an_article(archive, link, kept):
    rows = [{"url": link, "title": title} for title in ("Ferry returns", "Storm", "Storm")]
    assert ingest_records(archive, rows, replace=True).stored.added == kept


def test_an_empty_name_is_not_the_current_folder_and_a_tilde_may_start_one(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(saved(tmp_path, json_lines(FERRY), "~old.jsonl").parent)
    assert "name is empty" in cli("ingest", "", status=1).err
    assert "1 article added" in cli("ingest", "~old.jsonl").out
