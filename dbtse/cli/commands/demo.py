"""`dbtse demo`."""

import os
import shlex
import shutil
import sys
from pathlib import Path

import typer

from dbtse.cli.output import print_rows, show

app = typer.Typer()

_QUERIES = {
    "Dates estimated from the text": (
        "SELECT day, earliest, latest, confidence, title FROM timeline"
        " WHERE origin = 'estimated' ORDER BY confidence DESC LIMIT 8"
    ),
    "The same story across outlets": (
        "SELECT count(*) AS articles, min(a.title) FILTER (WHERE is_representative) AS title"
        " FROM current_stories JOIN articles a USING (article_id)"
        " GROUP BY story_id ORDER BY 1 DESC, 2 LIMIT 6"
    ),
}


def _own_name() -> str:
    """How to call this program again from here, which `make demo` does not put on the PATH."""
    called = Path(sys.argv[0])
    if called.stem != "dbtse":
        return f"{shlex.quote(sys.executable)} -m dbtse"
    found = shutil.which("dbtse")
    return "dbtse" if found and called.samefile(found) else shlex.quote(os.fspath(called))


@app.command()
def demo() -> None:
    """Date and match a small sample of fictional news. Your own articles are left alone."""
    from dbtse.cli.progress import TerminalProgress
    from dbtse.pipeline.demo import demo
    from dbtse.pipeline.status import sql, status

    dbtse = _own_name()
    with demo(TerminalProgress()) as archive:
        held = status(archive)
        undated = held.articles - held.dated
        show(f"The sample: {held.articles} articles from {held.outlets} outlets, {undated} of them undated.")
        show("It is model-written, fictional news in English and Japanese, and says nothing about accuracy.")
        for heading, query in _QUERIES.items():
            show(f'\n{heading}\n$ {dbtse} --demo sql "{query}"\n')
            print_rows(*sql(archive, query))
    show(f"\nLook further:    {dbtse} --demo explain hc-5\n                 {dbtse} --demo serve")
    show(f"Your own news:   {dbtse} ingest FILE && {dbtse} estimate --run && {dbtse} match --run")
    show(f"Stop the server: {dbtse} db stop")
