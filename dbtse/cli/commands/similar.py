"""`dbtse similar` and `dbtse search`."""

from typing import TYPE_CHECKING, Annotated

import typer

from dbtse.cli.options import ArticleId, FormatOption
from dbtse.cli.output import Format, print_rows, tell
from dbtse.cli.session import open_archive

if TYPE_CHECKING:
    from dbtse.pipeline.similar import Hit

app = typer.Typer()

K = Annotated[int, typer.Option("--k", "-k", help="How many articles to list.")]
Exact = Annotated[bool, typer.Option("--exact", help="Scan every vector, even in a large archive.")]


def _print(hits: "list[Hit]", format: Format) -> None:
    from dbtse.pipeline.similar import Hit

    if format is not Format.table:
        print_rows(Hit._fields, hits, format)
    elif hits:
        rows = [
            (h.similarity, h.external_id or f"#{h.article_id}", h.source, h.published_on, h.title)
            for h in hits
        ]
        print_rows(["similarity", "id", "outlet", "published_on", "title"], rows)
    else:
        tell("No article shares a term with it.")


@app.command()
def similar(
    article: ArticleId,
    k: K = 10,
    dated: Annotated[bool, typer.Option("--dated", help="Only articles with a given date.")] = False,
    other_outlets: Annotated[
        bool, typer.Option("--other-outlets", help="Only other outlets' articles.")
    ] = False,
    exact: Exact = False,
    format: FormatOption = Format.table,
) -> None:
    """List the articles most like one."""
    from dbtse.pipeline.similar import similar

    with open_archive() as archive:
        _print(
            similar(archive, article, k, exact=exact, dated_only=dated, other_outlets=other_outlets), format
        )


@app.command()
def search(
    text: Annotated[list[str], typer.Argument(help="Words, or a whole passage.")],
    k: K = 10,
    language: Annotated[str | None, typer.Option(help="The text's language, such as en or ja.")] = None,
    exact: Exact = False,
    format: FormatOption = Format.table,
) -> None:
    """List the articles most like a text."""
    from dbtse.pipeline.search import search

    with open_archive() as archive:
        _print(search(archive, " ".join(text), k, language=language, exact=exact), format)
