"""Dating only what is new or changed, into the current run."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dbtse.contracts.estimator import UpdatingEstimator
from dbtse.db.binary import id_list
from dbtse.db.dating import store_dating
from dbtse.db.search import SqlSearch
from dbtse.db.spaces import ArticleIds
from dbtse.model.corpus import NO_DAY, NO_ROW
from dbtse.model.dating import Census
from dbtse.pipeline.archive import Archive
from dbtse.pipeline.corpus import load_corpus, toolkit_for
from dbtse.pipeline.estimate import checked, estimate
from dbtse.pipeline.runs import Run, current_run, mark_updated
from dbtse.pipeline.spaces import current_space
from dbtse.plugins import registry

_NEIGHBORS = 16
_FEW_CHANGED = 5000


class DatesUpdate(NamedTuple):
    run: Run
    full: bool
    """Whether a new run was made instead of adding to the current one."""
    articles: int
    """How many were looked at."""
    undated: int
    estimated: int
    suspects: int


def update_dates(archive: Archive) -> DatesUpdate:
    """Date the articles that are new or changed since the current run, and check their given dates.

    It is one transaction. A full run with the same options is made instead if there is no run yet, if
    the run's method stores no model, or if so much has changed that it is quicker.
    """
    db = archive.db
    with archive.writing():
        run = current_run(archive, "dates")
        if run is None:
            return _whole(estimate(archive))
        changed = np.array(
            db.columns("dating.changed", run_id=run.run_id, revision=run.revision)[0], np.int64
        )
        if not len(changed):
            return DatesUpdate(run, False, 0, 0, 0, 0)
        few = len(changed) <= min(run.articles, max(_FEW_CHANGED, run.articles // 20))
        counts = _add(archive, run, changed) if few else None
        if counts is None:
            return _whole(
                estimate(
                    archive, method=run.method, options=run.parameters, analyzer=run.analyzer, seed=run.seed
                )
            )
        mark_updated(archive, run)
        return DatesUpdate(current_run(archive, "dates") or run, False, len(changed), *counts)


def _whole(run: Run) -> DatesUpdate:
    summary = run.summary
    return DatesUpdate(
        run, True, run.articles, summary["undated"], summary["estimated"], summary.get("suspects", 0)
    )


def _add(archive: Archive, run: Run, changed: ArticleIds) -> tuple[int, int, int] | None:
    """How many were undated, estimated and doubted. None, with nothing changed, if the method declines."""
    db = archive.db
    estimator = registry.create("estimator", run.method, run.parameters)
    model = db.value("dating.model", run_id=run.run_id)
    if model is None or not isinstance(estimator, UpdatingEstimator):
        return None
    trusted, days, sources = db.columns("dating.trusted", run_id=run.run_id, revision=run.revision)
    ids = np.concatenate([np.array(trusted, np.int64), changed])
    with archive.progress.stage("Searching for neighbours"):
        search = SqlSearch(db, current_space(archive, run.analyzer), ids)
        nearest = search(np.arange(len(trusted), len(ids)), np.arange(len(trusted)), _NEIGHBORS)
    place, rank = np.nonzero(nearest.rows != NO_ROW)
    neighbors = ids[nearest.rows[place, rank]]
    loaded = load_corpus(archive, run.analyzer, np.union1d(changed, neighbors))
    corpus = loaded.corpus
    codes = {name: code for code, name in enumerate(corpus.outlets)}
    census = Census(
        np.array(days, np.int32), np.array([codes.get(name, len(codes)) for name in sources], np.int32)
    )
    fresh = np.flatnonzero(np.isin(loaded.article_ids, changed))
    with registry.blamed("estimator", run.method):
        dating = estimator.update(
            corpus, toolkit_for(archive, loaded, "memory", run.seed), model, fresh, census
        )
        if dating is None:
            return None
        dating = replace(checked(run.method, corpus, dating), topics=None, events=None, model=None)
    db.execute("dating.forget", run_id=run.run_id, ids=id_list(changed))
    store_dating(db, run.run_id, loaded.article_ids, corpus.day, dating)
    db.execute(
        "dating.inherit_groups",
        run_id=run.run_id,
        changed=id_list(changed),
        ids=id_list(changed[place]),
        neighbors=id_list(neighbors),
        similarities=nearest.similarity[place, rank].tolist(),
    )
    return (
        len(dating.rows),
        int((dating.day != NO_DAY).sum()),
        len(dating.suspects.rows) if dating.suspects else 0,
    )
