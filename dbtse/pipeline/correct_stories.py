"""Joining and splitting stories. A correction changes the current run at once, and every later run."""

from datetime import datetime
from typing import NamedTuple

import numpy as np

from dbtse.db.binary import id_list
from dbtse.db.spaces import ArticleIds
from dbtse.db.stories import keys
from dbtse.errors import InputError
from dbtse.pipeline.archive import Archive
from dbtse.pipeline.lookup import Names, find_articles
from dbtse.pipeline.runs import Run, current_run
from dbtse.pipeline.story_zone import load_zone, rewrite_zone


class StoredCorrection(NamedTuple):
    correction_id: int
    joins: bool
    corrected_at: datetime
    articles: list[int]
    apart_from: list[int]


def join_stories(archive: Archive, articles: Names) -> int:
    """Make one story of these articles' stories, and return its id."""
    with archive.writing():
        run, ids = _named(archive, articles)
        if len(ids) < 2:
            raise InputError("name at least two different articles, one from each story to join")
        return _correct(archive, run, ids, ["join"] * len(ids))


def split_story(archive: Archive, articles: Names) -> int:
    """Take these articles out of their story into one of their own, and return its id."""
    with archive.writing():
        run, ids = _named(archive, articles)
        stories = {archive.db.value("stories.story_of", article_id=key) for key in ids.tolist()}
        if len(stories) != 1:
            raise InputError("name articles of one story: they leave it together")
        staying = np.setdiff1d(keys(archive.db, "stories.fellows", run_id=run.run_id, ids=id_list(ids)), ids)
        if not len(staying):
            raise InputError("that story has no other article, so there is nothing to split it from")
        return _correct(archive, run, np.append(ids, staying), ["leave"] * len(ids) + ["stay"] * len(staying))


def list_corrections(archive: Archive) -> list[StoredCorrection]:
    return [StoredCorrection(*row) for row in archive.db.rows("stories.corrections")]


def forget_correction(archive: Archive, correction_id: int) -> None:
    """Later runs will not apply it. The current run stays as it is."""
    with archive.writing():
        if not archive.db.execute("stories.forget_correction", correction_id=correction_id):
            raise InputError(f"there is no correction {correction_id}. `dbtse story corrections` lists them")


def _named(archive: Archive, articles: Names) -> tuple[Run, ArticleIds]:
    if not (run := current_run(archive, "stories")):
        raise InputError("there are no stories yet. Make them with `dbtse match --run`")
    return run, np.unique(np.array(find_articles(archive, articles), np.int64))


def _correct(archive: Archive, run: Run, ids: ArticleIds, actions: list[str]) -> int:
    archive.db.execute("stories.add_correction", ids=id_list(ids), actions=actions)
    zone = load_zone(archive, run, run.analyzer, ids)
    rewrite_zone(archive, run, zone, zone.before, zone.inside)
    return archive.db.value("stories.story_of", article_id=int(ids[0]))
