"""Scoring matchers against known stories. The current run is left alone."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from dbtse.contracts.analyzer import DEFAULT_ANALYZER
from dbtse.contracts.matcher import check_days
from dbtse.contracts.toolkit import Toolkit
from dbtse.db.stories import rows_of
from dbtse.errors import InputError
from dbtse.methods.agreement import (
    Labels,
    Score,
    ThresholdSearch,
    gold_matching,
    histogram,
    match_score,
    story_score,
    threshold_search,
)
from dbtse.methods.pairing import components
from dbtse.methods.revision import Mask
from dbtse.model.corpus import NO_DAY, Corpus
from dbtse.model.stories import Matching, Pairs
from dbtse.pipeline.archive import Archive
from dbtse.pipeline.corpus import toolkit_for
from dbtse.pipeline.gold import Gold, read_gold
from dbtse.pipeline.match import DEFAULT_METHOD, run_matcher
from dbtse.pipeline.runs import current_run
from dbtse.pipeline.story_zone import load_zone
from dbtse.plugins import registry
from dbtse.plugins.hungarian import Hungarian


class PaperTest(NamedTuple):
    """Section 4 of the paper for one weighting. See BINS and THRESHOLDS in methods/agreement.py."""

    weighting: str
    right: list[int]
    wrong: list[int]
    """With `right`, the histogram of the assigned pairs before any threshold."""
    search: ThresholdSearch | None


class Evaluation(NamedTuple):
    articles: int
    """Those that the gold lists, and all others of their days, which count as matching nothing."""
    scores: dict[str, Score]
    paper: list[PaperTest]


def evaluate_stories(
    archive: Archive,
    gold: Gold,
    methods: Iterable[str] = (),
    *,
    options: Mapping[str, Any] | None = None,
    days: int = 1,
    one_to_one: bool = False,
    analyzer: str = DEFAULT_ANALYZER,
    seed: int = 0,
) -> Evaluation:
    """Score the current run, these methods (with `options`) or the default, and the paper's as a baseline.

    The measure is over all pairs within stories or, with `one_to_one`, over the matches of dated articles.
    """
    check_days(days)
    chosen = {name: {"days": days, **(options or {})} for name in list(methods) or [DEFAULT_METHOD]}
    chosen.setdefault("hungarian", {"days": days})
    matchers = {name: registry.create("matcher", name, given) for name, given in chosen.items()}
    with archive.writing():
        groups, run = read_gold(archive, gold), current_run(archive, "stories")
        zone = load_zone(archive, run, analyzer, None)
        corpus, day, outlet = zone.corpus, zone.corpus.day, zone.corpus.outlet
        listed = rows_of(zone.ids, np.concatenate(groups))
        label = components(len(corpus), listed, rows_of(zone.ids, [g[0] for g in groups for _ in g]))
        judged = np.isin(day, day[listed]) & (day != NO_DAY)
        judged[listed] = True
        wanted = gold_matching(label, np.flatnonzero(judged), outlet, day, days)

        def score(matching: Matching) -> Score:
            if one_to_one:
                return match_score(
                    _among(matching.matches, judged & (day != NO_DAY)), label, wanted, day, days
                )
            return story_score(
                matching.representative[judged], label[judged], outlet[judged], day[judged], days
            )

        scores = {f"run {run.name}": score(zone.before)} if run else {}
        for name, matcher in matchers.items():
            # The paper's method chooses nothing from the data, so it needs no article beyond those judged.
            rows = judged if isinstance(matcher, Hungarian) else zone.inside
            scores[name] = score(run_matcher(archive, name, matcher, zone.loaded, rows, seed, {}))
        if not len(wanted.left) and not any(found.recall for found in scores.values()):
            raise InputError(f"no gold pair is of two outlets and within --days {days}")
        toolkit = toolkit_for(archive, zone.loaded, "memory", seed)
    methods_of_paper = (Hungarian(days, weighting=weighting) for weighting in ("tf", "tfidf"))
    paper = [_paper_test(method, corpus, judged, label, wanted, toolkit) for method in methods_of_paper]
    return Evaluation(int(judged.sum()), scores, paper)


def _among(pairs: Pairs, rows: Mask) -> Pairs:
    return pairs.where(rows[pairs.left] & rows[pairs.right])


def _paper_test(
    method: Hungarian, corpus: Corpus, judged: Mask, gold: Labels, wanted: Pairs, toolkit: Toolkit
) -> PaperTest:
    assigned = method.assigned(corpus, method.vectors(corpus), np.flatnonzero(judged), toolkit)
    same = gold[assigned.left] == gold[assigned.right]
    counts = (histogram(assigned.similarity[kind]) for kind in (same, ~same))
    return PaperTest(
        method.weighting, next(counts), next(counts), threshold_search(assigned, gold, wanted, corpus.day)
    )
