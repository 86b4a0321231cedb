"""Whatever stops a command, the archive is as it was, and the same command then works with no repair."""

import shutil
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import faults
import numpy as np
import pytest
from planted import news, store, write

from dbtse.contracts.toolkit import Silent
from dbtse.errors import DatabaseError
from dbtse.pipeline.archive import connect, open_database
from dbtse.pipeline.estimate import estimate
from dbtse.pipeline.match import match
from dbtse.pipeline.private_server import stop_server
from dbtse.pipeline.status import sql, status

START = "from dbtse.pipeline.archive import *; open_database(None, Silent())"
POINTS = {faults.kill_client: 8, faults.ctrl_c: 3, faults.drop_connection: 3, faults.kill_server: 4}


def stored():
    """Opens the private server as any command does, which restarts it after a crash."""
    db = open_database(None, Silent())
    try:
        with db.transaction():
            db.execute("session.lock")
            return faults.contents(db.connection)
    finally:
        db.close()


@pytest.mark.parametrize("job", ["ingest", "estimate", "match", "update", "upgrade"])
def test_a_fault_at_any_point_leaves_the_archive_as_it_was(home, tmp_path, job):
    def prepare(first):
        with connect() as archive:
            if job == "update":
                store(archive, news(1, first=first))
            if job == "upgrade":
                sql(archive, "UPDATE installation SET api_digest = 0")
        return {
            "ingest": ["ingest", write(tmp_path / "more.jsonl", news(3, first=first))],
            "upgrade": ["db", "upgrade"],
            "update": ["update"],
        }.get(job, [job, "--run"])

    with connect() as archive:
        store(archive, news(10))
        estimate(archive)
        match(archive)
    log = tmp_path / "log"
    status, statements = faults.run_with(None, 0, prepare(10), log)
    assert status == 0, log.read_text()
    words = prepare(20)
    before = stored()
    for fault, points in POINTS.items():
        for point in np.linspace(4, statements - 1, points).astype(int):
            status, reached = faults.run_with(fault, point, words, log)
            assert status and reached >= point, (fault, point)
            assert "Traceback" not in log.read_text(), log.read_text()
            assert stored() == before, (fault, point)
    assert faults.run_with(None, 0, words, log)[0] == 0, log.read_text()
    assert stored() != before


def test_a_first_start_killed_while_it_creates_the_server_or_the_schema(home, tmp_path):
    for seconds in (0.3, 0.5, 0.7, 0.9):
        first = subprocess.Popen([sys.executable, "-c", START], stderr=subprocess.DEVNULL)
        time.sleep(seconds)
        first.kill()
        first.wait()
    assert stored() == {}
    point = 3
    while faults.run_with(faults.kill_client, point, ["db", "start"], tmp_path / "log")[0] == -9:
        assert stored() == {}
        point += 1
    assert point > 8
    with connect() as archive:
        assert store(archive, news(1)).added == 6


def test_a_full_disk(home):
    home.path.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=120m,mode=755", "none", home.path]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("a small file system cannot be mounted here")
    try:
        with connect() as archive:
            store(archive, news(2))
            filler = home.path / "filler"
            filler.write_bytes(bytes(shutil.disk_usage(home.path).free - 200_000))
            with pytest.raises(DatabaseError, match="disk is full"):
                store(archive, news(300, first=2))
        filler.unlink()
        with connect() as archive:
            assert status(archive).articles == 12
            assert store(archive, news(300, first=2)).added == 1800
    finally:
        stop_server()
        subprocess.run(["umount", "--lazy", home.path], check=True)


def test_writers_wait_with_a_message_and_readers_see_whole_runs(archive, url, query, command, tmp_path):
    store(archive, news(10))
    estimate(archive, method="nearest")
    more = news(15, first=10, undated=0)
    overlapping = [write(tmp_path / "a.jsonl", more[:60]), write(tmp_path / "b.jsonl", more[30:])]
    jobs = [
        *(("ingest", file) for file in overlapping),
        ("estimate", "--run"),
        ("estimate", "--run", "--method", "uejima"),
    ]
    seen, finished = set(), threading.Event()

    def read():
        while not finished.wait(0.005):
            seen.update(query("SELECT count(*) FROM dbtse.current_estimates"))

    with ThreadPoolExecutor(5) as pool:
        try:
            with archive.writing():
                running = [pool.submit(command, *job, "--database", url) for job in jobs]
                while query("SELECT count(*) FROM pg_locks WHERE NOT granted") != [(4,)]:
                    assert not any(job.done() for job in running)
                    time.sleep(0.05)
                pool.submit(read)
            assert all("Waiting for it to finish" in job.result().stderr for job in running)
        finally:
            finished.set()
    assert seen == {(20,)}
    assert (
        query("SELECT count(*) FROM dbtse.articles")
        == [(150,)]
        == query("SELECT count(*) FROM dbtse.vectors")
    )
    assert query("SELECT count(*) FROM dbtse.runs") == [(3,)]
