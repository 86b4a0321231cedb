"""All that is known about the articles, and the cutting of it into blocks that share a grid."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from dbtse.contracts.toolkit import Workers
from dbtse.methods.evidence.clues import Block, Calendar, Voters
from dbtse.methods.evidence.grid import Windows, as_days
from dbtse.methods.sparse import spans
from dbtse.model.corpus import NO_DAY, NO_ROW, Corpus, Days, Neighbors, Rows
from dbtse.model.mentions import Kind, Mentions

_BLOCK = 512
_FEW_DATED = 20


@dataclass(frozen=True)
class Case:
    corpus: Corpus
    mentions: Mentions
    stated: Days
    graphs: dict[str, Neighbors]
    """For each kind of vote, every article's neighbours."""
    windows: Windows
    calendar: Calendar
    day: Days
    """The given days that may be used."""
    workers: Workers
    samples: Days | None = None
    """(articles, SAMPLES) likely days of the undated articles, once there are any."""

    def hiding(self, rows: Rows) -> Self:
        day = self.day.copy()
        day[rows] = NO_DAY
        known = day != NO_DAY
        calendar = Calendar.of(day[known], self.corpus.outlet[known], len(self.corpus.outlets))
        return replace(self, day=day, calendar=calendar)

    def voters(self, rows: Rows) -> dict[str, Voters]:
        voters = {}
        for name, graph in self.graphs.items():
            days = self.samples if name == "peers" else self.day[:, None]
            if days is not None:
                theirs = days[graph.rows[rows]]
                known = (theirs[:, :, 0] != NO_DAY) & (graph.rows[rows] != NO_ROW)
                kin = self.corpus.outlet[graph.rows[rows]] == self.corpus.outlet[rows, None]
                voters[name] = Voters(theirs, graph.similarity[rows] * known, kin)
        return voters

    def likely_day(self, rows: Rows) -> Days:
        """A rough guess that picks each article's window: what it states, else where its neighbours crowd."""
        typical = np.full(len(rows), self.windows.origin + self.windows.shape.length // 2)
        if not self.windows.single:
            for span in spans(len(rows), 8192):
                typical[span] = _crowded_day(list(self.voters(rows[span]).values())[:2], typical[span])
        return self.within_bounds(rows, np.where(self.stated[rows] == NO_DAY, typical, self.stated[rows]))

    def within_bounds(self, rows: Rows, day: Days) -> Days:
        high = self.corpus.not_after[rows]
        return np.minimum(
            np.maximum(day, self.corpus.not_before[rows]), np.where(high == NO_DAY, 2**30, high)
        )

    def _strangers(self) -> NDArray[np.bool_]:
        outlet, undated = self.corpus.outlet, self.day == NO_DAY
        expected = np.bincount(outlet, undated) * self.calendar.articles / max(undated.sum(), 1)
        dated = self.calendar.by_outlet.sum(axis=1)[: len(expected)]
        return undated & ((dated < _FEW_DATED) & (dated < expected / 10) & (expected > 5))[outlet]

    def blocks(self, rows: Rows, near: Days | None = None) -> Iterator[Block]:
        window = self.windows.around(self.likely_day(rows) if near is None else near)
        corpus, stranger = self.corpus, self._strangers()
        for number in np.unique(window).tolist():
            alike = rows[window == number]
            for span in spans(len(alike), _BLOCK):
                own = alike[span]
                facts = (self.day, corpus.outlet, corpus.not_before, corpus.not_after, self.stated, stranger)
                day, outlet, low, high, stated, strange = (fact[own] for fact in facts)
                grid = self.windows.grid(number)
                yield Block(
                    own,
                    grid,
                    day,
                    outlet,
                    low,
                    high,
                    stated,
                    strange,
                    *self.mentions.of(own),
                    self.voters(own),
                )

    def map(
        self, function: Callable[..., Any], rows: Rows, *shared: Any, near: Days | None = None
    ) -> Iterator[tuple[Rows, Any]]:
        """The rows of each block, with `function(block, calendar, *shared)`."""
        return self.workers.map(_with_rows, self.blocks(rows, near), function, self.calendar, *shared)

    def arrays(self, function: Callable[..., tuple], rows: Rows, *shared: Any) -> list[NDArray[Any]]:
        """What a function that returns a tuple of arrays gives for some ascending rows, in their order."""
        done, results = zip(*self.map(function, rows, *shared), strict=True)
        order = np.argsort(np.concatenate(done))
        return [np.concatenate(parts)[order] for parts in zip(*results, strict=True)]


def _with_rows(block: Block, function: Callable[..., Any], *shared: Any) -> tuple[Rows, Any]:
    return block.rows, function(block, *shared)


def _crowded_day(voters: list[Voters], otherwise: Days) -> Days:
    if not voters:
        return otherwise
    days = np.hstack([one.days[:, :, 0] for one in voters])
    weights = np.hstack([one.similarity for one in voters]) ** 3
    support = np.einsum("ijk,ik->ij", abs(days[:, :, None] - days[:, None]) < 120, weights) * (weights > 0)
    best = np.arange(len(days)), (support + weights / 10).argmax(axis=1)
    return np.where(weights[best] > 0, days[best], otherwise)


def stated_days(mentions: Mentions, articles: int, dated: int) -> Days:
    """Each article's dateline. With few dated articles to go by, its first full date will do."""
    full = (mentions.kind == Kind.DATE) & (mentions.year > 0)
    stated = np.full(articles, NO_DAY, np.int32)
    for usable in (full & (dated < _FEW_DATED), mentions.dateline):
        rows, first = np.unique(mentions.row[usable], return_index=True)
        chosen = mentions[np.flatnonzero(usable)[first]]
        stated[rows] = as_days(chosen.year, chosen.month, chosen.day)
    return stated
