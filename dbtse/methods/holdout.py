"""Hiding known answers as Uejima et al. do (section 6.2), and scoring guesses against them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dbtse.model.corpus import NO_DAY, Days

Mask = NDArray[np.bool_]


class Split(NamedTuple):
    hidden_dates: Mask
    hidden_topics: Mask


def paper_split(dated: Mask, labelled: Mask, share: float, rng: np.random.Generator) -> Split:
    """Of the dated articles with a label, 1% keep topic and date and 1% the topic alone.

    `share` of all the dated articles keep the date alone, and the rest keep neither.
    """
    pool = rng.permutation(np.flatnonzero(dated & labelled))
    keep_topic = pool[: len(pool) // 100 * 2]
    others = rng.permutation(np.setdiff1d(np.flatnonzero(dated), keep_topic))
    split = Split(dated.copy(), np.ones(len(dated), bool))
    split.hidden_topics[keep_topic] = False
    split.hidden_dates[keep_topic[::2]] = False
    split.hidden_dates[others[: np.clip(int(dated.sum() * share), 1, len(others) - 1)]] = False
    return split


def middle_day(days: Days) -> int:
    """The baseline that ignores the text: the median of the known days."""
    return int(np.sort(days)[(len(days) - 1) // 2])


def errors(guess: Days, truth: Days) -> NDArray[np.float64]:
    """Days off. An article with no estimate misses at every tolerance."""
    return np.where(guess == NO_DAY, np.inf, np.abs(guess - truth))


def gap_split(dated: Mask, gap: Mask, share: float | None, rng: np.random.Generator) -> Split:
    """The gap loses its dates and topics. So does all but `share` of the rest, if that is given."""
    hidden = gap & dated
    if share is not None:
        others = rng.permutation(np.flatnonzero(dated & ~gap))
        hidden[others[max(int(len(others) * share), 1) :]] = True
    return Split(hidden, hidden)


def calibration_error(confidence: NDArray[np.floating], right: Mask) -> float:
    """The mean gap between what was claimed and what came true, over ten bands of confidence."""
    band = np.minimum(confidence * 10, 9).astype(int)
    return float(np.abs(np.bincount(band, confidence - right)).sum() / len(band))
