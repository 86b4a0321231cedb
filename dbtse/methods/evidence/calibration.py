"""Making the confidence keep its word, from how often it did on dated articles that were held out."""

import numpy as np
from numpy.typing import NDArray

from dbtse.methods.evidence.grid import Floats

_KNOTS = np.array([-6.0, -2.5, -1, 0.5, 2, 4, 7])
_PRECISION = 15
USUAL_CORRECTION = np.array([0, 0, 0.2, 0.1, -0.2, -0.5, -0.6], np.float32)
"""Clues that overlap are counted twice where they are strongest, so the highest claims need lowering."""


def _log_odds(probability: Floats) -> NDArray[np.float64]:
    clipped = probability.astype(np.float64).clip(1e-4, 1 - 1e-4)
    return np.log(clipped / (1 - clipped))


def corrected(claimed: Floats, correction: Floats) -> Floats:
    """`correction` is added to the log odds, and runs straight between the knots."""
    odds = _log_odds(claimed)
    return (1 / (1 + np.exp(-odds - np.interp(odds, _KNOTS, correction)))).astype(np.float32)


def fit_correction(claimed: Floats, right: NDArray[np.bool_]) -> Floats:
    """Logistic regression by Newton's method, shrunk toward the usual correction."""
    basis = np.column_stack([np.interp(_log_odds(claimed), _KNOTS, unit) for unit in np.eye(len(_KNOTS))])
    slopes = np.diff(np.eye(len(_KNOTS)), axis=0)
    penalty = _PRECISION * (slopes.T @ slopes + np.eye(len(_KNOTS)) / 3)
    correction = USUAL_CORRECTION
    for _ in range(10):
        chance = corrected(claimed, correction)
        curvature = basis.T @ (basis * (chance * (1 - chance))[:, None]) + penalty
        step = np.linalg.solve(
            curvature, basis.T @ (chance - right) + penalty @ (correction - USUAL_CORRECTION)
        )
        correction = (correction - step.clip(-1, 1)).astype(np.float32)
    return correction
