"""The sample archive: model-written, fictional news, dated and matched in a database of its own."""

from pathlib import Path

from dbtse.contracts.toolkit import Progress
from dbtse.pipeline.archive import Archive, connect
from dbtse.pipeline.estimate import estimate
from dbtse.pipeline.ingest import ingest
from dbtse.pipeline.match import match

SAMPLE = Path(__file__).resolve().parent.parent / "sample" / "news.jsonl"


def demo(progress: Progress | None = None) -> Archive:
    """The open sample archive, with fresh runs. It has its own database on the private server."""
    archive = connect(progress=progress, demo=True)
    try:
        ingest(archive, SAMPLE, replace=True)
        estimate(archive)
        match(archive)
    except BaseException:
        archive.close()
        raise
    return archive
