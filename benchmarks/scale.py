"""Time, memory and disk as generated archives grow, at 120 articles a day.

python benchmarks/scale.py 50000 500000 1000000 [--dated SHARE] [--runs estimate match]
"""

import argparse
from collections.abc import Iterator

from bench import dbtse, print_table, scratch_archive, write
from generate import SHAPES, articles

from dbtse import api


def measure(count: int, dated: float, runs: list[str]) -> Iterator[tuple]:
    with scratch_archive() as folder:
        file = write(folder / "articles.jsonl", articles(count, SHAPES["news"]), dated)
        for words in (["ingest", file], *([run, "--run"] for run in runs)):
            spent = dbtse(*words, watch_memory=True)
            with api.connect() as archive:
                yield count, f"`{words[0]}`", *spent, api.status(archive).bytes / 1e9


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", type=int, nargs="+")
    parser.add_argument("--dated", type=float, default=0.18, help="the share that keeps its date")
    parser.add_argument("--runs", nargs="+", default=["estimate", "match"])
    given = parser.parse_args()
    rows = (row for count in given.counts for row in measure(count, given.dated, given.runs))
    print_table(["Articles", "Command", "Seconds", "Peak memory, GB", "Database, GB"], rows)
