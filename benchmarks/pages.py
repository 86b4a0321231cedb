"""Times every kind of page of `dbtse serve`, over HTTP, on the archive that dbtse would open.

    python benchmarks/pages.py [--requests 100] [--limit 200]

Each request is for a day, article, topic or query drawn at random, and is timed to its last byte, which
includes the plots. Days and topics are drawn as often as they have articles, so the busiest count most.
The exit status is 1 if any page's 95th percentile passes the limit.
"""

import argparse
import random
import subprocess
import sys
import time
from collections.abc import Callable
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

import numpy as np

from dbtse.pipeline.archive import connect
from dbtse.pipeline.status import sql, status


def addresses(rng: random.Random) -> dict[str, Callable[[], str]]:
    """For each kind of page, a way to draw one."""
    with connect() as archive:
        totals = status(archive)
        dated = list(
            sql(
                archive,
                "SELECT article_id, published_on, source, title FROM articles "
                "WHERE published_on IS NOT NULL AND source IS NOT NULL ORDER BY 1",
            ).rows
        )
        undated = list(
            sql(
                archive,
                "SELECT article_id, estimated_on FROM current_estimates "
                "WHERE estimated_on IS NOT NULL ORDER BY 1",
            ).rows
        )
        events = list(
            sql(
                archive,
                "SELECT event_id, topic_id FROM event_members JOIN events "
                "USING (run_id, event_id) WHERE run_id = current_run('dates') ORDER BY 1",
            ).rows
        )
    if not (undated and events and len(totals.runs) == 2):
        sys.exit("This needs undated articles, `dbtse estimate --run` and `dbtse match --run`.")
    print(f"{totals.articles:,} articles, {totals.dated:,} dated, from {totals.outlets:,} outlets\n")

    def some_outlets() -> str:
        drawn = rng.choices(dated, k=3)
        return "/?" + urlencode({"day": drawn[0][1], "outlet": [row[2] for row in drawn]}, doseq=True)

    def query() -> str:
        words = rng.choice(dated)[3].split()
        return "/search?" + urlencode({"q": " ".join(rng.sample(words, min(len(words), rng.randint(1, 4))))})

    return {
        "front page, latest": lambda: "/",
        "front page, any day": lambda: f"/?day={rng.choice(dated)[1]}",
        "front page, 3 outlets": some_outlets,
        "feed": lambda: f"/feed.atom?day={rng.choice(dated)[1]}",
        "article, dated": lambda: f"/articles/{rng.choice(dated)[0]}",
        "article, estimated": lambda: f"/articles/{rng.choice(undated)[0]}",
        "story": lambda: f"/articles/{rng.choice(dated)[0]}/story",
        "estimated for a day": lambda: f"/estimated?day={rng.choice(undated)[1]}",
        "search": query,
        "archive": lambda: "/archive",
        "topics": lambda: "/topics",
        "topic": lambda: f"/topics/{rng.choice(events)[1]}",
        "event": lambda: f"/events/{rng.choice(events)[0]}",
        "suspect dates": lambda: "/suspects",
    }


def milliseconds(connection: HTTPConnection, address: str) -> float:
    start = time.perf_counter()
    connection.request("GET", address)
    response = connection.getresponse()
    response.read()
    if response.status != 200:
        sys.exit(f"{address} answered {response.status}")
    return 1000 * (time.perf_counter() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--requests", type=int, default=100, help="for each kind of page")
    parser.add_argument("--limit", type=float, default=200, help="in milliseconds")
    options = parser.parse_args()
    kinds, worst = addresses(random.Random(0)), 0.0
    command = [sys.executable, "-m", "dbtse", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            connection = HTTPConnection(urlsplit(server.stdout.readline().strip()).netloc)
            print("| Page | First (ms) | Median | 95th percentile | Slowest |\n|---|--:|--:|--:|--:|")
            for kind, draw in kinds.items():
                times = [milliseconds(connection, draw()) for _ in range(options.requests)]
                figures = [times[0], *np.percentile(times, [50, 95, 100])]
                worst = max(worst, figures[2])
                print(f"| {kind} | " + " | ".join(f"{figure:.0f}" for figure in figures) + " |", flush=True)
        finally:
            server.terminate()
    sys.exit(int(worst > options.limit))


if __name__ == "__main__":
    main()
