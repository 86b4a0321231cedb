"""Time and recall of the pruned searches, against exact ones: python benchmarks/knn.py CORPUS.jsonl[.gz]"""

import sys
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from bench import print_table, read, scratch_archive, write

from dbtse import api
from dbtse.pipeline.corpus import load_corpus, toolkit_for

K, QUERIES = 10, 500
SCAN = """
    SELECT article_id, -distance FROM (
        SELECT article_id, vector <#> (SELECT vector FROM dbtse.vectors WHERE article_id = %(id)s) AS distance
        FROM dbtse.vectors WHERE article_id <> %(id)s ORDER BY distance LIMIT %(k)s
    ) AS nearest
"""
SIMILAR = "SELECT article_id, similarity FROM dbtse.similar_articles(%(id)s, %(k)s)"


def recall(found: np.ndarray, true: np.ndarray) -> float:
    """The share of the true top k that was found, counting an equally near article as the same."""
    return float(((found >= true[:, -1:] - 1e-6) & (found > 0)).sum() / (true > 0).sum())


def from_a_client(archive: api.Archive, query: str, ids: np.ndarray) -> tuple[float, np.ndarray]:
    found, start = np.zeros((len(ids), K)), time.perf_counter()
    for row, key in zip(found, ids.tolist(), strict=True):
        hits = archive.db.connection.execute(query, {"id": key, "k": K}).fetchall()
        row[: len(hits)] = [similarity for _, similarity in hits]
    return 1000 * (time.perf_counter() - start) / len(ids), found


def searches(archive: api.Archive) -> Iterator[tuple]:
    with archive.writing():
        loaded = load_corpus(archive)
        corpus, rng = loaded.corpus, np.random.default_rng(0)
        queries = rng.permutation(corpus.undated)[:3000]
        scan, true = from_a_client(archive, SCAN, loaded.article_ids[queries[:QUERIES]])
        yield "pgvector's exact scan", "all", scan, 1.0, 1.0
        pruned, found = from_a_client(archive, SIMILAR, loaded.article_ids[queries[:QUERIES]])
        yield "`similar_articles`", "all", pruned, scan / pruned, recall(found, true)
        for among, candidates in {"all": np.arange(len(corpus)), "dated": corpus.dated}.items():
            scores = (corpus.vectors[queries[:QUERIES]] @ corpus.vectors[candidates].T).toarray()
            scores[queries[:QUERIES, None] == candidates] = 0
            true = -np.sort(-scores, axis=1)[:, :K]
            for knn in ("sql", "memory"):
                start = time.perf_counter()
                found = toolkit_for(archive, loaded, knn, 0).search(queries, candidates, K).similarity
                each = 1000 * (time.perf_counter() - start) / len(queries)
                yield (
                    f"`--knn {knn}`",
                    among,
                    each,
                    scan / each if among == "all" else "",
                    recall(found[:QUERIES], true),
                )


if __name__ == "__main__":
    with scratch_archive() as folder, api.connect() as archive:
        api.ingest(archive, write(folder / "articles.jsonl", read(Path(sys.argv[1])), dated=0.18))
        print_table(["Search", "Among", "ms a query", "Times the scan's speed", "Recall"], searches(archive))
