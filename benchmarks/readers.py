"""Time each bulk reader on the same generated articles, against JSON Lines.

    python benchmarks/readers.py [--articles 50000] [--formats csv json ...] [--load]

Prints the best CPU time of turning a file into articles. With --load it also prints the CPU time of
a whole `dbtse ingest` into a new private database, not counting Postgres.
"""

import argparse
import csv
import io
import json
import os
import random
import sys
import tempfile
import time
from collections.abc import Callable
from datetime import date, timedelta
from itertools import accumulate
from pathlib import Path

from bench import dbtse, scratch_archive

from dbtse.pipeline.ingest import preview

Rows = list[dict[str, str]]


def generate(count: int) -> Rows:
    """About 3,000 characters each, of made-up words with Zipf's frequencies and some typography."""
    rng = random.Random(0)
    words = ["".join(rng.choices("etaoinshrdlucmfw", k=rng.randint(2, 9))) for _ in range(50_000)]
    words[40:43] = ["it’s", '"so",', "end.\n"]
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
    return [
        {
            "id": str(number),
            "source": f"Outlet {number % 20}",
            "published_at": str(date(1998, 1, 1) + timedelta(rng.randrange(365))),
            "title": " ".join(rng.choices(words[50:], k=9)),
            "body": " ".join(rng.choices(words, cum_weights=weights, k=450)),
            "language": "en",
        }
        for number in range(count)
    ]


def jsonl(rows: Rows, path: Path) -> None:
    with path.open("w", encoding="utf-8") as out:
        out.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def json_array(rows: Rows, path: Path) -> None:
    with path.open("w", encoding="utf-8") as out:
        json.dump(rows, out, ensure_ascii=False, indent=1)


def delimited(rows: Rows, path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as out:
        writer = csv.DictWriter(out, list(rows[0]), delimiter="\t" if path.suffix == ".tsv" else ",")
        writer.writeheader()
        writer.writerows(rows)


def parquet(rows: Rows, path: Path) -> None:
    import pyarrow.parquet

    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), path)


def xlsx(rows: Rows, path: Path) -> None:
    import openpyxl

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for cells in (rows[0].keys(), *(row.values() for row in rows)):
        sheet.append(list(cells))
    book.save(path)


def reuters(rows: Rows, path: Path) -> None:
    with path.open("w", encoding="utf-8") as out:
        for row in rows:
            day = f"{date.fromisoformat(row['published_at']):%d-%b-%Y}".upper()
            out.write(f'<REUTERS NEWID="{row["id"]}">\n<DATE>{day}</DATE>\n<TEXT>\n')
            out.write(f"<TITLE>{row['title']}</TITLE>\n<BODY>{row['body']}</BODY></TEXT>\n</REUTERS>\n")


def tdt2(rows: Rows, path: Path) -> None:
    with path.open("w", encoding="utf-8") as out:
        for row in rows:
            out.write(f"<DOC>\n<DOCNO> NYT{row['published_at'].replace('-', '')}.{row['id']} </DOCNO>\n")
            out.write(f"<HEADLINE>{row['title']}</HEADLINE>\n<TEXT>\n{row['body']}\n</TEXT>\n</DOC>\n")


def page(row: dict[str, str]) -> str:
    head = f'<title>{row["title"]}</title><meta name="pubdate" content="{row["published_at"]}">'
    return (
        f"<!DOCTYPE html><html><head>{head}</head><body><article><p>{row['body']}</p></article></body></html>"
    )


def warc(rows: Rows, path: Path) -> None:
    from warcio.warcwriter import WARCWriter

    with path.open("wb") as out:
        writer = WARCWriter(out, gzip=False)
        for row in rows:
            url, payload = f"https://news.example/{row['id']}", io.BytesIO(page(row).encode())
            writer.write_record(
                writer.create_warc_record(url, "resource", payload, warc_content_type="text/html")
            )


WRITERS: dict[str, Callable[[Rows, Path], None]] = {
    "jsonl": jsonl,
    "json": json_array,
    "csv": delimited,
    "tsv": delimited,
    "parquet": parquet,
    "reuters": reuters,
    "tdt2": tdt2,
    "xlsx": xlsx,
    "warc": warc,
}


def reading_seconds(path: Path, expected: int) -> float:
    start = time.process_time()
    read = preview(path).intake.articles
    if read != expected:
        sys.exit(f"{path.name}: read {read} of {expected} articles")
    return time.process_time() - start


def loading_seconds(path: Path) -> float:
    with scratch_archive():
        start = sum(os.times()[2:4])
        dbtse("ingest", path)
        return sum(os.times()[2:4]) - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--articles", type=int, default=50_000)
    parser.add_argument("--formats", nargs="+", choices=WRITERS, default=list(WRITERS))
    parser.add_argument("--load", action="store_true")
    args = parser.parse_args()
    rows, baseline = generate(args.articles), None
    for name in dict.fromkeys(["jsonl", *args.formats]):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, f"articles.{name}")
            WRITERS[name](rows, path)
            rounds = 1 if name in ("xlsx", "warc") else 3
            seconds = {"read": min(reading_seconds(path, len(rows)) for _ in range(rounds))}
            if args.load:
                seconds["load"] = loading_seconds(path)
        baseline = baseline or seconds
        figures = (
            f"{step} {value:6.2f} s ({value / baseline[step]:.2f}x)" for step, value in seconds.items()
        )
        print(f"{name:8}", *figures, flush=True)


if __name__ == "__main__":
    main()
