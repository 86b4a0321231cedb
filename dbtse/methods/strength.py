"""How strongly a pair's likeness speaks for one event, and where to cut."""

import numpy as np
from numpy.typing import NDArray

from dbtse.methods.comparison import Floats, Likeness
from dbtse.model.stories import Pairs

WORDS, OPENING, TITLE = 0.62, 0.25, 0.13
CROWD = 0.1
ROUTINE = 0.1
LENGTH = 0.04
GAP = 0.03
SAME_OUTLET = 0.1
# A `routine` over FORM marks a filled-in form, whose other editions are alike but not the same story.
FORM, EDITION = 0.2, 1.0
UNDATED = 0.02
SOFTNESS = 0.02

LOWEST_CUT, BLIND_CUT, HIGHEST_CUT = 0.24, 0.3, 0.35
BY_CHANCE = 0.2
FEWEST_DECOYS = 100
COPY = 0.9


def strength(
    pairs: Likeness,
    crowd: Floats,
    routine: Floats,
    length: Floats,
    gap: Floats,
    same_outlet: NDArray[np.bool_],
) -> Floats:
    """The likeness, less what each article has with many others anyway.

    `crowd`, `routine` and `length` are per article; `gap`, in days, and `same_outlet` per pair.
    """
    left, right = pairs.left, pairs.right
    likeness = WORDS * np.sqrt(pairs.words) + OPENING * np.sqrt(pairs.opening) + TITLE * np.sqrt(pairs.title)
    anyway = CROWD * np.sqrt(crowd) + ROUTINE * np.sqrt(routine)
    # A brief cannot reach a high cosine with a long report.
    unequal = np.minimum(abs(np.log(length[left] / length[right])), 1.5)
    form = np.maximum(np.minimum(routine[left], routine[right]) - FORM, 0)
    apart = GAP * np.log1p(gap) + SAME_OUTLET * same_outlet + EDITION * form * ((gap > 0) | same_outlet)
    return (likeness - anyway[left] - anyway[right] + LENGTH * unequal - apart).astype(np.float32)


def undated_doubt(articles: int) -> float:
    """An undated article may pair with any in the archive, and the more there are, the liker by chance."""
    return round(UNDATED * float(np.log1p(articles / 50)), 3)


def decoy_cut(real: Pairs, decoys: Pairs, exposure: Floats) -> float:
    """The strength at which chance explains BY_CHANCE of the articles' best partners.

    A decoy pairs an article with one too far away to report the same event, and stands for `exposure`
    best partners by chance. Lowering the cut gains BY_CHANCE for each best partner let in and loses 1
    for each by chance, so the gain peaks where that is their ratio.
    An archive of a few days has no decoys, and gets a cautious cut.
    """
    if len(decoys.left) < FEWEST_DECOYS:
        return BLIND_CUT
    best = np.zeros(len(exposure), np.float32)
    np.maximum.at(best, real.left, real.similarity)
    np.maximum.at(best, real.right, real.similarity)
    edges = np.append(np.linspace(LOWEST_CUT, HIGHEST_CUT, 23), np.inf)
    by_chance = np.histogram(decoys.similarity, edges, weights=exposure[decoys.left].astype(float))[0]
    gain = BY_CHANCE * np.histogram(best[exposure > 0], edges)[0] - by_chance
    return round(float(edges[gain[::-1].cumsum()[::-1].argmax()]), 3)


def belief(strengths: Floats, cut: float) -> Floats:
    """From 0 to 1, and a half at the cut."""
    return (1 + np.tanh((strengths - cut) / (2 * SOFTNESS))) / 2


def is_copy(pairs: Likeness) -> NDArray[np.bool_]:
    """The same text, allowing for a new title or byline, or for a cut ending."""
    return (pairs.words > COPY) | (pairs.opening > COPY)
