"""Time, memory and disk as generated archives grow: python benchmarks/scale.py 50000 500000 1000000

Each size is ingested and dated with 18% of its dates, and then ingested and matched with all of them.
"""

import sys
from collections.abc import Iterator

from bench import dbtse, print_table, scratch_archive, write
from generate import SHAPES, articles

from dbtse import api


def measure(count: int) -> Iterator[tuple]:
    for command, dated in {"estimate": 0.18, "match": 1}.items():
        with scratch_archive() as folder:
            file = write(folder / "articles.jsonl", articles(count, SHAPES["news"]), dated)
            for words in (["ingest", file], [command, "--run"]):
                spent = dbtse(*words, watch_memory=True)
                with api.connect() as archive:
                    yield count, f"`{words[0]}`", *spent, api.status(archive).bytes / 1e9


if __name__ == "__main__":
    rows = (row for count in sys.argv[1:] for row in measure(int(count)))
    print_table(["Articles", "Command", "Seconds", "Peak memory, GB", "Database, GB"], rows)
