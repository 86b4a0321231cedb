"""The Python API: what the command line does, as functions of an open archive. See docs/python.md."""

from dbtse.errors import DbtseError
from dbtse.pipeline.archive import Archive, connect
from dbtse.pipeline.attach import attach, detach, sync_tables
from dbtse.pipeline.correct_stories import forget_correction, join_stories, list_corrections, split_story
from dbtse.pipeline.corrections import correct_date, delete_articles, readmit_articles, undo_date_correction
from dbtse.pipeline.demo import demo
from dbtse.pipeline.digest import digest, mark_shown
from dbtse.pipeline.estimate import estimate, plan_estimate
from dbtse.pipeline.evaluate_dates import evaluate_dates
from dbtse.pipeline.evaluate_stories import evaluate_stories
from dbtse.pipeline.explain_date import explain_date
from dbtse.pipeline.explain_story import explain_story
from dbtse.pipeline.export import export, rows_of
from dbtse.pipeline.feeds import add_feed, list_feeds, pull_feeds, remove_feed
from dbtse.pipeline.ingest import ingest, ingest_records, preview
from dbtse.pipeline.match import match, plan_match
from dbtse.pipeline.private_server import backup, restore, stop_server
from dbtse.pipeline.runs import (
    compare_runs,
    current_run,
    delete_runs,
    find_run,
    list_runs,
    prune_runs,
    use_run,
)
from dbtse.pipeline.search import search
from dbtse.pipeline.similar import similar
from dbtse.pipeline.status import sql, status
from dbtse.pipeline.uninstall import uninstall
from dbtse.pipeline.update import update
from dbtse.plugins.registry import catalogue as plugins
from dbtse.readers.articles import ReadOptions

__all__ = [
    "Archive",
    "DbtseError",
    "ReadOptions",
    "add_feed",
    "attach",
    "backup",
    "compare_runs",
    "connect",
    "correct_date",
    "current_run",
    "delete_articles",
    "delete_runs",
    "demo",
    "detach",
    "digest",
    "estimate",
    "evaluate_dates",
    "evaluate_stories",
    "explain_date",
    "explain_story",
    "export",
    "find_run",
    "forget_correction",
    "ingest",
    "ingest_records",
    "join_stories",
    "list_corrections",
    "list_feeds",
    "list_runs",
    "mark_shown",
    "match",
    "plan_estimate",
    "plan_match",
    "plugins",
    "preview",
    "prune_runs",
    "pull_feeds",
    "readmit_articles",
    "remove_feed",
    "restore",
    "rows_of",
    "search",
    "similar",
    "split_story",
    "sql",
    "status",
    "stop_server",
    "sync_tables",
    "undo_date_correction",
    "uninstall",
    "update",
    "use_run",
]
