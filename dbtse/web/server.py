"""Serves the reading room with Waitress."""

import logging
import socket
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from typing import Any

from waitress import create_server

from dbtse.errors import InputError
from dbtse.pipeline.read_only import ReadOnlySessions
from dbtse.web.app import create_app


@contextmanager
def listening(url: str, host: str, port: int, names: Iterable[str] = ()) -> Iterator[Any]:
    """A Waitress server that holds its port, the `effective_port`, and answers once it is `run`."""
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (while")[0]
        raise InputError(
            f"cannot listen on {host} port {port}: {cause}. Try another --port or --host"
        ) from None
    # Waitress would warn of each request that waits for a thread.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    with listener, closing(ReadOnlySessions(url)) as sessions:
        app = create_app(sessions, [host, *names])
        yield create_server(app, sockets=[listener], ident="dbtse", max_request_body_size=65536)
