"""`dbtse explain`."""

import typer

from dbtse.cli.options import ArticleId
from dbtse.cli.output import show
from dbtse.cli.session import open_archive

app = typer.Typer()


@app.command()
def explain(article: ArticleId) -> None:
    """Why an article has its date and its story."""
    from dbtse.cli.date_explanation import print_date_explanation
    from dbtse.cli.story_explanation import print_story_explanation
    from dbtse.pipeline.explain_date import explain_date
    from dbtse.pipeline.explain_story import explain_story

    with open_archive() as archive:
        dating = explain_date(archive, article)
        story = explain_story(archive, dating.article_id)
    print_date_explanation(dating)
    if story:
        show()
        print_story_explanation(story)
