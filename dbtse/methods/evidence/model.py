"""What a full run learned, kept so that new articles can be dated without learning it again."""

import io
from dataclasses import dataclass
from typing import Self

import numpy as np

from dbtse.methods.evidence.grid import Floats
from dbtse.methods.evidence.habits import Codes
from dbtse.methods.evidence.lags import LagWeights
from dbtse.methods.evidence.weighing import Weights

_FORMAT = 1


@dataclass(frozen=True)
class Model:
    """Numbers and hashes only: no text of any article."""

    weights: Weights
    correction: Floats
    lift: Floats
    """Of the stretches beyond the ends of the archive."""
    wrong_share: float
    habitual_terms: Codes
    habitual_passages: Codes

    def to_bytes(self) -> bytes:
        stream = io.BytesIO()
        lags = self.weights.lags
        habits = self.habitual_terms, self.habitual_passages
        np.savez(
            stream,
            _FORMAT,
            self.weights.clues,
            lags.keys,
            lags.weights,
            self.correction,
            self.lift,
            self.wrong_share,
            *habits,
        )
        return stream.getvalue()

    @classmethod
    def from_bytes(cls, stored: bytes) -> Self | None:
        """None if another release wrote it in another format."""
        version, *arrays = np.load(io.BytesIO(stored), allow_pickle=False).values()
        if version != _FORMAT:
            return None
        clues, keys, table, correction, lift, wrong_share, *habits = arrays
        return cls(Weights(clues, LagWeights(keys, table)), correction, lift, float(wrong_share), *habits)
