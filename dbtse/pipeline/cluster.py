"""Running blocks on a Dask cluster. The workers never see Postgres: blocks go out, and results come back."""

import pickle
import warnings
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from dbtse import __version__
from dbtse.contracts.toolkit import Result
from dbtse.errors import DbtseError, InputError
from dbtse.pipeline.workers import in_order

try:
    from distributed import Client, KilledWorker
    from distributed.client import FutureCancelledError
except ImportError:
    raise InputError("--scheduler needs the `cluster` extra: pip install '.[cluster]'") from None

_PATIENCE_SECONDS = 10


def _run_block(function: Callable[..., Result], block: bytes, shared: tuple[Any, ...]) -> Result:
    return function(pickle.loads(block), *shared)


def _version() -> str:
    return __version__


class Cluster:
    """Blocks and shared arguments are part of their tasks, so Dask can redo whatever a dead worker held."""

    def __init__(self, address: str) -> None:
        try:
            self.client = Client(address, timeout=_PATIENCE_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
        try:
            self.client.wait_for_workers(1, timeout=_PATIENCE_SECONDS)
            versions = self.client.run(_version, on_error="return")
        except TimeoutError:
            versions = {}
        if not versions or any(version != __version__ for version in versions.values()):
            self.close()
            raise InputError(
                f"the cluster at {address} needs workers, each with dbtse {__version__} installed"
            )

    def close(self) -> None:
        self.client.close()

    def map(self, function: Callable[..., Result], blocks: Iterable[Any], *shared: Any) -> Iterator[Result]:
        common = self._submit(pickle.loads, pickle.dumps(shared))
        futures = (self._submit(_run_block, function, pickle.dumps(block), common) for block in blocks)
        try:
            yield from in_order(futures, 2 * sum(self.client.nthreads().values()))
        except (KilledWorker, FutureCancelledError, OSError) as error:
            raise DbtseError(f"the cluster failed, and nothing was stored: {error}") from None

    def _submit(self, function: Callable[..., Any], *arguments: Any) -> Any:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self.client.submit(function, *arguments, pure=False)
