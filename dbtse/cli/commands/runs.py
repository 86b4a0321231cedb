"""`dbtse runs`."""

from typing import Annotated

import typer

from dbtse.cli.options import FormatOption
from dbtse.cli.output import Format, counted, print_rows, tell
from dbtse.cli.session import open_archive

runs = typer.Typer(help="List, inspect, choose, compare and delete stored runs.")
app = typer.Typer()
app.add_typer(runs, name="runs")

Name = Annotated[str, typer.Argument(help="A run's name, as `dbtse runs list` shows it.")]


@runs.callback(invoke_without_command=True)
def _list_by_default(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        list_()


@runs.command("list")
def list_(format: FormatOption = Format.table) -> None:
    """List the runs, oldest first."""
    from dbtse.pipeline.runs import list_runs

    with open_archive() as archive:
        found = list_runs(archive)
    if not found and format is Format.table:
        tell("No runs yet. Make one with `dbtse estimate --run` or `dbtse match --run`.")
        return
    rows = [
        (
            r.name,
            r.kind,
            r.method,
            r.current,
            r.articles,
            r.finished_at.replace(microsecond=0),
            round(sum(r.timings.values()), 1),
        )
        for r in found
    ]
    print_rows(["name", "kind", "method", "current", "articles", "finished_at", "seconds"], rows, format)


@runs.command()
def show(name: Name, format: FormatOption = Format.table) -> None:
    """Show a run's method, parameters, timings and summary."""
    from dbtse.pipeline.runs import find_run

    with open_archive() as archive:
        run = find_run(archive, name)
    if format is not Format.table:
        print_rows(run._fields, [run], format)
        return
    rows = []
    for field, value in run._asdict().items():
        rows += (
            [(f"{field}.{key}", part) for key, part in value.items()]
            if isinstance(value, dict)
            else [(field, value)]
        )
    print_rows(["field", "value"], rows)


@runs.command()
def use(name: Name) -> None:
    """Make the current_* views show a run."""
    from dbtse.pipeline.runs import use_run

    with open_archive() as archive:
        run = use_run(archive, name)
    tell(f"The current {run.kind} run is {run.name}.")


@runs.command()
def compare(first: Name, second: Name, format: FormatOption = Format.table) -> None:
    """Count where two runs agree and differ."""
    from dbtse.pipeline.runs import compare_runs

    with open_archive() as archive:
        print_rows(["measure", "count"], compare_runs(archive, first, second).items(), format)


@runs.command()
def delete(names: Annotated[list[str], typer.Argument(help="The runs' names.")]) -> None:
    """Delete runs and their results. Articles stay."""
    from dbtse.pipeline.runs import delete_runs

    with open_archive() as archive:
        delete_runs(archive, *names)
    tell(f"Deleted {counted(len(set(names)), 'run')}.")


@runs.command()
def prune(
    keep: Annotated[int, typer.Option(help="How many runs of each kind to keep.")] = 1,
    named: Annotated[bool, typer.Option("--named", help="Prune runs that you named, too.")] = False,
) -> None:
    """Delete old runs."""
    from dbtse.pipeline.runs import prune_runs

    with open_archive() as archive:
        pruned = prune_runs(archive, keep, named=named)
    tell(f"Deleted {', '.join(pruned)}." if pruned else "Nothing to prune.")
