"""The part of a run's stories that one command rewrites: loading it, and writing it back."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from dbtse.db.binary import id_list
from dbtse.db.spaces import ArticleIds
from dbtse.db.stories import keys, new_story_ids, read_stories, rows_of, write_stories
from dbtse.methods.pairing import earliness
from dbtse.methods.revision import Correction, Mask, corrected, inherited_ids, originals
from dbtse.model.corpus import Corpus
from dbtse.model.stories import NO_STORY, Matching, StoryIds
from dbtse.pipeline.archive import Archive
from dbtse.pipeline.corpus import Loaded, load_corpus
from dbtse.pipeline.runs import Run


@dataclass(frozen=True)
class Zone:
    """Whole stories of a run, with articles that it lacks. The corpus may hold background besides."""

    loaded: Loaded
    inside: Mask
    before: Matching
    story_ids: StoryIds

    @property
    def corpus(self) -> Corpus:
        return self.loaded.corpus

    @property
    def ids(self) -> ArticleIds:
        return self.loaded.article_ids

    def among(self, ids: ArticleIds | None) -> Mask:
        """None stands for every article."""
        return self.inside if ids is None else np.isin(self.ids, ids)


class Written(NamedTuple):
    matching: Matching
    merged_stories: int


def load_zone(
    archive: Archive, run: Run | None, analyzer: str, ids: ArticleIds | None, sample: int = 0
) -> Zone:
    """These articles, or all, with the rest of their stories in the run, and a sample of the archive."""
    db, run_id = archive.db, run.run_id if run else None
    if ids is None:
        loaded = load_corpus(archive, analyzer)
        ids = loaded.article_ids
    else:
        ids = np.union1d(ids, keys(db, "stories.fellows", run_id=run_id, ids=id_list(ids)))
        loaded = load_corpus(archive, analyzer, np.union1d(ids, keys(db, "stories.sample", size=sample)))
    inside = np.isin(loaded.article_ids, ids)
    return Zone(loaded, inside, *read_stories(db, run_id, loaded.article_ids, np.flatnonzero(inside)))


def write_zone(archive: Archive, run_id: int, zone: Zone, matching: Matching, covered: Mask) -> Written:
    """Store the stories of the covered rows, which the run must lack, with the user's corrections applied."""
    db, corpus, rows = archive.db, zone.corpus, np.flatnonzero(covered)
    matching = corrected(matching, _corrections(archive, zone.ids, covered), corpus)
    story_ids, ended, heirs = inherited_ids(matching.representative, zone.story_ids)
    # New stories are numbered in order of time, which owes nothing to the order of the input.
    fresh = np.unique(matching.representative[covered & (story_ids == NO_STORY)])
    story_ids[fresh[np.argsort(-earliness(corpus)[fresh], kind="stable")]] = new_story_ids(db, len(fresh))
    story_ids = story_ids[matching.representative]
    write_stories(db, run_id, zone.ids, rows, matching, story_ids, originals(matching.copies, corpus))
    if len(ended):
        db.execute(
            "stories.record_merged_stories",
            run_id=run_id,
            ended=id_list(ended),
            heirs=id_list(story_ids[heirs]),
        )
    return Written(matching, len(ended))


def rewrite_zone(archive: Archive, run: Run, zone: Zone, matching: Matching, added: Mask) -> Written:
    """Replace the zone's stories within the run, which comes to cover the `added` rows too."""
    archive.db.execute("stories.clear", run_id=run.run_id, ids=id_list(zone.ids[zone.inside]))
    return write_zone(archive, run.run_id, zone, matching, added | (zone.story_ids != NO_STORY))


def _corrections(archive: Archive, ids: ArticleIds, covered: Mask) -> Iterator[Correction]:
    stored = archive.db.rows("stories.corrections")
    named = np.array([key for row in stored for key in row.articles + row.apart_from], np.int64)
    present = np.intersect1d(named, ids[covered])
    row_of = dict(zip(present.tolist(), rows_of(ids, present).tolist(), strict=True))
    for row in stored:
        rows, others = (
            np.array([row_of[k] for k in side if k in row_of], int) for side in (row.articles, row.apart_from)
        )
        if len(rows):
            yield Correction(rows, None if row.joins else others)
