"""Story F after weekly updates against a full run's: python benchmarks/story_updates.py FILE YYYY-MM-DD

FILE is JSON Lines, plain or gzipped, with a gold `story` on each article. Those from the day on are
added a week at a time. F is over the pairs with at least one added article.
"""

import gzip
import json
import sys
from datetime import date
from itertools import groupby

import numpy as np
from bench import print_table, scratch_archive

from dbtse.methods.agreement import f_measure, pairs_across_outlets
from dbtse.pipeline.archive import Archive, connect
from dbtse.pipeline.ingest import ingest_records
from dbtse.pipeline.match import match
from dbtse.pipeline.update_stories import update_stories

FACTS = """
    SELECT s.story_id::text, a.extra->>'story', concat(s.story_id, ' ', a.extra->>'story'),
        a.source, a.published_on
    FROM dbtse.current_stories AS s JOIN dbtse.articles AS a USING (article_id)
"""


def score(archive: Archive, start: date) -> list[float]:
    *names, dates = zip(*archive.db.users_query(FACTS).rows, strict=True)
    story, gold, both, outlet = (np.unique(column, return_inverse=True)[1] for column in names)
    day = np.array([when.toordinal() for when in dates])
    old = day < start.toordinal()

    def added(label: np.ndarray, days: int | None = None) -> int:
        before = pairs_across_outlets(label[old], outlet[old], day[old], days)
        return pairs_across_outlets(label, outlet, day, days) - before

    right = added(both, 1)
    return [f"{x:.3f}" for x in f_measure(right, right + added(story) - added(both), added(gold, 1))]


def main(path: str, start: date) -> None:
    with (gzip.open if path.endswith(".gz") else open)(path, "rt", encoding="utf-8") as lines:
        articles = sorted(map(json.loads, lines), key=lambda article: article["published_at"])
    weeks = groupby(
        articles, lambda a: max((date.fromisoformat(a["published_at"][:10]) - start).days // 7, -1)
    )
    with scratch_archive(), connect() as archive:
        for _, week in weeks:
            ingest_records(archive, week)
            update_stories(archive) or match(archive)
        rows = [["Weekly updates", *score(archive, start)]]
        match(archive)
        print_table(["Run", "Precision", "Recall", "F"], [*rows, ["Full run", *score(archive, start)]])


if __name__ == "__main__":
    main(sys.argv[1], date.fromisoformat(sys.argv[2]))
