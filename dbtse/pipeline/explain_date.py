"""Why an article has its date, as plain data. Nothing is written, so it never waits for a run."""

from datetime import date
from typing import NamedTuple

import numpy as np

from dbtse.db import spaces
from dbtse.methods.evidence import lags
from dbtse.methods.evidence.grid import Grid, Shape
from dbtse.methods.evidence.habits import hashes, in_outlets
from dbtse.methods.evidence.model import Model
from dbtse.methods.ltc import idf, ltc
from dbtse.model.corpus import Text
from dbtse.model.mentions import Mentions
from dbtse.pipeline.archive import Archive
from dbtse.pipeline.lookup import find_article
from dbtse.pipeline.runs import Run, current_run
from dbtse.text.time_mentions import CHARACTERS, find_mentions

_SHARED_TERMS = 6
_YEAR = Shape(365, 4)


class Step(NamedTuple):
    """The probability is spread evenly over the days, both ends included."""

    first_day: date
    last_day: date
    probability: float


class Neighbor(NamedTuple):
    article_id: int
    external_id: str | None
    source: str | None
    title: str
    published_on: date | None
    similarity: float
    shared_terms: list[str]


class Phrase(NamedTuple):
    text: str
    field: str
    """Either title or body."""
    start: int
    end: int
    """Characters into that field."""
    factor: float
    """How many times likelier it makes the estimated day than an average day of the year around it."""


class DateExplanation(NamedTuple):
    """A suspect has both dates and a `reason`. An article with no evidence has only the `reason`."""

    article_id: int
    external_id: str | None
    source: str | None
    title: str
    body: str
    published_on: date | None
    date_origin: str | None
    not_before: date | None
    not_after: date | None
    estimated_on: date | None
    earliest: date | None
    latest: date | None
    confidence: float | None
    reason: str | None
    run: Run | None
    curve: list[Step]
    neighbors: list[Neighbor]
    phrases: list[Phrase]


def explain_date(archive: Archive, article: str | int) -> DateExplanation:
    """`article` is an id as `find_article` takes it."""
    db, article_id = archive.db, find_article(archive, article)
    facts = db.row("dating.explained", article_id=article_id)._asdict()
    language, run = facts.pop("language"), current_run(archive, "dates")
    explanation = DateExplanation(article_id, **facts, run=run, curve=[], neighbors=[], phrases=[])
    if run is None or explanation.estimated_on is None:
        return explanation
    return explanation._replace(
        curve=[Step(*row) for row in db.rows("dating.curve", article_id=article_id)],
        neighbors=_neighbors(archive, run, article_id),
        phrases=_phrases(archive, run, explanation, language, explanation.estimated_on),
    )


def _neighbors(archive: Archive, run: Run, article_id: int) -> list[Neighbor]:
    db = archive.db
    found = db.rows("dating.neighbors", run_id=run.run_id, article_id=article_id)
    ids = np.array([article_id, *(row.article_id for row in found)], np.int64)
    space = spaces.Space(*db.row("spaces.get", analyzer=run.analyzer))
    if db.value("dating.counted", space_id=space.space_id, ids=ids.tolist()) < len(ids):
        # One of them has changed and is not counted yet.
        return [Neighbor(**row._asdict(), shared_terms=[]) for row in found]
    counts = spaces.read_counts(db, space, ids)
    vocabulary = spaces.read_vocabulary(db, space, np.unique(counts.indices))
    vectors = ltc(vocabulary.compact(counts), idf(vocabulary.frequency, space.articles)).toarray()
    shares = vectors[1:] * vectors[0]
    return [
        Neighbor(
            **row._asdict(),
            shared_terms=[
                vocabulary.terms[term] for term in np.argsort(-share)[:_SHARED_TERMS] if share[term] > 0
            ],
        )
        for row, share in zip(found, shares, strict=True)
    ]


def _phrases(archive: Archive, run: Run, article: DateExplanation, language: str, day: date) -> list[Phrase]:
    if run.method != "evidence" or not run.parameters["time_expressions"]:
        return []
    if (model := Model.from_bytes(archive.db.value("dating.model", run_id=run.run_id))) is None:
        return []
    mentions = find_mentions((np.zeros(1, int), [Text(article.title, article.body[:CHARACTERS])], language))
    mentions = in_outlets(mentions, hashes([article.source or ""]), model.habitual_passages)
    grid = Grid(_YEAR, day.toordinal() - _YEAR.length // 2)
    scores = model.weights.lags.profiles(mentions).take(lags.at_cells(lags.bands(mentions, grid)))
    odds = np.exp(scores * lags.shares(mentions)[:, None])
    factors = odds[:, grid.cell(np.array(day.toordinal()))] / odds[:, grid.width == 1].mean(axis=1)
    return _located(article, mentions, factors.tolist())


def time_phrases(article: DateExplanation, language: str) -> list[Phrase]:
    """The phrases of any article, dated or not. Nothing weighs them, so each factor is 1."""
    mentions = find_mentions((np.zeros(1, int), [Text(article.title, article.body[:CHARACTERS])], language))
    return _located(article, mentions, [1.0] * len(mentions.start))


def _located(article: DateExplanation, mentions: Mentions, factors: list[float]) -> list[Phrase]:
    encoded, phrases = f"{article.title}\n{article.body}".encode(), []
    for first, last, factor in zip(mentions.start, mentions.end, factors, strict=True):
        start, text = len(encoded[:first].decode()), encoded[first:last].decode()
        field, start = (
            ("title", start) if start < len(article.title) else ("body", start - len(article.title) - 1)
        )
        phrases.append(Phrase(text, field, start, start + len(text), factor))
    return phrases
