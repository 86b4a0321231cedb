"""Where the undated articles lie, which need not be where the dated ones do.

A crawler may have lost a month's dates, and tonight's articles are later than all the rest. So their
days are taken as a mixture of the dated articles' own spread and of even stretches of the calendar,
and EM finds the shares (Saerens, Latinne and Decaestecker's adjustment to new priors).
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dbtse.methods.evidence.grid import Floats, Grid
from dbtse.model.corpus import Days

_MOST_STRETCHES = 400
_SHORTEST = 4
_BEYOND = 180
_DOUBT = 8
"""So many imagined articles lie as the dated ones do."""
_ROUNDS = 60


class Gaps(NamedTuple):
    edges: Days
    share: NDArray[np.floating]
    """Of each stretch. What is left of 1 follows the dated articles."""

    def density(self, grid: Grid) -> Floats:
        """The stretches' probability a day, in each cell."""
        rising = np.interp(grid.edges, self.edges, np.append(0, self.share.cumsum()))
        return (np.diff(rising) / grid.width).astype(np.float32)


NO_GAPS = Gaps(np.arange(2), np.zeros(1))


def stretches(days: Days) -> Days:
    """Edges over the dated days, strays aside, and for half a year on each side."""
    low, high = np.quantile(days, [0.005, 0.995], method="nearest") + np.array([-_BEYOND, _BEYOND])
    return np.arange(low, high, max(_SHORTEST, (high - low) // _MOST_STRETCHES))


def likelihoods(evidence: Floats, usual: Floats, grid: Grid, edges: Days) -> Floats:
    """(articles, stretches) how well each stretch explains an article, against the dated articles' spread.

    `evidence` is each cell's likelihood, and `usual` its probability under that spread.
    """
    overlap = np.minimum(edges[1:], grid.edges[1:, None]) - np.maximum(edges[:-1], grid.edges[:-1, None])
    even = (overlap.clip(0) / np.diff(edges)).astype(np.float32)
    return (evidence @ even) / (evidence * usual).sum(axis=1, keepdims=True).clip(1e-12)


def fit_gaps(likelihood: Floats, edges: Days) -> Gaps:
    share = np.full(likelihood.shape[1], 0.3 / likelihood.shape[1])
    for _ in range(_ROUNDS):
        total = likelihood @ share.astype(np.float32) + np.float32(1 - share.sum())
        share = share * ((1 / total) @ likelihood) / (len(likelihood) + _DOUBT)
        share = np.convolve(share, [0.1, 0.8, 0.1], "same").clip(1e-12)
    return Gaps(edges, share)
