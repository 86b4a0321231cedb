"""Each check loads an installed plugin by name, as dbtse would, and holds it to its contract."""

import gzip
import pickle
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path
from typing import Any

import numpy as np

from dbtse.conformance.corpora import corpus_of, toolkit_for
from dbtse.contracts.reader import Record
from dbtse.errors import InputError, PluginError
from dbtse.model.article import Article, Reject
from dbtse.model.corpus import NO_DAY, Corpus
from dbtse.pipeline.estimate import run_estimator
from dbtse.pipeline.ingest import preview
from dbtse.plugins import registry
from dbtse.readers.articles import ReadOptions
from dbtse.readers.files import LocalFile


def _require(holds: Any, rule: str) -> None:
    if not holds:
        raise AssertionError(rule)


def check_reader(name: str, sample: str | Path) -> list[Article]:
    """Read a sample whole, compressed, cut short and empty. Returns its articles, for your own assertions."""
    reader, sample = registry.create("reader", name), Path(sample)

    def records(path: Path) -> list[Any]:
        return list(reader.read(LocalFile(path, str(sample))))

    found = records(sample)
    _require(all(isinstance(item, Record | Reject) for item in found), "read() yields only Record and Reject")
    _require(all(item.line is None or item.line >= 1 for item in found), "lines are counted from 1")
    _require(all(item.reason for item in found if isinstance(item, Reject)), "a Reject has a reason")
    _require(repr(records(sample)) == repr(found), "a second reading gives the same records")
    content = sample.read_bytes()
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, sample.name)
        if LocalFile(sample, str(sample)).binary().read() == content:
            copy.write_bytes(gzip.compress(content))
            try:
                same = repr(records(copy)) == repr(found)
            except InputError:  # a format that needs to seek
                same = True
            _require(same, "a reader takes its bytes from the InputFile, which decompresses them")
        for damaged in (b"", content[: len(content) // 2], content[len(content) // 2 :], bytes(range(256))):
            copy.write_bytes(damaged)
            try:
                records(copy)
            except InputError:
                continue
            except Exception as error:
                raise AssertionError("a damaged file gives Rejects or an InputError, not a crash") from error
    articles = preview(sample, ReadOptions(name), rows=len(found)).first
    _require(articles, "the sample gives at least one article")
    return articles


def check_analyzer(name: str, text: str = "The ferry sails again.", language: str = "en") -> list[str]:
    """Returns the terms of the text."""
    analyzer = registry.create("analyzer", name)
    terms = analyzer.terms(text, language)
    _require(terms and all(isinstance(term, str) and term for term in terms), "terms are non-empty strings")
    _require(analyzer.terms("", language) == [], "an empty text has no terms")
    _require(isinstance(analyzer.terms(text, "und"), list), "an unknown language is no error")
    again = pickle.loads(pickle.dumps(registry.create("analyzer", name)))
    _require(again.terms(text, language) == terms, "a copy sent to another process gives the same terms")
    return terms


def check_estimator(name: str, **options: Any) -> None:
    """Date a small archive and its degenerate forms."""
    estimator = registry.create("estimator", name, options)
    for case, corpus in _corpora():
        before = _arrays(corpus)
        try:
            first, second = (run_estimator(name, estimator, corpus, toolkit_for(corpus)) for _ in range(2))
        except PluginError as error:
            raise AssertionError(f"{case}: {error}") from error
        _require(_arrays(corpus) == before, f"{case}: the corpus is left as it was")
        _require(np.array_equal(first.day, second.day), f"{case}: the same seed gives the same days")
        _require(
            np.issubdtype(first.day.dtype, np.integer) or not len(first.day), f"{case}: days are integers"
        )
        dated = first.day != NO_DAY
        _require(np.all(first.day[dated] > date(1600, 1, 1).toordinal()), f"{case}: days are ordinals")
        if first.confidence is not None:
            sure = first.confidence[dated]
            _require(not np.any((sure < 0) | (sure > 1)), f"{case}: confidence is a probability")
        if first.earliest is not None and first.latest is not None:
            _require(np.all((first.earliest <= first.latest)[dated]), f"{case}: earliest is not after latest")


def check_matcher(name: str, **options: Any) -> None:
    """Match a small archive and its degenerate forms."""
    matcher = registry.create("matcher", name, options)
    for case, corpus in _corpora():
        before, rows = _arrays(corpus), np.arange(len(corpus))
        first, second = (matcher.match(corpus, rows, toolkit_for(corpus), {}) for _ in range(2))
        story, (left, right, _) = first.representative, first.matches
        _require(_arrays(corpus) == before, f"{case}: the corpus is left as it was")
        _require(
            np.array_equal(story, second.representative), f"{case}: the same seed gives the same stories"
        )
        _require(len(story) == len(corpus), f"{case}: every row has a representative")
        _require(np.array_equal(story[story], story), f"{case}: a representative stands for itself")
        _require(np.all(corpus.outlet[left] != corpus.outlet[right]), f"{case}: a pair spans two outlets")
        ends = [*zip(left, corpus.outlet[right], strict=True), *zip(right, corpus.outlet[left], strict=True)]
        _require(len(set(ends)) == len(ends), f"{case}: pairs are one-to-one between any two outlets")


def _arrays(corpus: Corpus) -> list[bytes]:
    arrays = (corpus.day, corpus.topic, corpus.outlet, corpus.counts.toarray(), corpus.vectors.toarray())
    return [array.tobytes() for array in arrays]


def _corpora() -> Iterator[tuple[str, Corpus]]:
    articles = [
        {
            "source": f"outlet{report}",
            "title": " ".join(f"event{event}word{word}" for word in range(report, report + 8)),
            "published_at": str(date(2021, 3, 1) + timedelta(3 * event)) if report else None,
        }
        for event in range(12)
        for report in range(4)
    ]
    whole = corpus_of(articles)
    yield "an ordinary archive", whole
    yield "an article with no terms", corpus_of([*articles, {"title": "..."}])
    yield "no dated article", replace(whole, day=np.zeros_like(whole.day))
    yield "one dated article", replace(whole, day=np.where(np.arange(len(whole)) == 1, whole.day, NO_DAY))
    yield "no undated article", corpus_of([article for article in articles if article["published_at"]])
