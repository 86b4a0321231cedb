"""The part of `dbtse explain` that is about the article's story."""

from typing import TYPE_CHECKING

from dbtse.cli.output import counted, print_rows, show

if TYPE_CHECKING:
    from dbtse.pipeline.digest import Report
    from dbtse.pipeline.explain_story import StoryExplanation

_PARTNERS_SHOWN = 20


def print_story_explanation(explanation: "StoryExplanation") -> None:
    run, story, article, partners, corrected = explanation
    size = f"{counted(len(story.reports), 'article')} from {counted(len(story.elsewhere) + 1, 'outlet')}"
    size = size if partners else "no other article tells it"
    show(f"Story {story.story_id} in run {run.name} ({run.method}): {size}.")
    if corrected:
        show("You placed this article with `dbtse story`.")
    if not partners:
        return
    show(
        "This article represents it."
        if article.is_representative
        else f"{_name(story.lead)} represents it: {story.lead.headline}"
    )
    if story.first_source:
        show(f"{story.first_source} published first.")
    for original in (report for report in story.reports if report.article_id == article.copy_of):
        show(f"This article has the same text as {_name(original)}.")
    show()
    rows = [
        (_name(r), r.outlet, r.published_on, similarity, _link(relation, r), ", ".join(terms), r.headline)
        for r, relation, similarity, terms in partners[:_PARTNERS_SHOWN]
    ]
    print_rows(["id", "outlet", "day", "similarity", "link", "shared terms", "title"], rows)
    if len(partners) > _PARTNERS_SHOWN:
        show(f"And {len(partners) - _PARTNERS_SHOWN:,} more, in dbtse.current_stories.")


def _name(report: "Report") -> str:
    return report.external_id or f"#{report.article_id}"


def _link(relation: str | None, report: "Report") -> str:
    return ", ".join(filter(None, [relation, "copy" if report.copy_of else None]))
