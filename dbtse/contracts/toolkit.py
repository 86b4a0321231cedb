"""What the pipeline hands an estimator or a matcher besides the corpus. A plugin gets no connection."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

if TYPE_CHECKING:
    from dbtse.model.corpus import Neighbors, Rows

Result = TypeVar("Result")
Advance = Callable[[float], None]


def allowed_cores() -> int:
    """Those that this process may run on, or fewer if OMP_NUM_THREADS says so, as in a Dask worker."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    limit = os.environ.get("OMP_NUM_THREADS", "")
    return max(min(cores, int(limit)), 1) if limit.isdigit() else cores


class NeighborSearch(Protocol):
    def __call__(self, queries: Rows, candidates: Rows, k: int) -> Neighbors:
        """Each query's k nearest candidates by ltc cosine: never itself, and none at similarity 0."""


class Workers(Protocol):
    """Runs independent blocks on this machine's cores or on a cluster."""

    def map(self, function: Callable[..., Result], blocks: Iterable[Any], *shared: Any) -> Iterator[Result]:
        """`function(block, *shared)` for each block, in order.

        The function is module-level and free of side effects, and its arguments can be pickled.
        Blocks are drawn lazily, in the caller's thread.
        """


class Progress(Protocol):
    def stage(self, label: str, total: float | None = None) -> AbstractContextManager[Advance]:
        """Show a step while it lasts. Call what it yields with each amount of `total` done."""

    def note(self, message: str) -> None:
        """Tell the user something that is not a result."""


class Silent:
    """The progress of a caller that wants none."""

    def stage(self, label: str, total: float | None = None) -> AbstractContextManager[Advance]:
        return nullcontext(lambda amount: None)

    def note(self, message: str) -> None:
        pass


@dataclass(frozen=True)
class Toolkit:
    search: NeighborSearch
    workers: Workers
    progress: Progress
    seed: int
