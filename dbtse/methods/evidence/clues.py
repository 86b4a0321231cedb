"""The clues: for a block of articles, one (articles, cells) array each, on the scale of log odds.

A dated article is scored as if its own date were unknown, so it is taken out of every count.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from dbtse.methods.evidence.gaps import NO_GAPS, Gaps, Stretches, evenly, holes
from dbtse.methods.evidence.grid import Floats, Grid, Kernel
from dbtse.model.corpus import NO_DAY, Days, Rows
from dbtse.model.mentions import Mentions

BROAD = Kernel(40, 1.2)
_VOLUME = ((Kernel(0.3, 4), 0.2), (Kernel(10, 4), 0.4), (Kernel(60, 4), 0.4))
_OUTLET = ((Kernel(6, 4), 3, 0.1), (Kernel(60, 4), 30, 0.8))
_WEEKDAY_WEIGHT, _OUTLET_WEEKDAY_WEIGHT, _WEEKDAY_VOTE_WEIGHT = 0.7, 0.5, 0.2
_WIDTH_WEIGHT = 0


class Vote(NamedTuple):
    """One way to add up neighbours' days: log(1 + gain * their density / the archive's)."""

    power: float
    relative: bool
    """Whether similarities are measured against the best neighbour's."""
    kernel: Kernel
    gain: float
    start: float
    """Its weight before any learning."""
    kin_only: bool = False
    """Whether only neighbours from the same outlet vote."""


VOTES = {
    "terms": (
        Vote(2, False, Kernel(0.7, 0.05), 10, 0.5),
        Vote(4, False, Kernel(0.7, 0.5), 100, 0.3),
        Vote(6, True, Kernel(0.7, 0.3), 100, 0.3),
        Vote(2, True, Kernel(80, 4), 10, 1),
        Vote(3, False, Kernel(0.7, 0.3), 30, 0, kin_only=True),
    ),
    "wording": (
        Vote(2, False, Kernel(0.7, 0.05), 30, 0.7),
        Vote(4, False, Kernel(0.7, 0.7), 100, 0.2),
        Vote(4, True, Kernel(40, 4), 10, 0.8),
        Vote(3, False, Kernel(0.7, 0.3), 30, 0, kin_only=True),
    ),
    "peers": (
        Vote(3, False, Kernel(0.7, 0.05), 30, 0.2),
        Vote(6, True, Kernel(0.7, 0.5), 100, 0.5),
        Vote(2, True, Kernel(40, 4), 10, 0.3),
    ),
}
"""Dated neighbours by terms and by wording, and undated ones by wording, at their estimated days."""

VOLUME_CLUES = len(_VOLUME) + 1
"""The first so many clues say only when the archive's dated articles appeared."""


def starting_clue_weights(graphs: list[str]) -> Floats:
    """In the order of `Scene.clues`."""
    volume = [*(start for _, start in _VOLUME), _WEEKDAY_WEIGHT]
    outlet = [*(start for *_, start in _OUTLET), _OUTLET_WEEKDAY_WEIGHT]
    votes = [vote.start for graph in graphs for vote in VOTES[graph]]
    return np.array([*volume, *outlet, _WIDTH_WEIGHT, _WEEKDAY_VOTE_WEIGHT, *votes], np.float32)


@dataclass(frozen=True)
class Calendar:
    """When the dated articles appeared."""

    days: Days
    by_outlet: csr_array
    """(outlets, days) counts."""
    total: Floats
    span: float
    """The number of days that they would fill, spread evenly as thick as they typically lie."""

    @classmethod
    def of(cls, day: Days, outlet: NDArray[np.integer], outlets: int) -> Self:
        days, place = np.unique(day, return_inverse=True)
        ones = np.ones(len(day), np.float32)
        by_outlet = csr_array((ones, (outlet, place)), shape=(outlets, len(days)))
        months = np.unique(day // 30, return_counts=True)[1].astype(float)
        span = 30 * len(day) ** 2 / max(np.square(months).sum(), 1)
        return cls(days, by_outlet, np.bincount(place).astype(np.float32), max(span, 90.0))

    @property
    def articles(self) -> float:
        return float(self.total.sum())

    @cached_property
    def holes(self) -> Stretches:
        return holes(self.days, self.total, self.level)

    @property
    def level(self) -> float:
        """Dated articles on a typical day."""
        return max(self.articles, 1) / self.span


class Voters(NamedTuple):
    days: Days
    """(articles, neighbours, samples) one day for a dated neighbour, and several for an estimated one."""
    similarity: Floats
    kin: NDArray[np.bool_]


class Block(NamedTuple):
    """Articles that share a grid."""

    rows: Rows
    grid: Grid
    day: Days
    outlet: NDArray[np.integer]
    not_before: Days
    not_after: Days
    stated: Days
    stranger: NDArray[np.bool_]
    """Whether the article's outlet has next to no dated article, for its size."""
    mentions: Mentions
    owner: Rows
    voters: dict[str, Voters]


class Scene:
    """A block against the calendar."""

    def __init__(self, block: Block, calendar: Calendar, gaps: Gaps = NO_GAPS) -> None:
        self.block, self.calendar, self.grid = block, calendar, block.grid
        self.cells = self.grid.cell(calendar.days)
        self.counts = np.bincount(self.cells, calendar.total, len(self.grid)).astype(np.float32)
        self.week = np.bincount(calendar.days % 7, calendar.total, 7)
        self.usual_week = (self.week + 1) / (self.week.sum() + 7)
        self.dated = np.flatnonzero(block.day != NO_DAY)
        self.own = self.grid.cell(block.day[self.dated])
        self.uncovered = (
            evenly(calendar.holes, self.grid) @ np.diff(calendar.holes).ravel() / self.grid.width
        ).astype(np.float32)
        """The share of each cell's days that are in a hole, and not beside a stray date there."""
        self.uncovered[np.convolve(self.counts * (self.grid.width == 1), np.ones(7), "same") > 0] = 0
        self.in_gaps = gaps.density(self.grid) * np.float32(calendar.span)
        """How thickly the undated articles were presumed to lie there, which their votes must not repeat."""

    def _less_own(self, sums: Floats, each: Floats) -> Floats:
        """`each[c]` is what an article in cell c added to `sums`."""
        if not len(self.dated):
            return sums
        sums = np.broadcast_to(sums, (len(self.block.rows), len(self.grid))).copy()
        sums[self.dated] -= each[self.own]
        return np.maximum(sums, 0, out=sums)

    def volume(self, kernel: Kernel) -> Floats:
        """Dated articles a day, smoothed."""
        spread = self.grid.shape.spread(kernel)
        return self._less_own((self.counts @ spread)[None], spread)

    @cached_property
    def broad(self) -> Floats:
        """The starting point of every score, in dated articles a day."""
        return self.volume(BROAD) + np.float32(1e-9 * self.calendar.level)

    def clues(self) -> Iterator[Floats]:
        yield from self._volume_clues()
        yield from self._outlet_clues()
        # A wide cell averages away the peaks within it, and this makes up for that.
        yield np.log(self.grid.width[None] ** (0.25 * self.grid.shape.moving), dtype=np.float32)
        yield self._weekday_vote(self.block.voters["terms"])
        for graph, voters in self.block.voters.items():
            for vote in VOTES[graph]:
                yield self._vote_clue(voters, vote)

    def _volume_clues(self) -> Iterator[Floats]:
        for kernel, _ in _VOLUME:
            # Half an article's worth of doubt, so that a few dates do not rule out the days between.
            doubt = np.float32(0.5 - kernel.beyond(0.5)) + self.broad / 50
            yield np.log((self.volume(kernel) + doubt) / (self.broad + doubt))
        yield self._weekday_clue(self.week[None], np.full(7, 1 / 7), 5)

    def _weekday_clue(self, counts: NDArray[np.number], usual: NDArray[np.floating], doubt: float) -> Floats:
        if len(self.dated):
            counts = np.broadcast_to(counts, (len(self.block.rows), 7)).copy()
            counts[self.dated, self.block.day[self.dated] % 7] -= 1
        return self._by_weekday(counts, usual, doubt)

    def _by_weekday(self, counts: NDArray[np.number], usual: NDArray[np.floating], doubt: float) -> Floats:
        odds = np.log((counts + doubt) / (counts.sum(axis=1, keepdims=True) * usual + doubt))
        return odds.astype(np.float32) @ (
            (self.grid.centre % 7 == np.arange(7)[:, None]) & (self.grid.width == 1)
        )

    def _outlet_clues(self) -> Iterator[Floats]:
        """How the outlet's share of the archive varies with the day."""
        outlets, place = np.unique(self.block.outlet, return_inverse=True)
        published = self.calendar.by_outlet[outlets]

        def tally(column: NDArray[np.integer], columns: int) -> csr_array:
            parts = published.data, column[published.indices], published.indptr
            return csr_array(parts, shape=(len(outlets), columns))

        weekdays = tally(self.calendar.days % 7, 7).toarray()
        counts = tally(self.cells, len(self.grid))
        sizes = weekdays.sum(axis=1)[place] - (self.block.day != NO_DAY)
        share = (sizes / max(self.calendar.articles - bool(len(self.dated)), 1)).astype(np.float32)[:, None]
        for kernel, days, _ in _OUTLET:
            spread, doubt = self.grid.shape.spread(kernel), np.float32(1 / days)
            seen = self._less_own((counts @ spread)[place], spread)
            yield np.log((seen + doubt) / (share * self.volume(kernel) + doubt))
        yield self._weekday_clue(weekdays[place], self.usual_week, 3)

    def _weekday_vote(self, voters: Voters) -> Floats:
        """A weekly column or report is like its own earlier issues."""
        weights = (voters.similarity / 0.3) ** 2
        counts = np.einsum("ijk,ij->ik", voters.days % 7 == np.arange(7), weights)
        return self._by_weekday(counts, self.usual_week, 1)

    def _vote_clue(self, voters: Voters, vote: Vote) -> Floats:
        articles, _, samples = voters.days.shape
        unit = voters.similarity.max(axis=1, keepdims=True) + 0.02 if vote.relative else 0.3
        gain = vote.gain * max(self.calendar.span, 400) / 400 / samples
        similarity = voters.similarity * voters.kin if vote.kin_only else voters.similarity
        weights = np.repeat((similarity / unit) ** vote.power * np.float32(gain), samples)
        indptr = np.arange(articles + 1, dtype=np.int32) * np.int32(voters.days[0].size)
        votes = csr_array((weights, self.grid.cell(voters.days).ravel(), indptr), (articles, len(self.grid)))
        density = (votes if samples == 1 else votes.toarray()) @ self.grid.shape.spread(vote.kernel)
        volume = self.volume(vote.kernel) / np.float32(self.calendar.level)
        least = self.uncovered if samples == 1 else np.maximum(self.uncovered, self.in_gaps)
        density /= np.maximum(volume + np.float32(0.05), least)
        density += 1
        return np.log(density, out=density)
