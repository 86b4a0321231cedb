"""Time and recall of the pruned searches, against exact ones: python benchmarks/knn.py CORPUS.jsonl[.gz]"""

import sys
import time
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np
from bench import print_table, read, scratch_archive, write

from dbtse import api
from dbtse.model.corpus import Corpus
from dbtse.pipeline.corpus import load_corpus, toolkit_for

K, QUERIES, SCANNED_ROWS = 10, 500, 5_000_000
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


def brute_force(corpus: Corpus, queries: np.ndarray, candidates: np.ndarray) -> np.ndarray:
    scores = (corpus.vectors[candidates] @ corpus.vectors[queries].T).toarray().T
    scores[queries[:, None] == candidates] = 0
    return -np.sort(np.partition(-scores, K, axis=1)[:, :K], axis=1)


def searches(archive: api.Archive) -> Iterator[tuple]:
    with archive.writing():
        loaded = load_corpus(archive)
        corpus = loaded.corpus
        queries = np.random.default_rng(0).permutation(corpus.undated)[:3000]
        ids, groups = (
            loaded.article_ids[queries[:QUERIES]],
            {"all": np.arange(len(corpus)), "dated": corpus.dated},
        )
        true = {among: brute_force(corpus, queries[:QUERIES], rows) for among, rows in groups.items()}
        scan, found = from_a_client(archive, SCAN, ids[: SCANNED_ROWS // len(corpus) + 1])
        yield "pgvector's exact scan", "all", scan, 1.0, recall(found, true["all"][: len(found)])
        pruned, found = from_a_client(archive, SIMILAR, ids)
        yield "`similar_articles`", "all", pruned, scan / pruned, recall(found, true["all"])
        for among, knn in product(groups, ("sql", "memory")):
            start = time.perf_counter()
            found = toolkit_for(archive, loaded, knn, 0).search(queries, groups[among], K).similarity
            each = 1000 * (time.perf_counter() - start) / len(queries)
            speed = scan / each if among == "all" else ""
            yield f"`--knn {knn}`", among, each, speed, recall(found[:QUERIES], true[among])


if __name__ == "__main__":
    with scratch_archive() as folder, api.connect() as archive:
        api.ingest(archive, write(folder / "articles.jsonl", read(Path(sys.argv[1])), dated=0.18))
        print_table(["Search", "Among", "ms a query", "Times the scan's speed", "Recall"], searches(archive))
