"""Storing what an estimator returned."""

import numpy as np

from dbtse.db import binary
from dbtse.db.binary import Field, numbers
from dbtse.db.connection import Database
from dbtse.db.spaces import ArticleIds
from dbtse.model.corpus import NO_DAY, NO_ROW, Days, Neighbors
from dbtse.model.dating import Curves, Dating, Events, Suspects, Topics

LEAST_POSTERIOR = 0.01
_CURVES_AT_ONCE = 50_000


def store_dating(db: Database, run_id: int, ids: ArticleIds, given: Days, dating: Dating) -> None:
    """`ids` and `given` hold the key and the given day of every row of the corpus."""
    run = binary.constant(run_id)
    binary.copy(
        db,
        "dating.copy_estimates",
        run,
        numbers(ids[dating.rows], "bigint"),
        *map(binary.days, (dating.day, dating.earliest, dating.latest)),
        binary.reals(dating.confidence),
        binary.texts(dating.reason),
    )
    if dating.neighbors:
        _store_neighbors(db, run, ids[dating.rows], ids, dating.neighbors)
    if dating.curves:
        _store_curves(db, run, ids[dating.rows], dating.day, dating.curves)
    if dating.suspects:
        _store_suspects(db, run, ids, given, dating.suspects)
    if dating.topics:
        _store_topics(db, run, ids, dating.topics)
    if dating.events:
        _store_events(db, run, ids, given, dating.events)
    if dating.model:
        db.execute("dating.store_model", run_id=run_id, model=dating.model)


def _store_curves(db: Database, run: Field, own: ArticleIds, day: Days, curves: Curves) -> None:
    drawn = np.flatnonzero(np.diff(curves.indptr))
    drawn = drawn[np.argsort(own[drawn])]
    for places in np.array_split(drawn, len(drawn) // _CURVES_AT_ONCE + 1):
        part = curves[places]
        binary.copy(
            db,
            "dating.copy_curves",
            run,
            numbers(own[places], "bigint"),
            binary.days(day[places]),
            binary.arrays(part.day - np.repeat(day[places], np.diff(part.indptr)), part.indptr, "integer"),
            binary.arrays(part.mass, part.indptr, "real"),
        )


def _store_suspects(db: Database, run: Field, ids: ArticleIds, given: Days, suspects: Suspects) -> None:
    binary.copy(
        db,
        "dating.copy_suspects",
        run,
        numbers(ids[suspects.rows], "bigint"),
        binary.days(given[suspects.rows]),
        binary.days(suspects.day),
        binary.reals(suspects.confidence),
        binary.texts(suspects.reason),
    )
    if suspects.neighbors:
        _store_neighbors(db, run, ids[suspects.rows], ids, suspects.neighbors)


def _store_neighbors(
    db: Database, run: Field, own: ArticleIds, ids: ArticleIds, neighbors: Neighbors
) -> None:
    # In key order, the index is only ever appended to.
    order = np.argsort(own)
    place, rank = np.nonzero(neighbors.rows[order] != NO_ROW)
    place = order[place]
    binary.copy(
        db,
        "dating.copy_neighbors",
        run,
        numbers(own[place], "bigint"),
        numbers(rank + 1, "integer"),
        numbers(ids[neighbors.rows[place, rank]], "bigint"),
        binary.reals(neighbors.similarity[place, rank].clip(max=1)),
    )


def _store_topics(db: Database, run: Field, ids: ArticleIds, topics: Topics) -> None:
    counted = numbers(np.arange(len(topics.names)) + 1, "integer")
    binary.copy(
        db,
        "dating.copy_topics",
        run,
        counted,
        binary.texts(topics.names),
        binary.text_arrays(topics.top_terms),
    )
    least = topics.posteriors.max(axis=1, keepdims=True).clip(max=LEAST_POSTERIOR)
    row, topic = np.nonzero(topics.posteriors >= least)
    keys = numbers(ids[row], "bigint"), numbers(topic + 1, "integer")
    binary.copy(db, "dating.copy_posteriors", run, *keys, binary.reals(topics.posteriors[row, topic]))


def _store_events(db: Database, run: Field, ids: ArticleIds, given: Days, events: Events) -> None:
    members = np.flatnonzero(events.event >= 0)
    dated = members[given[members] != NO_DAY]
    first, last = np.full(len(events.topic), given.max()), np.full(len(events.topic), NO_DAY)
    np.minimum.at(first, events.event[dated], given[dated])
    np.maximum.at(last, events.event[dated], given[dated])
    binary.copy(
        db,
        "dating.copy_events",
        run,
        numbers(np.arange(len(events.topic)) + 1, "integer"),
        numbers(events.topic + 1, "integer"),
        binary.days(first),
        binary.days(last),
        binary.text_arrays(events.top_terms),
    )
    binary.copy(
        db,
        "dating.copy_members",
        run,
        numbers(ids[members], "bigint"),
        numbers(events.event[members] + 1, "integer"),
    )
