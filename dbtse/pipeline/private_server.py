"""Stopping the private server. `connect` starts it."""

from dbtse.contracts.toolkit import Progress, Silent
from dbtse.db import server
from dbtse.db.home import Home


def stop_server(progress: Progress | None = None) -> bool:
    """Whether it was running."""
    return server.stop(Home.from_environment(), progress or Silent())
