"""What the benchmarks share: a throw-away archive, and a clock and memory gauge for dbtse's processes."""

import gzip
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import orjson
import psutil

DBTSE = [str(Path(sys.executable).with_name("dbtse"))]
FIELDS = ("id", "source", "published_at", "title", "body", "topic", "language")


class Cost(NamedTuple):
    seconds: float
    gigabytes: float
    """The peak of the process and its children together, without Postgres."""


def cost(command: list[str], watch_memory: bool = False) -> Cost:
    with tempfile.TemporaryFile() as errors:
        start, peak = time.perf_counter(), 0
        process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=errors)
        while watch_memory and process.poll() is None:
            with suppress(psutil.Error):
                peak = max(
                    peak, sum(p.memory_info().rss for p in (process, *process.children(recursive=True)))
                )
            time.sleep(0.05)
        if process.wait() not in (0, 3):
            errors.seek(0)
            sys.exit(f"{' '.join(command)} failed: {errors.read().decode()}")
        return Cost(time.perf_counter() - start, peak / 1e9)


def dbtse(*words: object, watch_memory: bool = False) -> Cost:
    return cost([*DBTSE, *map(str, words)], watch_memory)


@contextmanager
def scratch_archive() -> Iterator[Path]:
    """A started, empty private server, which commands and `connect()` then use. Yields a scratch folder."""
    with tempfile.TemporaryDirectory(prefix="dbtse-") as name:
        Path(name).chmod(0o755)
        os.environ.pop("DBTSE_DATABASE_URL", None)
        os.environ["DBTSE_HOME"] = f"{name}/home"
        try:
            dbtse("db", "start")
            yield Path(name)
        finally:
            dbtse("db", "stop")


def read(corpus: Path) -> Iterator[dict]:
    with (gzip.open if corpus.suffix == ".gz" else open)(corpus, "rb") as lines:
        for article in map(orjson.loads, lines):
            yield {field: article.get(field) for field in FIELDS}


def write(file: Path, articles: Iterable[dict], dated: float = 1) -> Path:
    """JSON Lines in which only this share of the articles keep their date and topic."""
    rng = random.Random(0)
    with file.open("wb") as out:
        for article in articles:
            kept = article if rng.random() < dated else {**article, "published_at": None, "topic": None}
            out.write(orjson.dumps(kept) + b"\n")
    return file


def print_table(header: list[str], rows: Iterable[Iterable[object]]) -> None:
    """In Markdown, a row at a time."""
    print(f"| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(_cell, row))} |", flush=True)


def _cell(value: object) -> str:
    if isinstance(value, float | int):
        return f"{value:.3g}" if value < 100 else f"{value:,.0f}"
    return str(value)
