"""`dbtse redate`, `dbtse delete` and `dbtse readmit`."""

from datetime import date
from typing import Annotated

import typer

from dbtse.cli.options import ArticleId
from dbtse.cli.output import counted, tell
from dbtse.cli.session import open_archive
from dbtse.errors import InputError

app = typer.Typer()


@app.command()
def redate(
    article: ArticleId,
    day: Annotated[str, typer.Argument(help="YYYY-MM-DD; `none` to have it estimated; `given` to undo.")],
) -> None:
    """Correct an article's date."""
    from dbtse.pipeline.corrections import correct_date, undo_date_correction

    try:
        parsed = None if day in ("none", "given") else date.fromisoformat(day)
    except ValueError:
        raise InputError(f"{day!r} is not a day. Write YYYY-MM-DD, none or given") from None
    with open_archive() as archive:
        if day == "given":
            undo_date_correction(archive, article)
        else:
            correct_date(archive, article, parsed)
    tell("Done. `dbtse update` brings the current runs in line with it.")


@app.command()
def delete(
    articles: Annotated[
        list[str] | None, typer.Argument(metavar="[ID]...", help="The articles' ids.")
    ] = None,
    source: Annotated[str | None, typer.Option(help="Delete all of this outlet's articles.")] = None,
) -> None:
    """Delete articles, with their results in every run. Later loads leave them out."""
    from dbtse.pipeline.corrections import delete_articles

    if not articles and source is None:
        raise InputError("name the articles to delete, or an outlet with --source")
    with open_archive() as archive:
        tell(f"Deleted {counted(delete_articles(archive, articles or (), source=source), 'article')}.")


@app.command()
def readmit(source: Annotated[str | None, typer.Option(help="Only this outlet's articles.")] = None) -> None:
    """Let deleted articles be loaded again."""
    from dbtse.pipeline.corrections import readmit_articles

    with open_archive() as archive:
        tell(f"{counted(readmit_articles(archive, source), 'deleted article')} may be loaded again.")
