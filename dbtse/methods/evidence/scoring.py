"""What is computed for one block of articles. Each function here can run on any worker."""

from datetime import date
from typing import NamedTuple

import numpy as np

from dbtse.methods.evidence import curves, gaps, lags, weighing
from dbtse.methods.evidence.clues import VOLUME_CLUES, Block, Calendar, Scene
from dbtse.methods.evidence.gaps import Gaps, Stretches
from dbtse.methods.evidence.grid import Floats, Kernel
from dbtse.methods.evidence.weighing import Examples, Weights
from dbtse.model.corpus import NO_DAY, Days
from dbtse.model.dating import Curves

_AROUND_STATED = Kernel(2, 0.6)
_THIN = 0.05
# The weights were learned where there are dated articles, and from their outlets. Elsewhere they count less.
_TRUST_IN_HOLES, _TRUST_IN_STRANGERS = 0.55, 0.85
_SAMPLES = curves.LEVELS[2::4][:12] + 0.01
SAMPLES = len(_SAMPLES)


class Estimates(NamedTuple):
    day: Days
    earliest: Days
    latest: Days
    confidence: Floats
    curves: Curves


def _phrase_scores(block: Block, weights: Weights, bands: np.ndarray) -> Floats:
    profiles = weights.lags.profiles(block.mentions) * np.float32(weights.phrases)
    return lags.summing(block.mentions, block.owner, len(block.rows)) @ profiles.take(lags.at_cells(bands))


def _weighed(
    block: Block, calendar: Calendar, weights: Weights, found: Gaps = gaps.NO_GAPS
) -> tuple[Floats, Floats, Scene]:
    """The probability a day under the dated articles' spread, and the log likelihood of each cell."""
    scene = Scene(block, calendar, found)
    usual, evidence = (
        np.log(scene.broad),
        _phrase_scores(block, weights, lags.bands(block.mentions, block.grid)),
    )
    trust = 1 - np.float32(1 - _TRUST_IN_HOLES) * scene.uncovered
    for number, (weight, clue) in enumerate(zip(weights.clues, scene.clues(), strict=True)):
        if number < VOLUME_CLUES:
            usual = usual + weight * clue
        elif not weights.clues[number:].any():
            break
        else:
            evidence += clue * (weight * trust)
    return curves.softmax(usual + np.log(block.grid.width)) / block.grid.width, evidence, scene


def bounds(block: Block) -> tuple[Days, Days]:
    high = np.where(block.not_after == NO_DAY, date.max.toordinal() - 1, block.not_after)
    return np.clip(block.not_before, 1, high), high


def _allowed_days(block: Block) -> Floats:
    """How many of each cell's days lie within each article's bounds."""
    if not (block.not_before.any() or block.not_after.any()):
        return block.grid.width[None]
    low, high = bounds(block)
    overlap = np.minimum(high[:, None] + 1, block.grid.edges[1:]) - np.maximum(
        low[:, None], block.grid.edges[:-1]
    )
    return overlap.clip(0).astype(np.float32)


def _with_stated(prior: Floats, scene: Scene) -> Floats:
    """Where the archive has next to no dated article, a date that the text states stands in for them."""
    block = scene.block
    stated, shape = block.grid.cell(block.stated), (len(block.rows), len(block.grid))
    volume = np.broadcast_to(scene.broad, shape)[np.arange(len(stated)), stated]
    beyond = np.flatnonzero((block.stated != NO_DAY) & (volume < _THIN * scene.calendar.level))
    if len(beyond):
        prior = np.broadcast_to(prior, shape).copy()
        prior[beyond] += block.grid.shape.spread(_AROUND_STATED)[stated[beyond]]
    return prior


def posterior(block: Block, calendar: Calendar, weights: Weights, found: Gaps) -> Floats:
    """(articles, cells) the probability that each article is of each cell."""
    usual, evidence, scene = _weighed(block, calendar, weights, found)
    prior = usual * np.float32((1 - found.share.sum()) * bool(calendar.articles)) + found.density(block.grid)
    prior = _with_stated(prior, scene)
    evidence[block.stranger] *= _TRUST_IN_STRANGERS
    allowed = _allowed_days(block)
    evidence += np.log((prior + np.float32(1e-12)) * allowed + np.float32(1e-37))
    return curves.softmax(evidence)


def estimates(block: Block, calendar: Calendar, weights: Weights, found: Gaps) -> Estimates:
    probability = posterior(block, calendar, weights, found)
    low, high = bounds(block)
    cell = curves.best_cell(probability, block.grid)
    day = block.grid.centre[cell].clip(low, high)
    distribution = curves.Distribution(probability, block.grid)
    quantiles = distribution.quantiles(curves.LEVELS).clip(low[:, None], high[:, None])
    return Estimates(
        day,
        *curves.interval(quantiles, day),
        curves.chance_near(probability, block.grid, cell),
        curves.compact(distribution, quantiles, day, low, high),
    )


def sampled_days(block: Block, calendar: Calendar, weights: Weights, found: Gaps) -> tuple[Days]:
    """(articles, SAMPLES) equally likely days, which stand for an article when it informs its peers."""
    return (curves.Distribution(posterior(block, calendar, weights, found), block.grid).quantiles(_SAMPLES),)


def checks(block: Block, calendar: Calendar, weights: Weights) -> tuple[Days, Floats, Floats]:
    """For dated articles: the estimate, its confidence, and the given day's odds against a random one's."""
    usual, evidence, scene = _weighed(block, calendar, weights)
    probability = curves.softmax(
        evidence + np.log(_with_stated(usual, scene) * block.grid.width + np.float32(1e-37))
    )
    cell, given = curves.best_cell(probability, block.grid), block.grid.cell(block.day)
    chance = curves.chance_near(usual * block.grid.width, block.grid, given, 1) + 0.01 / calendar.articles
    odds = curves.chance_near(probability, block.grid, given, 1) / chance
    return block.grid.centre[cell], curves.chance_near(probability, block.grid, cell), odds


def gap_likelihoods(
    block: Block, calendar: Calendar, weights: Weights, stretches: Stretches
) -> tuple[Floats]:
    """(articles, stretches) how well each stretch explains an article, against the dated articles' spread."""
    usual, evidence, _ = _weighed(block, calendar, weights)
    likelihood = curves.softmax(evidence) * (_allowed_days(block) > 0)
    as_dated = (likelihood * usual * block.grid.width).sum(axis=1, keepdims=True).clip(1e-9)
    return (likelihood @ gaps.evenly(stretches, block.grid) / as_dated,)


def examples(block: Block, calendar: Calendar, weights: Weights, seed: int) -> Examples:
    """The last clue is what the time phrases say under `weights`, which also guide the sample of cells."""
    scene, bands = Scene(block, calendar), lags.bands(block.mentions, block.grid)
    clues = [*scene.clues(), _phrase_scores(block, weights, bands)]
    offset = np.log(scene.broad * block.grid.width)
    scores = offset + clues[-1]
    for weight, clue in zip(weights.clues, clues, strict=False):
        scores += weight * clue
    truth, rng = block.grid.cell(block.day), np.random.default_rng([seed, int(block.rows[0])])
    cells, correction = weighing.sample_cells(curves.softmax(scores), truth, rng)

    def sampled(values: Floats) -> Floats:
        return np.take_along_axis(values, cells, 1)

    chance = (scene.counts[truth] / calendar.articles).astype(np.float32)
    return Examples(
        block.rows,
        np.stack([sampled(clue) for clue in clues], axis=2),
        sampled(offset) + correction,
        chance,
        block.mentions,
        np.take_along_axis(bands, cells[block.owner], 1),
    )
