"""Learning from the dated articles, in two rounds.

The first weighs what an article says and its dated neighbours. The second adds its undated peers, at
the days that the first round gave them. A peer may owe its day to the very article being scored, so
the second round learns from a fold of dated articles that was hidden from the first.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dbtse.methods.evidence import scoring
from dbtse.methods.evidence.calibration import UNCORRECTED, fit_correction
from dbtse.methods.evidence.case import Case
from dbtse.methods.evidence.clues import starting_clue_weights
from dbtse.methods.evidence.gaps import NO_GAPS, Gaps, fit_gaps, stretches
from dbtse.methods.evidence.grid import Floats
from dbtse.methods.evidence.lags import starting_weights
from dbtse.methods.evidence.weighing import Examples, Weights, fit, joined
from dbtse.model.corpus import NO_DAY, NO_ROW, Rows
from dbtse.model.dating import CONFIDENCE_DAYS

_MOST_EXAMPLES = 7500
_FEWEST_EXAMPLES = 30
_FOLDS = 3
_ENOUGH_HELD_OUT = 1500
_GAP_SAMPLE = 3000


class Round(NamedTuple):
    weights: Weights
    correction: Floats


class Lessons:
    """The first round's examples, from which its weights can be fitted with any of them left out."""

    def __init__(self, case: Case, seed: int) -> None:
        self.seed = seed
        dated = np.random.default_rng(seed).permutation(np.flatnonzero(case.day != NO_DAY))
        self.shuffled = dated[:_MOST_EXAMPLES] if len(dated) >= _FEWEST_EXAMPLES else dated[:0]
        rows = np.sort(self.shuffled)
        graphs = [name for name in case.graphs if name != "peers"]
        self.start = Weights(starting_clue_weights(graphs), starting_weights(case.mentions.of(rows)[0]))
        self.examples = None
        if len(rows):
            examples = joined(self.examples_of(case, rows, self.start))
            self.examples = examples._replace(clues=examples.clues[:, :, :-1])

    def examples_of(self, case: Case, rows: Rows, weights: Weights) -> list[Examples]:
        return [part for _, part in case.map(scoring.examples, rows, weights, self.seed)]

    def weights(self, *left_out: Rows) -> Weights:
        if self.examples is None:
            return self.start
        return fit(self.examples, self.start, ~np.isin(self.examples.rows, np.concatenate([[], *left_out])))

    def folds(self, suspects: Rows) -> list[Rows]:
        """As many as it takes to hold out enough articles."""
        usable = self.shuffled[~np.isin(self.shuffled, suspects)]
        folds = [np.sort(usable[number::_FOLDS]) for number in range(_FOLDS)]
        return [fold for fold in folds[: -(-_ENOUGH_HELD_OUT // max(len(folds[0]), 1))] if len(fold)]


def find_gaps(case: Case, rows: Rows, weights: Weights) -> Gaps:
    """From a sample of these undated rows."""
    if not len(rows) or not case.calendar.articles:
        return NO_GAPS
    edges = stretches(np.repeat(case.calendar.days, case.calendar.total.astype(int)))
    sample = rows[:: len(rows) // _GAP_SAMPLE + 1]
    return fit_gaps(case.arrays(scoring.gap_likelihoods, sample, weights, edges)[0], edges)


def with_peers(case: Case, fold: Rows, informed: Rows, weights: Weights, gaps: Gaps) -> Case:
    """The case with likely days for the peers of the `informed` rows, found with the fold hidden."""
    peers = np.setdiff1d(case.graphs["peers"].rows[informed], NO_ROW)
    samples = np.full((len(case.day), scoring.SAMPLES), NO_DAY, np.int32)
    for rows, (days,) in case.hiding(fold).map(scoring.sampled_days, peers, weights, gaps):
        samples[rows] = days
    return replace(case, samples=samples)


def learn(
    case: Case, lessons: Lessons, first: Weights, suspects: Rows, gaps: Gaps
) -> tuple[Round, Round, Case]:
    """Both rounds, and the case that the second needs. `case` already hides the suspects."""
    undated, folds = np.flatnonzero(case.day == NO_DAY), lessons.folds(suspects)
    start = first._replace(clues=starting_clue_weights(list(case.graphs)))
    if not folds:
        plain = Round(first, UNCORRECTED)
        if "peers" not in case.graphs:
            return plain, plain, case
        return plain, Round(start, UNCORRECTED), with_peers(case, undated[:0], undated, first, gaps)
    unseen = [lessons.weights(suspects, fold) for fold in folds]
    alone = Round(first, _correction([case] * len(folds), folds, unseen))
    if "peers" not in case.graphs:
        return alone, alone, case
    cases: list[Case] = []
    parts: list[Examples] = []
    for fold, weights in zip(folds, unseen, strict=True):
        cases.append(with_peers(case, fold, fold if cases else np.union1d(fold, undated), weights, gaps))
        parts += lessons.examples_of(cases[-1], fold, weights._replace(clues=start.clues))
    examples = joined(parts)
    whole = start._replace(clues=np.append(start.clues, np.float32(1)))
    *clues, phrases = fit(examples, whole, np.ones(len(examples.rows), bool), lags=False).clues
    second = [Weights(np.array(clues), weights.lags, float(phrases)) for weights in (first, *unseen)]
    return alone, Round(second[0], _correction(cases, folds, second[1:])), cases[0]


def _correction(cases: list[Case], folds: list[Rows], weights: list[Weights]) -> Floats:
    claimed: list[Floats] = []
    right: list[NDArray[np.bool_]] = []
    for case, fold, unseen in zip(cases, folds, weights, strict=True):
        day, confidence, _ = case.arrays(scoring.checks, fold, unseen)
        claimed.append(confidence)
        right.append(abs(day - case.day[fold]) <= CONFIDENCE_DAYS)
    return fit_correction(np.concatenate(claimed), np.concatenate(right))
