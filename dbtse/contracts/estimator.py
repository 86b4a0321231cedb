"""The `dbtse.estimators` plugin: a dataclass whose fields are its options."""

from typing import Protocol

from dbtse.contracts.toolkit import Toolkit
from dbtse.model.corpus import Corpus
from dbtse.model.dating import Dating


class Estimator(Protocol):
    """A class attribute `knn`, "sql" or "memory", names the search to use when the user names none."""

    def estimate(self, corpus: Corpus, toolkit: Toolkit) -> Dating:
        """Date every undated row of the corpus, or say why not."""
