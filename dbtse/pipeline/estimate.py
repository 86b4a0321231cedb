"""Dating the undated articles, and publishing the results as a run."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from dbtse.contracts.analyzer import DEFAULT_ANALYZER
from dbtse.contracts.estimator import Estimator
from dbtse.contracts.toolkit import Toolkit
from dbtse.db.dating import store_dating
from dbtse.errors import PluginError
from dbtse.model.corpus import NO_DAY, Corpus
from dbtse.model.dating import Dating
from dbtse.pipeline.archive import Archive
from dbtse.pipeline.corpus import choose_knn, load_corpus, toolkit_for
from dbtse.pipeline.runs import Run, Stopwatch, check_run_name, current_run, finish_run, start_run
from dbtse.plugins import registry

DEFAULT_METHOD = "evidence"
SURE, LIKELY = 0.9, 0.5


class Plan(NamedTuple):
    method: str
    parameters: dict[str, Any]
    knn: str
    dated: int
    undated: int
    labelled: int
    current: Run | None


def plan_estimate(
    archive: Archive,
    *,
    method: str | None = None,
    options: Mapping[str, Any] | None = None,
    knn: str | None = None,
) -> Plan:
    """What `estimate` would do. Nothing changes."""
    method = method or DEFAULT_METHOD
    estimator = registry.create("estimator", method, options)
    totals = archive.db.row("articles.totals")
    undated = totals.articles - totals.dated
    knn = choose_knn(knn, undated, getattr(estimator, "knn", None))
    parameters = registry.parameters(estimator)
    return Plan(
        method, parameters, knn, totals.dated, undated, totals.labelled, current_run(archive, "dates")
    )


def estimate(
    archive: Archive,
    name: str | None = None,
    *,
    method: str | None = None,
    options: Mapping[str, Any] | None = None,
    analyzer: str = DEFAULT_ANALYZER,
    knn: str | None = None,
    seed: int = 0,
) -> Run:
    """Date every undated article. The run becomes the current one, whole, when it ends."""
    method = method or DEFAULT_METHOD
    estimator = registry.create("estimator", method, options)
    watch = Stopwatch()
    with archive.writing():
        check_run_name(archive, name)
        with watch("load"):
            loaded = load_corpus(archive, analyzer)
            corpus = loaded.corpus
            knn = choose_knn(knn, len(corpus.undated), getattr(estimator, "knn", None))
            toolkit = toolkit_for(archive, loaded, knn, seed)
        with watch("estimate"):
            dating = run_estimator(method, estimator, corpus, toolkit)
        with watch("store"), archive.progress.stage("Storing the run"):
            run_id = start_run(
                archive,
                "dates",
                name,
                method=method,
                parameters=registry.parameters(estimator),
                seed=seed,
                analyzer=analyzer,
                knn=knn,
                articles=len(corpus),
            )
            store_dating(archive.db, run_id, loaded.article_ids, corpus.day, dating)
            archive.db.gather_statistics("dating.gather_statistics")
        return finish_run(archive, run_id, watch, _summary(dating))


def run_estimator(method: str, estimator: Estimator, corpus: Corpus, toolkit: Toolkit) -> Dating:
    """The plugin's answer, checked against its contract and kept within each article's known bounds."""
    with registry.blamed("estimator", method):
        return checked(method, corpus, estimator.estimate(corpus, toolkit))


def checked(method: str, corpus: Corpus, dating: Dating) -> Dating:
    if not np.array_equal(dating.rows, corpus.undated):
        raise PluginError(f"the estimator {method!r} must answer for exactly the rows of corpus.undated")
    parts = (dating.day, dating.reason, dating.earliest, dating.latest, dating.confidence)
    if any(part is not None and len(part) != len(dating.rows) for part in parts):
        raise PluginError(f"the estimator {method!r} returned an array that is not parallel to its rows")
    if any(not dating.reason[place] for place in np.flatnonzero(dating.day == NO_DAY).tolist()):
        raise PluginError(f"the estimator {method!r} left an article undated and gave no reason")
    low, high = corpus.not_before[dating.rows], corpus.not_after[dating.rows]
    bounded = np.clip(dating.day, low, np.where(high == NO_DAY, np.maximum(dating.day, low), high))
    return replace(dating, day=np.where(dating.day == NO_DAY, NO_DAY, bounded))


def _summary(dating: Dating) -> dict[str, Any]:
    missed = np.flatnonzero(dating.day == NO_DAY)
    summary: dict[str, Any] = {
        "undated": len(dating.rows),
        "estimated": len(dating.rows) - len(missed),
        "reasons": dict(Counter(dating.reason[place] for place in missed.tolist())),
    }
    if dating.confidence is not None and summary["estimated"]:
        confidence = dating.confidence[dating.day != NO_DAY]
        summary["expected_within_7"] = round(float(confidence.sum(dtype=float) / len(dating.rows)), 3)
        summary["sure"] = int((confidence >= SURE).sum())
        summary["likely"] = int((confidence >= LIKELY).sum()) - summary["sure"]
    if dating.earliest is not None and dating.latest is not None and summary["estimated"]:
        summary["median_interval_days"] = int(
            np.median((dating.latest - dating.earliest + 1)[dating.day != NO_DAY])
        )
    if dating.suspects:
        summary["suspects"] = len(dating.suspects.rows)
    if dating.topics:
        summary["topics"] = len(dating.topics.names)
    if dating.events:
        summary["events"] = len(dating.events.topic)
    return summary
