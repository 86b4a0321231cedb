"""Store the sample archive as this release writes it, for later releases' upgrade tests.

Run it once for each release: python tests/releases/make_dump.py
"""

import lzma
import os
import subprocess
import tempfile
from datetime import date
from pathlib import Path

from dbtse import __version__, api
from dbtse.contracts.toolkit import Silent
from dbtse.db.binaries import postgres_bin

with tempfile.TemporaryDirectory() as folder:
    Path(folder).chmod(0o755)
    os.environ["DBTSE_HOME"] = f"{folder}/home"
    try:
        with api.demo() as archive:
            api.correct_date(archive, "hc-1", date(2024, 1, 9))
            api.delete_articles(archive, ["np-2"])
            api.join_stories(archive, ["hc-1", "hc-2"])
            api.add_feed(archive, "https://hc.example/feed.xml")
            api.sql(
                archive,
                "CREATE VIEW public.mine AS SELECT t.*, story_id FROM timeline AS t"
                " JOIN current_stories USING (article_id)",
            )
            command = [postgres_bin(Silent()) / "pg_dump", "--no-owner", archive.db.url]
            script = subprocess.run(command, capture_output=True, check=True).stdout
    finally:
        api.stop_server()
Path(__file__).with_name(f"{__version__}.sql.xz").write_bytes(lzma.compress(script))
