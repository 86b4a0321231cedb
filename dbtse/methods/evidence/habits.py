"""What an outlet repeats on page after page, which says nothing of when one of them was written.

Terms and passages are held as hashes joined to the outlet's, so a stored model holds no text.
"""

from collections.abc import Iterable
from dataclasses import replace
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from dbtse.methods.ltc import document_frequency
from dbtse.methods.sparse import spans, unit_rows, with_data
from dbtse.model.corpus import Corpus
from dbtse.model.mentions import NO_TRAIT, Mentions

Codes = NDArray[np.uint64]

_FEWEST_ARTICLES = 5
_TERM_SHARE, _TERM_LIFT, _FEWEST_TERMS = 0.3, 3, 8
_PASSAGE_SHARE, _DATELINE_SHARE = 0.05, 0.5
_SAMPLE = 1000


def hashes(names: Iterable[str]) -> Codes:
    return np.fromiter((crc32(name.encode()) for name in names), np.uint64)


def with_outlet(outlet: Codes | np.uint64, code: NDArray[np.unsignedinteger]) -> Codes:
    return outlet << np.uint64(32) | code


def habitual_terms(corpus: Corpus) -> Codes:
    """Terms in a good share of one outlet's articles and rare in others', if there are a footer's worth."""
    everywhere, found = document_frequency(corpus.counts), [np.empty(0, np.uint64)]
    sizes = np.bincount(corpus.outlet)
    members = np.split(np.argsort(corpus.outlet, kind="stable"), sizes.cumsum())
    outlets = hashes(corpus.outlets)
    # No footer fits in a headline.
    roomy = np.bincount(corpus.outlet, np.diff(corpus.counts.indptr)) > 1.5 * _FEWEST_TERMS * sizes
    for outlet in np.flatnonzero(roomy & (sizes >= _FEWEST_ARTICLES)).tolist():
        sample, size = members[outlet][:_SAMPLE], sizes[outlet]
        terms, times = np.unique(corpus.counts[sample].indices, return_counts=True)
        share = times / len(sample)
        elsewhere = (everywhere[terms] - share * size) / max(len(corpus) - size, 1)
        habits = terms[
            (times >= _FEWEST_ARTICLES) & (share >= _TERM_SHARE) & (share > _TERM_LIFT * elsewhere)
        ]
        if len(habits) >= _FEWEST_TERMS and size < len(corpus):
            found.append(with_outlet(outlets[outlet], hashes(corpus.terms[term] for term in habits.tolist())))
    return np.unique(np.concatenate(found))


def without_terms(corpus: Corpus, habits: Codes) -> csr_array:
    """The corpus's unit vectors, with each outlet's habitual terms at zero."""
    if not len(habits):
        return corpus.vectors
    terms, outlets = hashes(corpus.terms), hashes(corpus.outlets)
    doubtful = np.isin(terms, habits & np.uint64(2**32 - 1))
    data, indptr = corpus.vectors.data.copy(), corpus.vectors.indptr
    for span in spans(len(corpus), 8192):
        block = corpus.vectors[span]
        at = np.flatnonzero(doubtful[block.indices])
        outlet = corpus.outlet[span][np.searchsorted(block.indptr, at, side="right") - 1]
        codes = with_outlet(outlets[outlet], terms[block.indices[at]])
        own = data[indptr[span.start] : indptr[span.stop]]
        own[at[habits.take(np.searchsorted(habits, codes), mode="clip") == codes]] = 0
        own[:] = unit_rows(with_data(block, own)).data
    return with_data(corpus.vectors, data)


def in_outlets(mentions: Mentions, outlet: Codes, habits: Codes) -> Mentions:
    """Without the habitual ones, and with the outlet as a trait, since some report a day late."""
    own = np.where(mentions.traits[:, 1] == NO_TRAIT, NO_TRAIT, outlet | 1).astype(np.uint32)
    kept = ~np.isin(with_outlet(outlet, mentions.passage), habits)
    return replace(mentions, traits=np.column_stack([mentions.traits, own]))[kept]


def habitual_passages(corpus: Corpus, mentions: Mentions) -> Codes:
    """Time phrases that an outlet repeats word for word, such as a copyright year or the day of the crawl."""
    passages = with_outlet(hashes(corpus.outlets)[corpus.outlet[mentions.row]], mentions.passage)
    codes, first, times = np.unique(passages, return_index=True, return_counts=True)
    size = np.bincount(corpus.outlet)[corpus.outlet[mentions.row[first]]]
    share = np.where(mentions.dateline[first], _DATELINE_SHARE, _PASSAGE_SHARE)
    return codes[times >= np.maximum(_FEWEST_ARTICLES, share * size)]
