"""Gathering what weighed evidence goes on: time phrases, and three kinds of neighbour."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from dbtse.contracts.toolkit import Toolkit
from dbtse.methods.evidence import habits, wording
from dbtse.methods.search import MemorySearch
from dbtse.methods.sparse import row_products, spans
from dbtse.model.corpus import NO_ROW, Corpus, Neighbors, Rows, Text
from dbtse.model.mentions import Mentions
from dbtse.text.time_mentions import CHARACTERS, find_mentions

NEIGHBORS = 12
_TERMS_A_BLOCK = 400_000
_MOST_A_BLOCK = 16_384


class Reading(NamedTuple):
    mentions: Mentions
    runs: csr_array | None


def read_texts(corpus: Corpus, toolkit: Toolkit, *, phrases: bool, runs: bool) -> Reading:
    share = wording.sampled_share(corpus.counts.sum()) if runs else 0
    found = [find_mentions((np.empty(0, np.int32), [], "en"))]
    keys = []
    if phrases or runs:
        with toolkit.progress.stage("Reading the texts", len(corpus)) as advance:
            for size, mentions, block in toolkit.workers.map(_read_block, _blocks(corpus), phrases, share):
                found += mentions
                keys += block
                advance(size)
    shared = wording.shared_runs(keys, corpus.outlet, share, toolkit.workers) if runs else None
    return Reading(Mentions.joined(found), shared)


def _blocks(corpus: Corpus) -> Iterator[tuple[Rows, list[Text], str]]:
    size = min(_MOST_A_BLOCK, _TERMS_A_BLOCK * len(corpus) // max(corpus.counts.nnz, 1) + 1)
    for number, language in enumerate(corpus.languages):
        rows = np.flatnonzero(corpus.language == number)
        for span in spans(len(rows), size):
            yield rows[span], corpus.read(rows[span], CHARACTERS), language


def _read_block(
    block: tuple[Rows, list[Text], str], phrases: bool, share: float
) -> tuple[int, list[Mentions], list[wording.Keys]]:
    rows, texts, _ = block
    return (
        len(rows),
        [find_mentions(block)] if phrases else [],
        [wording.run_keys(rows, texts, share)] if share else [],
    )


def term_neighbors(corpus: Corpus, toolkit: Toolkit, rows: Rows, habitual: habits.Codes) -> Neighbors:
    """For every article, though only `rows` are asked about: the nearest dated, outlets' habits aside."""
    vectors, search = habits.without_terms(corpus, habitual), toolkit.search
    found = Neighbors.none(len(corpus), NEIGHBORS)
    if isinstance(search, MemorySearch):
        nearest = replace(search, vectors=vectors, effort=0.25)(rows, corpus.dated, NEIGHBORS)
    else:
        # The database's vectors have the habits in them, so more are asked for and then scored anew.
        proposed = search(rows, corpus.dated, NEIGHBORS * (4 if len(habitual) else 1)).rows
        similarity = row_products(vectors[rows], vectors, proposed)
        best = np.argsort(-similarity, axis=1, kind="stable")[:, :NEIGHBORS]
        proposed[similarity <= 0] = NO_ROW
        nearest = Neighbors(np.take_along_axis(proposed, best, 1), np.take_along_axis(similarity, best, 1))
    found.rows[rows], found.similarity[rows] = nearest
    return found


def wording_graphs(
    corpus: Corpus, toolkit: Toolkit, runs: csr_array | None, *, peers: bool
) -> dict[str, Neighbors]:
    if runs is None:
        return {}
    groups = {"wording": corpus.dated, **({"peers": corpus.undated} if peers and len(corpus.undated) else {})}
    return dict(
        zip(
            groups,
            wording.wording_neighbors(runs, list(groups.values()), NEIGHBORS, toolkit.workers),
            strict=True,
        )
    )
