"""Learning the weights from dated articles, by maximum likelihood with a Gaussian prior.

An example keeps its true cell and a weighted sample of the others, so a fit costs the same
whatever the archive's span.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from dbtse.methods.evidence.curves import softmax
from dbtse.methods.evidence.grid import Floats
from dbtse.methods.evidence.lags import BANDS, LagWeights, at_cells, shares
from dbtse.model.corpus import Rows
from dbtse.model.mentions import Kind, Mentions, trait

CELLS = 32
_CLUE_PRECISION = 4
_TRAIT_SPREAD, _KIND_SPREAD = 0.5, 0.8
_WRONG_DATES = 0.01


class Weights(NamedTuple):
    clues: Floats
    lags: LagWeights
    phrases: float = 1
    """The weight of all that the time phrases say."""


class Examples(NamedTuple):
    """Along the axis of CELLS, the true cell comes first."""

    rows: Rows
    clues: Floats
    """(examples, CELLS, clues)"""
    offset: Floats
    """(examples, CELLS) the part of the score that has no weight, with the sampling's correction."""
    chance: Floats
    """(examples,) the probability of the true cell, for a date that is drawn at random from the archive."""
    mentions: Mentions
    bands: NDArray[np.uint8]
    """(mentions, CELLS)"""


def sample_cells(probability: Floats, truth: Rows, rng: np.random.Generator) -> tuple[Rows, Floats]:
    """Priority sampling: the cells kept, and the log of how many cells like it each stands for."""
    likely = 0.7 * probability + np.float32(0.3 / probability.shape[1])
    priority = likely / (1 - rng.random(likely.shape, np.float32))
    priority[np.arange(len(truth)), truth] = 0
    chosen = np.argpartition(-priority, CELLS - 1, axis=1)[:, :CELLS]
    threshold = np.take_along_axis(priority, chosen[:, -1:], 1)
    cells = np.column_stack([truth, np.sort(chosen[:, :-1])])
    correction = np.log(np.maximum(threshold / np.take_along_axis(likely, cells, 1), 1))
    correction[:, 0] = 0
    return cells, correction


def joined(parts: Sequence[Examples]) -> Examples:
    rows, clues, offset, chance = (np.concatenate([part[i] for part in parts]) for i in range(4))
    order = np.argsort(rows)
    by_row = np.argsort(np.concatenate([part.mentions.row for part in parts]), kind="stable")
    bands = np.concatenate([part.bands for part in parts])[by_row]
    mentions = Mentions.joined([part.mentions for part in parts])
    return Examples(rows[order], clues[order], offset[order], chance[order], mentions, bands)


def fit(examples: Examples, start: Weights, used: NDArray[np.bool_], *, lags: bool = True) -> Weights:
    """The most probable weights, given the examples that are `used` and a prior centred on `start`.

    Without `lags`, those stay as they are and only the clues' weights are learned.
    """
    # An update fits nothing, and this import would take a good part of its time.
    from scipy.optimize import minimize

    if not used.any():
        return start
    count, clues = int(used.sum()), examples.clues.shape[2]
    offset, stray = examples.offset[used], examples.chance[used] * np.float32(_WRONG_DATES)
    dense, whitening = _whitened(examples.clues[used], start.clues, offset)
    spoken = np.isin(examples.mentions.row, examples.rows[used]) & lags
    mentions = examples.mentions[spoken]
    placing = _placing(
        mentions, examples.bands[spoken], np.searchsorted(examples.rows[used], mentions.row), count
    )
    design = start.lags.design(mentions)
    general = np.isin(start.lags.keys // len(Kind), [trait("any"), trait("dateline")])
    spread = np.where(general, _KIND_SPREAD, _TRAIT_SPREAD)[:, None].astype(np.float32)
    # A trait that is used often has a steep gradient, so the search takes smaller steps along it.
    step = (1 + 0.05 * design.sum(axis=0)[:, None] * spread**2) ** -0.5
    smoothing = _smoothing()

    def unpacked(point: NDArray[np.float64]) -> tuple[Floats, Floats, Floats]:
        standard = point[clues:].astype(np.float32).reshape(-1, BANDS) * step
        change = (whitening @ point[:clues]).astype(np.float32)
        return change, standard, start.lags.weights + (standard * spread) @ smoothing

    def loss(point: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        change, standard, table = unpacked(point)
        scores = dense @ (start.clues + change) + placing @ (design @ table).ravel()
        residual = softmax(scores.reshape(count, CELLS) + offset)
        # Some given dates are wrong, and those must not pull the weights toward them.
        likelihood = residual[:, 0] + stray
        trusted = residual[:, :1] / likelihood[:, None]
        residual[:, 0] -= 1
        pull = (residual * trusted).ravel()
        by_table = design.T @ (placing.T @ pull).reshape(-1, BANDS)
        penalty = _CLUE_PRECISION * np.square(change).sum() + np.square(standard).sum(dtype=np.float64)
        gradient = (
            whitening.T @ (pull @ dense + _CLUE_PRECISION * change),
            ((by_table @ smoothing.T * spread + standard) * step).ravel(),
        )
        return penalty / 2 - np.log(likelihood).sum(dtype=np.float64), np.concatenate(gradient)

    origin = np.zeros(clues + start.lags.weights.size)
    options = {"maxiter": 40, "ftol": 5e-5, "maxcor": 6}
    change, _, table = unpacked(minimize(loss, origin, jac=True, method="L-BFGS-B", options=options).x)
    return Weights(start.clues + change, LagWeights(start.lags.keys, table))


def _whitened(clues: Floats, weights: Floats, offset: Floats) -> tuple[Floats, NDArray[np.float64]]:
    """The clues as a matrix, and a basis for their weights in which the loss is nearly round."""
    probability = softmax(clues @ weights + offset)
    centred = (clues - probability[:, None] @ clues).reshape(-1, len(weights))
    curvature = (centred * probability.reshape(-1, 1)).T @ centred + _CLUE_PRECISION * np.eye(len(weights))
    return centred, np.linalg.inv(np.linalg.cholesky(curvature)).T


def _placing(mentions: Mentions, bands: NDArray[np.uint8], owner: Rows, examples: int) -> csr_array:
    """(examples * CELLS, mentions * BANDS) takes the mentions' profiles to the sampled cells' scores."""
    cells = (owner[:, None] * CELLS + np.arange(CELLS)).ravel().astype(np.int32)
    entries = np.repeat(shares(mentions), CELLS), (cells, at_cells(bands).ravel().astype(np.int32))
    return csr_array(entries, shape=(examples * CELLS, len(mentions) * BANDS))


def _smoothing() -> Floats:
    """A root of the prior's covariance, under which adjacent bands have like weights."""
    apart = abs(np.arange(BANDS) - np.arange(BANDS)[:, None])
    return np.linalg.cholesky(0.35 * np.eye(BANDS) + 0.65 * np.exp(-apart / 3)).T.astype(np.float32)
