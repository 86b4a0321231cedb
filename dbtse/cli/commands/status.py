"""`dbtse status`."""

import typer

from dbtse.cli.options import FULL_RUN, FormatOption
from dbtse.cli.output import Format, counted, print_rows, show
from dbtse.cli.session import open_archive

app = typer.Typer()


@app.command()
def status(format: FormatOption = Format.table) -> None:
    """Show what the archive holds, and its current runs."""
    from dbtse.pipeline.status import status

    with open_archive() as archive:
        held, place = status(archive), archive.db.place
    runs = {run.kind: run for run in held.runs}
    if format is not Format.table:
        names = [runs[kind].name if kind in runs else None for kind in FULL_RUN]
        print_rows([*held._fields[:-1], "dates_run", "stories_run"], [[*held[:-1], *names]], format)
        return
    show(f"database   {place} ({held.bytes / 1e6:,.0f} MB)")
    if not held.articles:
        show("articles   none. Load some with `dbtse ingest FILE`, or try `dbtse demo`")
        return
    span = f" ({held.first_day} to {held.last_day})" if held.dated else ""
    show(f"articles   {held.articles:,} from {counted(held.outlets, 'outlet')}")
    show(f"dated      {held.dated:,}{span}")
    show(f"undated    {held.articles - held.dated:,}")
    show(f"languages  {', '.join(held.languages[:8])}{', ...' if held.languages[8:] else ''}")
    for kind, command in FULL_RUN.items():
        if run := runs.get(kind):
            when = run.updated_at or run.finished_at
            show(f"{kind:<9}  run {run.name} by {run.method}, {when:%Y-%m-%d %H:%M %Z}")
        else:
            show(f"{kind:<9}  no run yet: `{command}`")
