"""Finding the same story across outlets, and publishing the results as a run."""

import json
from collections.abc import Iterable, Mapping
from datetime import date
from typing import Any, NamedTuple

import numpy as np

from dbtse.contracts.analyzer import DEFAULT_ANALYZER
from dbtse.contracts.matcher import SAMPLE, Matcher
from dbtse.db.binary import id_list
from dbtse.db.stories import keys
from dbtse.errors import InputError, PluginError
from dbtse.methods.pairing import slots
from dbtse.methods.revision import Mask, originals, overlay, sharing_a_story
from dbtse.model.corpus import NO_ROW, Corpus
from dbtse.model.stories import NO_STORY, Matching, all_pairs
from dbtse.pipeline.archive import Archive
from dbtse.pipeline.corpus import Loaded, toolkit_for
from dbtse.pipeline.outlets import find_outlets
from dbtse.pipeline.runs import Run, Stopwatch, check_run_name, current_run, finish_run, start_run
from dbtse.pipeline.story_zone import load_zone, write_zone
from dbtse.plugins import registry

DEFAULT_METHOD = "linkage"


class Plan(NamedTuple):
    method: str
    parameters: dict[str, Any]
    articles: int
    undated: int
    outlets: int
    current: Run | None


def plan_match(
    archive: Archive,
    *,
    method: str | None = None,
    options: Mapping[str, Any] | None = None,
    day: date | None = None,
    sources: Iterable[str] | None = None,
) -> Plan:
    """What `match` would do. Nothing changes."""
    method = method or DEFAULT_METHOD
    parameters = registry.parameters(registry.create("matcher", method, options))
    totals = archive.db.row("stories.scope_totals", day=day, sources=find_outlets(archive, sources))
    return Plan(
        method, parameters, totals.articles, totals.undated, totals.outlets, current_run(archive, "stories")
    )


def match(
    archive: Archive,
    name: str | None = None,
    *,
    method: str | None = None,
    options: Mapping[str, Any] | None = None,
    day: date | None = None,
    sources: Iterable[str] | None = None,
    analyzer: str = DEFAULT_ANALYZER,
    seed: int = 0,
) -> Run:
    """Group the articles into stories. The run becomes the current one, whole, when it ends.

    A run limited to a `day` or to some `sources` takes over the current run's results for other articles.
    """
    method = method or DEFAULT_METHOD
    matcher: Matcher = registry.create("matcher", method, options)
    if not isinstance(getattr(matcher, "days", None), int):
        raise PluginError(f"the matcher {method!r} must have `days`, the furthest apart that a pair may be")
    parameters, db, watch = registry.parameters(matcher), archive.db, Stopwatch()
    with archive.writing():
        check_run_name(archive, name)
        earlier, sources = current_run(archive, "stories"), find_outlets(archive, sources)
        with watch("load"):
            asked = near = keys(db, "stories.in_scope", day=day, sources=sources) if day or sources else None
            if asked is not None and not len(asked):
                raise InputError(f"no article{' of those outlets' if sources else ''} is dated {day}")
            if day and asked is not None:
                near = keys(
                    db, "stories.near_in_time", ids=id_list(asked), days=2 * matcher.days, sources=sources
                )
            zone = load_zone(archive, earlier, analyzer, near, SAMPLE)
        with watch("match"):
            # One day is too little to choose a cut from, if a like run has chosen one.
            alike = earlier and (earlier.method, earlier.parameters) == (method, parameters)
            model = db.value("stories.model", run_id=earlier.run_id) if earlier and alike and day else {}
            matching = run_matcher(archive, method, matcher, zone.loaded, zone.among(near), seed, model)
            adopted = sharing_a_story(zone.among(asked), matching)
            if asked is not None:
                matching = overlay(zone.before, ~zone.among(asked), matching, adopted, zone.corpus)
        with watch("store"), archive.progress.stage("Storing the run"):
            run_id = start_run(
                archive,
                "stories",
                name,
                method=method,
                parameters=parameters,
                seed=seed,
                analyzer=analyzer,
                knn="memory",
                articles=zone.loaded.space.articles,
            )
            if earlier:
                db.execute(
                    "stories.carry_over",
                    run_id=run_id,
                    earlier=earlier.run_id,
                    ids=id_list(zone.ids[zone.inside]),
                )
            if asked is not None:
                db.execute("stories.set_revision", run_id=run_id, revision=earlier.revision if earlier else 0)
            matching = write_zone(
                archive, run_id, zone, matching, adopted | (zone.story_ids != NO_STORY)
            ).matching
            db.execute("stories.store_model", run_id=run_id, model=json.dumps(dict(matching.model)))
            db.gather_statistics("stories.gather_statistics")
        limits = {"day": day, "sources": sources}
        summary = {**_summary(matching, adopted, zone.corpus), **matching.model}
        return finish_run(
            archive, run_id, watch, summary | {key: value for key, value in limits.items() if value}
        )


def run_matcher(
    archive: Archive,
    method: str,
    matcher: Matcher,
    loaded: Loaded,
    rows: Mask,
    seed: int,
    model: Mapping[str, float],
) -> Matching:
    """The plugin's answer, checked against its contract."""
    corpus, toolkit = loaded.corpus, toolkit_for(archive, loaded, "memory", seed)
    with registry.blamed("matcher", method):
        matching = matcher.match(corpus, np.flatnonzero(rows), toolkit, model)
        if fault := _fault(matching, rows, corpus):
            raise PluginError(f"the matcher {method!r} {fault}")
    return matching


def _fault(matching: Matching, rows: Mask, corpus: Corpus) -> str | None:
    chosen, every = matching.representative, np.arange(len(corpus))
    if len(chosen) != len(corpus) or not np.array_equal(chosen[chosen], chosen):
        return "must name a representative for every row of the corpus, and that must stand for itself"
    if not (rows & rows[chosen])[chosen != every].all():
        return "put a row in a story that it was not asked to match"
    links = all_pairs([matching.matches, matching.merges, matching.copies])
    if (chosen[links.left] != chosen[links.right]).any():
        return "paired articles of different stories"
    taken = np.concatenate(slots(matching.matches, corpus.outlet))
    if len(np.unique(taken)) < len(taken):
        return "returned matches that are not one-to-one between two outlets"
    return None


def _summary(matching: Matching, rows: Mask, corpus: Corpus) -> dict[str, Any]:
    sizes = np.bincount(matching.representative[rows])
    return {
        "matched_over": int(rows.sum()),
        "stories": int(np.count_nonzero(sizes)),
        "shared_stories": int(np.count_nonzero(sizes > 1)),
        "matches": int((rows[matching.matches.left] & rows[matching.matches.right]).sum()),
        "merges": int(rows[matching.merges.left].sum()),
        "copies": int((originals(matching.copies, corpus)[rows] != NO_ROW).sum()),
    }
