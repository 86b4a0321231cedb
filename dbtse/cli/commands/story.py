"""`dbtse story`."""

from typing import Annotated

import typer

from dbtse.cli.options import FormatOption
from dbtse.cli.output import Format, print_rows, show, tell
from dbtse.cli.session import open_archive

story = typer.Typer(help="Correct stories. Corrections outlive reruns.", no_args_is_help=True)
app = typer.Typer()
app.add_typer(story, name="story")

Articles = Annotated[
    list[str], typer.Argument(metavar="ID...", help="Articles, named as for `dbtse explain`.")
]


@story.command()
def join(articles: Articles) -> None:
    """Make one story of these articles' stories."""
    from dbtse.pipeline.correct_stories import join_stories

    with open_archive() as archive:
        show(f"They are now in story {join_stories(archive, articles)}.")


@story.command()
def split(articles: Articles) -> None:
    """Take these articles out of their story, into one of their own."""
    from dbtse.pipeline.correct_stories import split_story

    with open_archive() as archive:
        show(f"Split off as story {split_story(archive, articles)}.")


@story.command()
def corrections(format: FormatOption = Format.table) -> None:
    """List the joins and splits, in the order in which runs apply them."""
    from dbtse.pipeline.correct_stories import list_corrections

    def named(keys: list[int]) -> str:
        return " ".join(f"#{key}" for key in keys)

    with open_archive() as archive:
        rows = [
            (
                c.correction_id,
                "join" if c.joins else "split",
                named(c.articles),
                named(c.apart_from),
                c.corrected_at,
            )
            for c in list_corrections(archive)
        ]
    print_rows(["correction", "action", "articles", "apart_from", "corrected_at"], rows, format)


@story.command()
def forget(
    correction: Annotated[int, typer.Argument(help="Its number in `dbtse story corrections`.")],
) -> None:
    """Drop a correction, so that later runs decide for themselves."""
    from dbtse.pipeline.correct_stories import forget_correction

    with open_archive() as archive:
        forget_correction(archive, correction)
    tell("Forgotten. The stories stay as they are until the next `dbtse match --run`.")
