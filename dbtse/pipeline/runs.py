"""Runs: recording, listing, choosing and deleting them."""

import json
import re
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from typing import Any, Literal, NamedTuple

from dbtse.errors import InputError
from dbtse.pipeline.archive import Archive

RunKind = Literal["dates", "stories"]

KEPT_UNNAMED = 5
"""A new run prunes the unnamed runs of its kind beyond this many."""
_AUTOMATIC_NAME = re.compile(r"(dates|stories)-\d+")
_LONGEST_NAME = 200


class Run(NamedTuple):
    run_id: int
    name: str
    kind: str
    method: str
    current: bool
    state: str
    parameters: dict[str, Any]
    seed: int
    analyzer: str
    knn: str
    articles: int
    revision: int
    plugin_versions: dict[str, str]
    timings: dict[str, float]
    summary: dict[str, Any]
    started_at: datetime
    finished_at: datetime
    updated_at: datetime | None


class Stopwatch:
    def __init__(self) -> None:
        self.timings: dict[str, float] = {}

    @contextmanager
    def __call__(self, stage: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.timings[stage] = round(time.perf_counter() - start, 3)


def list_runs(archive: Archive) -> list[Run]:
    return [Run(*(getattr(row, name) for name in Run._fields)) for row in archive.db.rows("runs.list")]


def current_run(archive: Archive, kind: RunKind) -> Run | None:
    return next((run for run in list_runs(archive) if run.current and run.kind == kind), None)


def find_run(archive: Archive, name: str) -> Run:
    for run in list_runs(archive):
        if run.name == name:
            return run
    raise InputError(f"there is no run named {name!r}. `dbtse runs list` shows them")


def use_run(archive: Archive, name: str) -> Run:
    """Make the current_* views show this run, until another of its kind is made or chosen."""
    with archive.writing():
        archive.db.execute("runs.choose", run_id=find_run(archive, name).run_id)
        return find_run(archive, name)


def compare_runs(archive: Archive, first: str, second: str) -> dict[str, int]:
    """How far two runs of one kind agree, in articles, and for stories also in pairs of articles."""
    one, other = find_run(archive, first), find_run(archive, second)
    if one.kind != other.kind:
        raise InputError(
            f"{first} is a run of {one.kind} and {second} of {other.kind}, so they do not compare"
        )
    return archive.db.row(f"runs.compare_{one.kind}", first=one.run_id, second=other.run_id)._asdict()


def delete_runs(archive: Archive, *names: str) -> None:
    with archive.writing():
        archive.db.execute("runs.delete", run_ids=[find_run(archive, name).run_id for name in names])


def prune_runs(archive: Archive, keep: int = KEPT_UNNAMED, *, named: bool = False) -> list[str]:
    """Delete all but the `keep` latest of each kind, and say which. Named runs stay unless `named`."""
    if keep < 1:
        raise InputError("at least one run of each kind is kept. `dbtse runs delete` removes any run")
    with archive.writing():
        old = archive.db.rows("runs.old", keep=keep, named=named)
        if old:
            archive.db.execute("runs.delete", run_ids=[run.run_id for run in old])
    return [run.name for run in old]


def check_run_name(archive: Archive, name: str | None) -> None:
    """Call this before the work, so that a bad name costs none."""
    if name is None:
        return
    if not name.strip() or len(name) > _LONGEST_NAME or not name.isprintable():
        raise InputError(f"a run's name is 1 to {_LONGEST_NAME} printable characters")
    if _AUTOMATIC_NAME.fullmatch(name):
        raise InputError(f"names like {name!r} are given to unnamed runs. Choose another")
    if any(run.name == name for run in list_runs(archive)):
        raise InputError(
            f"a run named {name!r} exists. Choose another name, or remove it with `dbtse runs delete`"
        )


def start_run(
    archive: Archive,
    kind: RunKind,
    name: str | None,
    *,
    method: str,
    parameters: Mapping[str, Any],
    seed: int,
    analyzer: str,
    knn: str,
    articles: int,
) -> int:
    """Add the run, as the current one, inside the transaction that will also store its results."""
    from dbtse.plugins.registry import provider

    plugin = provider("estimator" if kind == "dates" else "matcher", method)
    return archive.db.value(
        "runs.insert",
        kind=kind,
        name=name,
        method=method,
        parameters=json.dumps(parameters, default=str),
        seed=seed,
        analyzer=analyzer,
        knn=knn,
        articles=articles,
        revision=archive.db.value("articles.revision"),
        plugin_versions=json.dumps(dict([provider("analyzer", analyzer), plugin])),
    )


def finish_run(archive: Archive, run_id: int, watch: Stopwatch, summary: Mapping[str, Any]) -> Run:
    timings = json.dumps(watch.timings)
    archive.db.execute(
        "runs.finish", run_id=run_id, timings=timings, summary=json.dumps(summary, default=str)
    )
    if pruned := prune_runs(archive):
        archive.progress.note(f"Pruned {', '.join(pruned)}. Name a run to keep it.")
    return next(run for run in list_runs(archive) if run.run_id == run_id)


def mark_updated(archive: Archive, run: Run) -> None:
    """Record that the run now covers every article as it stands."""
    archive.db.execute("runs.mark_updated", run_id=run.run_id, revision=archive.db.value("articles.revision"))
