"""Where independent blocks run: on this machine's cores."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from threadpoolctl import threadpool_limits

from dbtse.contracts.toolkit import Result, allowed_cores

_IDLE_SECONDS = 30
"""After this a worker process ends by itself, even if we were killed."""


def in_order(futures: Iterable[Future[Result]], ahead: int) -> Iterator[Result]:
    """The futures' results, with only so many started early, which bounds the memory in flight."""
    started: deque[Future[Result]] = deque()
    try:
        for future in futures:
            started.append(future)
            if len(started) > ahead:
                yield started.popleft().result()
        while started:
            yield started.popleft().result()
    finally:
        for future in started:
            future.cancel()


class Threads:
    """NumPy, SciPy and Arrow release the interpreter lock, so threads fill the cores and copy nothing."""

    def map(self, function: Callable[..., Result], blocks: Iterable[Any], *shared: Any) -> Iterator[Result]:
        cores = allowed_cores()
        with ThreadPoolExecutor(cores) as pool, threadpool_limits(1, "blas"):
            yield from in_order((pool.submit(function, block, *shared) for block in blocks), cores)


class Processes:
    """For blocks that hold the interpreter lock, such as a morphological analyzer's."""

    def map(self, function: Callable[..., Result], blocks: Iterable[Any], *shared: Any) -> Iterator[Result]:
        # Unlike the standard library's pool, loky neither forks our connection nor reruns the user's script.
        from loky import ProcessPoolExecutor

        cores = allowed_cores()
        pool = ProcessPoolExecutor(cores, timeout=_IDLE_SECONDS, env={"OPENBLAS_NUM_THREADS": "1"})
        try:
            yield from in_order((pool.submit(function, block, *shared) for block in blocks), cores)
        finally:
            pool.shutdown(kill_workers=True)
