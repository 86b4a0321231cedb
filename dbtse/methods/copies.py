"""Verbatim copies, which have the same words in the same order."""

import numpy as np

from dbtse.methods.shingles import shingles
from dbtse.methods.sparse import row_products, spans
from dbtse.model.corpus import Corpus
from dbtse.model.stories import Pairs, all_pairs

CHARACTERS = 1500
# A phrase is about four words long, in narrow characters and in wide ones.
PHRASE = (20,), (8,)
SHARED_PHRASES = 0.7
_PAIRS_AT_ONCE = 8192


def verbatim(pairs: Pairs, corpus: Corpus) -> Pairs:
    """Those of these very similar pairs in which one body repeats most phrases of the shorter.

    That allows for a new title or byline, and for a cut ending. With no body, the title counts.
    """
    pairs, kept = pairs.where(np.argsort(corpus.day[pairs.left], kind="stable")), []
    for span in spans(len(pairs.left), _PAIRS_AT_ONCE):
        part = pairs.where(np.arange(span.start, span.stop))
        rows, places = np.unique(np.concatenate([part.left, part.right]), return_inverse=True)
        phrases = shingles([body or title for title, body in corpus.read(rows, CHARACTERS)], *PHRASE)
        (left, right), counts = np.split(places, 2), np.diff(phrases.indptr)
        shared = row_products(phrases[left], phrases, right[:, None])[:, 0]
        kept.append(part.where(shared > SHARED_PHRASES * np.minimum(counts[left], counts[right])))
    return all_pairs(kept)
