"""Matching only the new and changed articles into the current run."""

from typing import NamedTuple

import numpy as np

from dbtse.contracts.matcher import SAMPLE, Matcher
from dbtse.db.binary import id_list
from dbtse.db.spaces import ArticleIds
from dbtse.db.stories import keys
from dbtse.methods.revision import overlay, sharing_a_story
from dbtse.pipeline.archive import Archive
from dbtse.pipeline.corpus import SQL_QUERIES
from dbtse.pipeline.match import run_matcher
from dbtse.pipeline.runs import Run, current_run, mark_updated
from dbtse.pipeline.spaces import current_space
from dbtse.pipeline.story_zone import load_zone, rewrite_zone
from dbtse.plugins import registry

_NEIGHBORS = 16


class StoryUpdate(NamedTuple):
    run: Run
    articles: int = 0
    """How many were new or changed."""
    joined: int = 0
    """How many of those share a story with another article."""
    merged_stories: int = 0


def update_stories(archive: Archive) -> StoryUpdate | None:
    """In one transaction, with the run's own method and cut. None if there is no run to add to.

    The days around the articles are matched again, and the stories that they touch are replaced.
    """
    with archive.writing():
        if not (run := current_run(archive, "stories")):
            return None
        revised = keys(archive.db, "stories.revised", revision=run.revision)
        if not len(revised):
            return StoryUpdate(run)
        matcher: Matcher = registry.create("matcher", run.method, run.parameters)
        zone = load_zone(archive, run, run.analyzer, _within_reach(archive, revised, matcher.days), SAMPLE)
        model = archive.db.value("stories.model", run_id=run.run_id)
        matching = run_matcher(archive, run.method, matcher, zone.loaded, zone.inside, run.seed, model)
        touched = sharing_a_story(zone.among(revised), zone.before, matching)
        written = rewrite_zone(
            archive, run, zone, overlay(zone.before, ~touched, matching, touched, zone.corpus), touched
        )
        mark_updated(archive, run)
    story = written.matching.representative
    joined = np.bincount(story)[story[zone.among(revised)]] > 1
    return StoryUpdate(run, len(revised), int(joined.sum()), written.merged_stories)


def _within_reach(archive: Archive, revised: ArticleIds, days: int) -> ArticleIds | None:
    """The articles that may share a story with these. None stands for all, when that is quicker."""
    db, ids = archive.db, id_list(revised)
    near = [revised, keys(db, "stories.near_in_time", ids=ids, days=2 * days, sources=None)]
    if db.value("stories.any_undated"):
        if len(revised) > SQL_QUERIES:
            return None
        current_space(archive)
        near.append(keys(db, "stories.near_in_content", ids=ids, k=_NEIGHBORS))
    return np.unique(np.concatenate(near))
