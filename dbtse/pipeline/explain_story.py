"""Why an article is in its story: its partners there, and the terms that it shares with each."""

from typing import NamedTuple

from dbtse.pipeline.archive import Archive
from dbtse.pipeline.digest import Report, Story, stories_of
from dbtse.pipeline.lookup import find_article
from dbtse.pipeline.runs import Run, current_run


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
    run, story_id = current_run(archive, "stories"), db.value("stories.story_of", article_id=article_id)
    if not run or not story_id or not (stories := stories_of(archive, [story_id])):
        return None
    reports = {report.article_id: report for report in stories[0].reports}
    if not (own := reports.pop(article_id, None)):
        return None
    about = {"article_id": article_id, "others": list(reports)}
    links = {row.article_id: row for row in db.rows("stories.partners", run_id=run.run_id, **about)}
    shared = {row.article_id: row for row in db.rows("stories.shared_terms", analyzer=run.analyzer, **about)}
    partners = []
    for key, report in reports.items():
        link, common = links.get(key), shared.get(key)
        similarity = link.similarity if link else common.similarity if common else 0.0
        partners.append(Partner(report, link and link.relation, similarity, common.terms if common else []))
    partners.sort(key=lambda partner: -partner.similarity)
    return StoryExplanation(
        run, stories[0], own, partners, db.value("stories.is_corrected", article_id=article_id)
    )
