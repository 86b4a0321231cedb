import csv
import io
import json
from datetime import date

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from dbtse.pipeline.export import export
from dbtse.pipeline.ingest import ingest_records

TITLE = '=HYPERLINK("x"), 港\nagain'


@pytest.fixture(autouse=True)
def articles(archive):
    ingest_records(archive, [{"id": "a", "title": TITLE, "date": "2016-06-29", "desk": "city"}])


def test_a_formula_stays_text_in_csv(cli):
    [row] = csv.DictReader(io.StringIO(cli("export", "timeline").out))
    assert (row["title"], row["day"], row["source"]) == ("'" + TITLE, "2016-06-29", "")


def test_json_lines_and_parquet_keep_values_exactly(cli, tmp_path):
    for name in ("a.jsonl", "a.parquet"):
        cli("export", "articles", "-o", tmp_path / name)
    row = json.loads((tmp_path / "a.jsonl").read_text("utf-8"))
    assert (row["title"], row["extra"], row["topic"]) == (TITLE, {"desk": "city"}, None)
    [row] = pq.read_table(tmp_path / "a.parquet").to_pylist()
    assert (row["title"], row["published_on"], row["extra"]) == (TITLE, date(2016, 6, 29), '{"desk": "city"}')


def test_every_view_exports_and_an_empty_one_keeps_its_types(archive, query, tmp_path):
    for (view,) in query("SELECT viewname FROM pg_views WHERE schemaname = 'dbtse'"):
        rows = export(archive, view, tmp_path / view, "parquet")
        assert (
            rows
            == pq.read_table(tmp_path / view).num_rows
            == query(f"SELECT count(*) FROM dbtse.{view}")[0][0]
        )
    assert pq.read_schema(tmp_path / "current_estimates").field("estimated_on").type == pa.date32()


def test_rows_are_written_before_the_query_ends_and_a_failure_keeps_the_old_file(archive, cli, tmp_path):
    failing = "SELECT 1 / (20000 - n) AS n, '%s' AS p FROM generate_series(1, 20000) AS n"
    assert cli("export", "--query", failing, status=1).out.count("\n") > 10_000
    (tmp_path / "out.csv").write_text("earlier")
    assert "division by zero" in cli("export", "--query", failing, "-o", tmp_path / "out.csv", status=1).err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_a_name_is_never_run_as_sql(cli, query):
    cli("export", "timeline; DELETE FROM dbtse.articles", status=1)
    assert "no table or view" in cli("export", "nothing", status=1).err
    assert query("SELECT count(*) FROM dbtse.articles") == [(1,)]
