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
from dbtse.methods.evidence.calibration import USUAL_CORRECTION, fit_correction
from dbtse.methods.evidence.case import Case
from dbtse.methods.evidence.clues import VOLUME_CLUES, starting_clue_weights
from dbtse.methods.evidence.gaps import (
    BEYOND,
    NO_GAPS,
    Gaps,
    Rates,
    Stretches,
    covered_stretches,
    fit_gaps,
    latest_stretches,
    lifts,
    plausible,
    stretches_over,
)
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
_SHORTEST_AFTER = 30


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
        folds = [np.setdiff1d(self.shuffled[number::_FOLDS], suspects) for number in range(_FOLDS)]
        return [fold for fold in folds[: -(-_ENOUGH_HELD_OUT // max(len(folds[0]), 1))] if len(fold)]


def find_gaps(case: Case, weights: Weights) -> Gaps:
    """From samples of the undated and the dated articles."""
    dated, undated = np.flatnonzero(case.day != NO_DAY), np.flatnonzero(case.day == NO_DAY)
    if not len(dated):
        return NO_GAPS
    stretches = stretches_over(case.calendar.holes)
    phrases = weights._replace(clues=weights.clues * (np.arange(len(weights.clues)) < VOLUME_CLUES))
    every = _gap_scores(
        case, undated, phrases, np.vstack([stretches, covered_stretches(case.calendar.holes)])
    )
    possible = plausible(stretches, every[:, : len(stretches)], every[:, len(stretches) :])
    lift = lifts(_gap_scores(case, dated, weights, stretches))
    rates = Rates(case.calendar.level / max(len(undated), 1), 1 / case.calendar.span)
    return fit_gaps(
        stretches,
        _gap_scores(case, undated[: len(undated) * possible.any()], weights, stretches) * possible,
        lift,
        rates,
    )


def find_latest(case: Case, fresh: Rows, weights: Weights, lift: Floats) -> Gaps:
    """For added articles, which may well be of the last few days or later. `lift` is the full run's."""
    if not case.calendar.articles:
        return NO_GAPS
    holes = case.calendar.holes
    stretches = np.vstack([stretches_over(holes)[: len(lift)], latest_stretches(holes)])
    scores = _gap_scores(case, np.flatnonzero(case.day == NO_DAY), weights, stretches)
    # Neighbours draw later articles toward the last dated day, however long ago that was.
    # So the last few days are on offer only if an added article is dated to them.
    scores[:, np.flatnonzero(BEYOND < _SHORTEST_AFTER)] = 0
    scores[:, len(lift) :] *= stretches[len(lift) :, 0] <= case.day[fresh].max(initial=NO_DAY)
    return fit_gaps(stretches, scores, np.pad(lift, (0, len(stretches) - len(lift)), constant_values=1))


def _gap_scores(case: Case, rows: Rows, weights: Weights, stretches: Stretches) -> Floats:
    if not len(rows):
        return np.empty((0, len(stretches)), np.float32)
    return case.arrays(scoring.gap_likelihoods, rows[:: len(rows) // _GAP_SAMPLE + 1], weights, stretches)[0]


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
        plain = Round(first, USUAL_CORRECTION)
        if "peers" not in case.graphs:
            return plain, plain, case
        return plain, Round(start, USUAL_CORRECTION), with_peers(case, undated[:0], undated, first, gaps)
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
