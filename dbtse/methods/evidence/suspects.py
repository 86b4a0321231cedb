"""Given dates that are probably wrong."""

import numpy as np
from numpy.typing import NDArray

from dbtse.methods.evidence.clues import Voters
from dbtse.methods.evidence.grid import Floats, as_dates
from dbtse.model.corpus import Days

_LEAST_WRONG = 0.005
_SUSPICION = 0.45
_FAR = 14
_FEWEST_IN_PILE, _FEWEST_DAYS = 8, 5
_PILE, _NEW_YEAR_PILE = 4, 2
_NEAR = 7


def wrong_share(odds: Floats) -> float:
    """By EM, the share of dates that fit their articles no better than dates drawn at random."""
    share = 0.05
    for _ in range(50):
        share = float((share / (share + (1 - share) * odds)).sum() / (len(odds) + 20))
    return max(share, _LEAST_WRONG)


def contradicted(given: Days, estimate: Days, odds: Floats, share: float) -> NDArray[np.bool_]:
    """`odds` compare the probability of the given day under the evidence with that under chance."""
    return (share / (share + (1 - share) * odds) > _SUSPICION) & (abs(given - estimate) > _FAR)


def piled_up(day: Days, neighbors: Voters) -> NDArray[np.bool_]:
    """Dated articles on a day that has far more than its share, and whose neighbours lie elsewhere.

    A day of great news is crowded too, but its articles are like those of the days around it.
    """
    days, place, counts = np.unique(day, return_inverse=True, return_counts=True)
    piled = np.zeros(len(days), bool)
    if len(days) < _FEWEST_DAYS:
        return piled[place]
    new_year = as_dates(days) == as_dates(days).astype("M8[Y]")
    least = np.where(new_year, _NEW_YEAR_PILE, _PILE)
    crowded = counts >= np.maximum(least * np.quantile(counts, 0.75), _FEWEST_IN_PILE)
    apart = abs(neighbors.days[:, :, 0] - day[:, None])
    weights = neighbors.similarity**4 * (apart > 0)
    near = (weights * (apart <= _NEAR)).sum(axis=1) / weights.sum(axis=1).clip(1e-12)
    usual = near[~crowded[place]].mean() if not crowded.all() else 0
    for one in np.flatnonzero(crowded).tolist():
        apart = abs(days - days[one])
        around = counts[(apart > 0) & (apart <= 30)]
        if len(around) < _FEWEST_DAYS or counts[one] >= least[one] * np.quantile(around, 0.75):
            chance = counts[(apart > 0) & (apart <= _NEAR)].sum() / (len(day) - counts[one])
            piled[one] = near[place == one].mean() - chance < (usual - chance) / 2 and usual > chance
    return piled[place]
