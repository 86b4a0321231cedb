"""How strongly a pair's likeness speaks for one event, and where to cut."""

import numpy as np

from dbtse.methods.comparison import Floats, Traits
from dbtse.methods.pairing import days_apart
from dbtse.model.corpus import NO_DAY, Corpus, Days
from dbtse.model.stories import Pairs

CROWD = 0.1
ROUTINE = 0.1
LENGTH, MOST_UNEQUAL = 0.04, 1.5
GAP = 0.05
SAME_OUTLET = 0.1
FORM, EDITION = 0.4, 1.5
"""Over FORM, an article is a form. Its other editions are alike, and yet not the same story."""
UNDATED = 0.02

LOWEST_CUT, PER_RIVAL = 0.235, 0.008
BLIND_CUT, BLIND_PER_RIVAL = 0.27, 0.03
HIGHEST_CUT = 0.35
FEW_RIVALS = 15
BY_CHANCE = 0.3
FEWEST_DECOYS = 100
SOFTNESS = 0.02


def strength(pairs: Pairs, traits: Traits, corpus: Corpus, days: int, doubt: float) -> Pairs:
    """The pairs' likeness, less what each article has with many others anyway and what sets the two apart."""
    (left, right, likeness), day, starts = pairs, corpus.day, corpus.counts.indptr
    anyway = sum(
        CROWD * np.sqrt(traits.crowd[end]) + ROUTINE * np.sqrt(traits.routine[end]) for end in (left, right)
    )
    # A brief cannot reach a high cosine with a long report.
    unequal = abs(np.log((starts[left + 1] - starts[left] + 1) / (starts[right + 1] - starts[right] + 1)))
    gap, same_outlet = (
        np.minimum(days_apart(day, left, right), days),
        corpus.outlet[left] == corpus.outlet[right],
    )
    form = np.maximum(np.minimum(traits.form[left], traits.form[right]) - FORM, 0)
    apart = (
        GAP * np.log1p(gap / np.sqrt(max(days, 1)))
        + SAME_OUTLET * same_outlet
        + EDITION * form * ((gap > 0) | same_outlet)
    )
    apart += doubt * ((day[left] == NO_DAY) | (day[right] == NO_DAY))
    strengths = likeness - anyway + LENGTH * np.minimum(unequal, MOST_UNEQUAL) - apart
    return Pairs(left, right, strengths.astype(np.float32))


def undated_doubt(articles: int) -> float:
    """An undated article may pair with any in the archive, and the more there are, the liker by chance."""
    return round(UNDATED * float(np.log1p(articles / 50)), 3)


def rivalry(day: Days, days: int) -> float:
    """The log of how many articles lie within reach of one. The more, the liker the best by chance."""
    dated = day[day != NO_DAY]
    rivals = len(dated) * min((2 * days + 1) / max(len(np.unique(dated)), 1), 1)
    return float(np.log(max(rivals / FEW_RIVALS, 1)))


def decoy_cut(real: Pairs, decoys: Pairs, exposure: Floats, rivalry: float) -> float:
    """The strength at which chance explains BY_CHANCE of the articles' best partners.

    A decoy pairs an article with one too far away to report the same event, and stands for `exposure`
    best partners by chance. Lowering the cut gains BY_CHANCE for each best partner let in and loses 1
    for each by chance, so the gain peaks where that is their ratio. Decoys miss the look-alikes that a
    running subject brings, so the cut has a floor. An archive of a few days has none, and is cut cautiously.
    """
    if len(decoys.left) < FEWEST_DECOYS:
        return round(min(BLIND_CUT + BLIND_PER_RIVAL * rivalry, HIGHEST_CUT), 3)
    best = np.zeros(len(exposure), np.float32)
    np.maximum.at(best, real.left, real.similarity)
    np.maximum.at(best, real.right, real.similarity)
    edges = np.append(np.linspace(LOWEST_CUT, HIGHEST_CUT, 24), np.inf)
    weights = np.minimum(exposure[decoys.left], 1, dtype=float)
    by_chance = np.histogram(decoys.similarity, edges, weights=weights)[0]
    gain = BY_CHANCE * np.histogram(best[exposure > 0], edges)[0] - by_chance
    return round(max(float(edges[gain[::-1].cumsum()[::-1].argmax()]), LOWEST_CUT + PER_RIVAL * rivalry), 3)


def belief(strengths: Floats, cut: float) -> Floats:
    """From 0 to 1, and a half at the cut."""
    return (1 + np.tanh((strengths - cut) / (2 * SOFTNESS))) / 2
