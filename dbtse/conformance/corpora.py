"""A corpus and a toolkit from plain dicts, for testing methods with no database."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

import numpy as np

from dbtse.contracts.toolkit import Silent, Toolkit
from dbtse.methods.ltc import document_frequency, idf, ltc
from dbtse.methods.search import MemorySearch
from dbtse.model.corpus import NO_DAY, NO_TOPIC, Corpus, Days, Text
from dbtse.pipeline.workers import Threads
from dbtse.text.analyzers import ByLanguage
from dbtse.text.counting import count_terms


def day(text: str | None) -> int:
    return date.fromisoformat(text[:10]).toordinal() if text else NO_DAY


def corpus_of(articles: Sequence[Mapping[str, Any]]) -> Corpus:
    """Rows are in the order given. Keys are those of `ingest`, with `not_before` and `not_after`."""

    def days(key: str) -> Days:
        return np.array([day(a.get(key)) for a in articles], np.int32)

    texts = [Text(a.get("title") or "", a.get("body") or "") for a in articles]
    spoken = [a.get("language") or "en" for a in articles]
    counted = count_terms([f"{t.title}\n{t.body}".encode() for t in texts], spoken, ByLanguage())
    outlets, outlet = np.unique([a.get("source") or "" for a in articles], return_inverse=True)
    languages, language = np.unique(spoken, return_inverse=True)
    topics = sorted({a["topic"] for a in articles if a.get("topic")})
    return Corpus(
        day=days("published_at"),
        instant=np.full(len(articles), np.nan),
        not_before=days("not_before"),
        not_after=days("not_after"),
        outlet=outlet,
        outlets=outlets.tolist(),
        topic=np.array([topics.index(a["topic"]) if a.get("topic") else NO_TOPIC for a in articles]),
        topics=topics,
        language=language,
        languages=languages.tolist(),
        counts=counted.counts,
        vectors=ltc(counted.counts, idf(document_frequency(counted.counts), len(articles))),
        terms=counted.terms,
        read=lambda rows, chars: [Text(texts[row].title, texts[row].body[:chars]) for row in rows],
    )


def toolkit_for(corpus: Corpus, seed: int = 0) -> Toolkit:
    return Toolkit(MemorySearch(corpus.vectors, Threads()), Threads(), Silent(), seed)
