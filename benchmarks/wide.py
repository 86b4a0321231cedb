"""Time every command, view, SQL function and API call, on small and large archives of many shapes.

    python benchmarks/wide.py [--corpora FOLDER] [--sizes 2000 50000] [--only NAME ...]

The corpora are the folder's *.jsonl and *.jsonl.gz files, fully dated, or else generated ones of each shape.
Times are in seconds. benchmarks/pages.py times the web pages, and benchmarks/readers.py the input formats.
"""

import argparse
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path

from bench import cost, dbtse, print_table, read, scratch_archive, write
from generate import SHAPES, articles

from dbtse import api

Timings = Iterator[tuple[str, float]]
NEW_ARTICLES = 120
VIEWS = "SELECT viewname FROM pg_views WHERE schemaname = 'dbtse' ORDER BY 1"


def typical(call: Callable[[], object], rounds: int = 3) -> float:
    """The median of a few calls."""
    seconds = []
    for _ in range(rounds):
        start = time.perf_counter()
        call()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds)


def heavy(folder: Path, corpus: list[dict]) -> Timings:
    """Ends with the archive dated and matched. A ratio counts the ingest, and is to benchmarks/peer.py."""
    corpus.sort(key=lambda article: article["published_at"])
    file = write(folder / "old.jsonl", corpus[:-NEW_ARTICLES], dated=0.18)
    peer = cost([sys.executable, str(Path(__file__).with_name("peer.py")), str(file)]).seconds
    ingest = dbtse("ingest", file).seconds
    yield from {"peer": peer, "ingest": ingest, "ingest, again": dbtse("ingest", file).seconds}.items()
    for words in (
        "estimate --method nearest",
        "estimate --method uejima",
        "estimate",
        "match --method hungarian",
        "match",
    ):
        seconds = dbtse(*words.split(), "--run").seconds
        yield from {words: seconds, f"{words}: ratio": (ingest + seconds) / peer}.items()
    yield (
        "ingest, 120 more",
        dbtse("ingest", write(folder / "new.jsonl", corpus[-NEW_ARTICLES:], dated=0.5)).seconds,
    )
    yield "update", dbtse("update").seconds
    yield "evaluate dates, one split", dbtse("evaluate", "dates", "--splits", 1).seconds
    yield "export timeline", dbtse("export", "timeline").seconds
    yield "db backup", dbtse("db", "backup", folder / "backup").seconds
    yield "db restore", dbtse("db", "restore", folder / "backup", "--replace").seconds


def light(archive: api.Archive) -> Timings:
    ((key, title),) = api.sql(
        archive, "SELECT article_id, title FROM timeline WHERE origin = 'estimated' LIMIT 1"
    ).rows
    yield "python -c 'import typer'", typical(partial(cost, [sys.executable, "-c", "import typer"]), 7)
    for words in (["--help"], ["status"], ["sql", "SELECT 1"], ["similar", f"#{key}"]):
        yield words[0], typical(partial(dbtse, *words), 7)
    for words in (
        ["search", "--", title],
        ["explain", f"#{key}"],
        ["digest"],
        ["runs"],
        ["plugins"],
        ["estimate"],
    ):
        yield "estimate, the plan" if words == ["estimate"] else words[0], typical(partial(dbtse, *words))
    for (view,) in api.sql(archive, VIEWS).rows:
        yield (
            f"SQL: all of {view}",
            typical(partial(api.sql, archive, f"SELECT count(v) FROM {view} AS v"), 1),
        )
    for options in ("", ", exact => true", ", dated_only => true"):
        query = f"SELECT * FROM similar_articles({key}, 10{options})"
        yield f"SQL: similar_articles{options}", typical(partial(api.sql, archive, query))
    calls = {
        api.similar: [key],
        api.search: [title],
        api.explain_date: [key],
        api.explain_story: [key],
        api.digest: [],
        api.status: [],
    }
    for function, arguments in calls.items():
        yield f"API: {function.__name__}", typical(partial(function, archive, *arguments))
    yield "redate", dbtse("redate", f"#{key}", "none").seconds
    yield "delete", dbtse("delete", f"#{key}").seconds


def measure(corpus: Iterator[dict]) -> dict[str, float]:
    with scratch_archive() as folder:
        timings = dict(heavy(folder, list(corpus)))
        with api.connect() as archive:
            return timings | dict(light(archive))


def corpora(folder: Path | None, size: int) -> dict[str, Iterator[dict]]:
    """Lazy, so that only the chosen ones are read."""
    if folder:
        return {file.name.split(".")[0]: islice(read(file), size) for file in sorted(folder.glob("*.jsonl*"))}
    # An archive of long articles has fewer of them, and so about as much text.
    return {
        name: articles(min(size, size * 520 // max(shape.words, 1)), shape) for name, shape in SHAPES.items()
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--corpora", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[2000, 50_000])
    parser.add_argument("--only", nargs="+", metavar="NAME")
    given = parser.parse_args()
    for size in given.sizes:
        chosen = {
            name: corpus
            for name, corpus in corpora(given.corpora, size).items()
            if name in (given.only or [name])
        }
        if not chosen:
            parser.error("no corpus was found")
        columns = [measure(corpus) for corpus in chosen.values()]
        print_table(
            [f"Up to {size:,} articles", *chosen],
            ([task, *(c[task] for c in columns)] for task in columns[0]),
        )
