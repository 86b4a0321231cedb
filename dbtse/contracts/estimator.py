"""The `dbtse.estimators` plugin: a dataclass whose fields are its options."""

from typing import Protocol, runtime_checkable

from dbtse.contracts.toolkit import Toolkit
from dbtse.model.corpus import Corpus, Rows
from dbtse.model.dating import Census, Dating


class Estimator(Protocol):
    """A class attribute `knn`, "sql" or "memory", names the search to use when the user names none."""

    def estimate(self, corpus: Corpus, toolkit: Toolkit) -> Dating:
        """Date every undated row of the corpus, or say why not."""


@runtime_checkable
class UpdatingEstimator(Protocol):
    """An estimator that can add to its run. Any other is run in full when the archive changes."""

    def update(
        self, corpus: Corpus, toolkit: Toolkit, model: bytes, fresh: Rows, census: Census
    ) -> Dating | None:
        """As `estimate`, for a corpus of the `fresh` articles and their nearest dated ones.

        `model` is what the full run returned. None asks for a full run instead.
        """
