"""The `dbtse.estimators` plugin: a dataclass whose fields are its options."""

from typing import Protocol

from dbtse.contracts.toolkit import Toolkit
from dbtse.model.corpus import Corpus
from dbtse.model.dating import Dating


class Estimator(Protocol):
    def estimate(self, corpus: Corpus, toolkit: Toolkit) -> Dating:
        """Date every undated row of the corpus, or say why not."""
