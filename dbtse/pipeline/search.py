"""The articles nearest to some text, searched in Postgres."""

from collections import Counter

import numpy as np
from scipy.sparse import csr_array

from dbtse.contracts.analyzer import DEFAULT_ANALYZER
from dbtse.db import spaces
from dbtse.methods.ltc import idf, ltc
from dbtse.model.terms import DIMENSIONS, KEY_TERMS, MOST_TERMS, term_id
from dbtse.pipeline.archive import Archive
from dbtse.pipeline.similar import Hit, check_k
from dbtse.plugins import registry


def search(
    archive: Archive, text: str, k: int = 10, *, language: str | None = None, exact: bool = False
) -> list[Hit]:
    """The k articles most like a text, best first.

    A few words do not show their language, so without one the text is read in each of the archive's
    languages, and the reading whose terms the archive knows best is used.
    """
    check_k(k)
    db = archive.db
    if not (row := db.row("spaces.get", analyzer=DEFAULT_ANALYZER)) or not row.articles:
        return []
    space, analyzer = spaces.Space(*row), registry.create("analyzer", DEFAULT_ANALYZER)
    readings = []
    for spoken in [language] if language else db.columns("search.languages")[0]:
        counts = dict(Counter(map(term_id, analyzer.terms(text, spoken))).most_common(MOST_TERMS))
        known = spaces.read_vocabulary(db, space, np.array(list(counts), np.int32))
        readings.append((len(known.ids) / max(len(counts), 1), counts, known))
        if readings[-1][0] == 1:
            break
    _, counts, known = max(readings, key=lambda reading: reading[0])
    if not len(known.ids):
        return []
    frequencies = csr_array(np.array([[counts[i] for i in known.ids.tolist()]], np.float32))
    ids, weights = known.ids + 1, ltc(frequencies, idf(known.frequency, space.articles)).data
    vector = (
        "{" + ",".join(f"{i}:{weight}" for i, weight in zip(ids, weights, strict=True)) + f"}}/{DIMENSIONS}"
    )
    keys = np.argsort(-weights)[:KEY_TERMS]
    found = db.rows(
        "search.by_vector",
        vector=vector,
        terms=ids[keys].tolist(),
        weights=weights[keys].tolist(),
        k=k,
        exact=exact,
    )
    return [Hit(*row) for row in found]
