"""Reading and writing a run's stories. Articles are rows of a corpus here, and keys in the tables."""

import numpy as np
from numpy.typing import ArrayLike

from dbtse.db import binary
from dbtse.db.binary import id_list, numbers
from dbtse.db.connection import Database
from dbtse.db.spaces import ArticleIds
from dbtse.model.corpus import NO_ROW, Rows
from dbtse.model.stories import NO_STORY, Matching, Pairs, StoryIds

_BOOLEANS = (b"\0\0\0\1\0", b"\0\0\0\1\1")


def keys(db: Database, name: str, /, **parameters: object) -> ArticleIds:
    """The one column of a statement that lists articles."""
    return np.array(db.columns(name, **parameters)[0], np.int64)


def rows_of(ids: ArticleIds, wanted: ArrayLike) -> Rows:
    """Where each wanted key is among `ids`, which hold them all."""
    order = np.argsort(ids)
    return order[np.searchsorted(ids[order], np.asarray(wanted, np.int64))]


def read_stories(db: Database, run_id: int | None, ids: ArticleIds, rows: Rows) -> tuple[Matching, StoryIds]:
    """What a run holds for some rows, which make whole stories there, and each row's story id."""
    wanted = {"run_id": run_id, "ids": id_list(ids[rows])}
    article, story, stands, original = db.columns("stories.members", **wanted)
    members, story_ids = rows_of(ids, article), np.full(len(ids), NO_STORY, np.int64)
    story_ids[members] = story
    heads, representative = members[np.array(stands, bool)], np.arange(len(ids))
    representative[members] = heads[rows_of(story_ids[heads], story)]

    def pairs(left: ArrayLike, right: ArrayLike, similarity: ArrayLike) -> Pairs:
        return Pairs(rows_of(ids, left), rows_of(ids, right), np.array(similarity, np.float32))

    matches, merges = (pairs(*db.columns(name, **wanted)) for name in ("stories.matches", "stories.merges"))
    copies = pairs(article, original, np.ones(len(article)))
    return Matching(representative, matches, merges, copies.where(copies.left != copies.right)), story_ids


def new_story_ids(db: Database, count: int) -> StoryIds:
    last = db.value("stories.reserve_ids", count=count) if count else 0
    return np.arange(last - count, last) + 1


def write_stories(
    db: Database,
    run_id: int,
    ids: ArticleIds,
    rows: Rows,
    matching: Matching,
    story_ids: StoryIds,
    original: Rows,
) -> None:
    run, rows = binary.constant(run_id), rows[np.argsort(ids[rows])]
    binary.copy(
        db,
        "stories.copy_members",
        run,
        numbers(ids[rows], "bigint"),
        numbers(story_ids[rows], "bigint"),
        numbers(ids[original[rows]], "bigint", original[rows] == NO_ROW),
        map(_BOOLEANS.__getitem__, (matching.representative[rows] == rows).tolist()),
    )
    for name, pairs in (("stories.copy_matches", matching.matches), ("stories.copy_merges", matching.merges)):
        left, right, similarity = pairs.where(np.argsort(ids[pairs.left], kind="stable"))
        ends = (numbers(ids[end], "bigint") for end in (left, right))
        binary.copy(db, name, run, *ends, binary.reals(similarity))
