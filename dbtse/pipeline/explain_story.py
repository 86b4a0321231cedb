"""Why an article is in its story: its partners there, and the terms that it shares with each."""

from typing import NamedTuple

import numpy as np

from dbtse.db.stories import rows_of
from dbtse.pipeline.archive import Archive
from dbtse.pipeline.corpus import load_corpus
from dbtse.pipeline.digest import Report, Story, stories_of
from dbtse.pipeline.lookup import find_article
from dbtse.pipeline.runs import Run, current_run

SHARED_TERMS = 8


class Partner(NamedTuple):
    report: Report
    relation: str | None
    """"match" or "merge" where the run links the two directly."""
    similarity: float
    """As the run stored it for such a link, else the ltc cosine."""
    shared_terms: list[str]


class StoryExplanation(NamedTuple):
    run: Run
    story: Story
    article: Report
    partners: list[Partner]
    """The story's other articles, most similar first."""
    corrected: bool
    """Whether a join or a split of yours names the article."""


def explain_story(archive: Archive, article: str | int) -> StoryExplanation | None:
    """None if no current run covers the article."""
    db, article_id = archive.db, find_article(archive, article)
    with archive.writing():
        run, story_id = current_run(archive, "stories"), db.value("stories.story_of", article_id=article_id)
        if not run or not story_id:
            return None
        (story,) = stories_of(archive, [story_id])
        keys = [report.article_id for report in story.reports]
        loaded = load_corpus(archive, run.analyzer, keys)
        links = db.rows("stories.partners", run_id=run.run_id, story_id=story_id, article_id=article_id)
        corrected = any(article_id in row.articles for row in db.rows("stories.corrections"))
    vectors = loaded.corpus.vectors[rows_of(loaded.article_ids, keys)]
    shares = vectors.multiply(vectors[[keys.index(article_id)]]).tocsr()
    linked, partners = {link.article_id: link for link in links}, []
    for row, report in enumerate(story.reports):
        if report.article_id != article_id:
            own, link = slice(*shares.indptr[row : row + 2]), linked.get(report.article_id)
            heaviest = shares.indices[own][np.argsort(-shares.data[own], kind="stable")[:SHARED_TERMS]]
            similarity = link.similarity if link else min(float(shares.data[own].sum()), 1)
            partners.append(
                Partner(
                    report, link and link.relation, similarity, [loaded.corpus.terms[t] for t in heaviest]
                )
            )
    partners.sort(key=lambda partner: -partner.similarity)
    return StoryExplanation(run, story, story.reports[keys.index(article_id)], partners, corrected)
