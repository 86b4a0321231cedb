"""The method of Uejima, Miura and Shioya: topics, events, a vote, and a curve."""

from dataclasses import dataclass
from functools import partial
from typing import ClassVar

import numpy as np
from scipy.sparse import csr_array

from dbtse.contracts.toolkit import Toolkit
from dbtse.errors import InputError
from dbtse.methods.events import NO_EVENT, single_pass
from dbtse.methods.timestamp import Integers, best_day, curve_heights, day_shares, vote
from dbtse.methods.top_terms import top_terms
from dbtse.methods.topics import discover_topics, em, presence_of
from dbtse.model.corpus import NO_ROW, Corpus, Days, Neighbors
from dbtse.model.dating import Dating, Events, Topics
from dbtse.plugins.nearest import reasons

_RANGES = {
    "k": (1, 200),
    "em_iterations": (0, 1000),
    "topics": (1, 1000),
    "event_threshold": (0, 1),
    "decay": (0, 1),
    "window": (0, 10**6),
    "tolerance": (0, 366),
}


@dataclass(frozen=True)
class Uejima:
    """Uejima et al.: EM topics, single-pass events, a k-NN vote and a timestamp curve."""

    k: int = 3
    em_iterations: int = 10
    topics: int = 10
    """The most topics to discover in an archive with no labels."""
    event_threshold: float = 0.1
    decay: float = 0.97
    window: int = 90
    tolerance: int = 7

    knn: ClassVar[str] = "sql"

    def __post_init__(self) -> None:
        for name, (low, high) in _RANGES.items():
            if not low <= getattr(self, name) <= high:
                raise InputError(f"{name.replace('_', '-')} must be between {low} and {high}")

    def estimate(self, corpus: Corpus, toolkit: Toolkit) -> Dating:
        topics = self.find_topics(corpus, toolkit)
        topic = topics.posteriors.argmax(axis=1)
        event, event_topic = self.find_events(corpus, toolkit, topic)
        rows, dated = corpus.undated, corpus.dated
        neighbors = self._neighbors(corpus, toolkit, topic)
        their_events = np.where(neighbors.rows == NO_ROW, NO_EVENT, event[neighbors.rows])
        shares = np.zeros(len(corpus))
        shares[dated] = day_shares(event[dated], corpus.day[dated])
        terms = top_terms(corpus.vectors, event, len(event_topic), corpus.terms)
        event[rows] = vote(their_events, neighbors.similarity)
        heights = curve_heights(
            neighbors.similarity, shares[neighbors.rows], their_events == event[rows, None]
        )
        day_for = partial(best_day, corpus.day[neighbors.rows], heights, decay=self.decay)
        day = day_for(self.tolerance)
        return Dating(
            rows,
            day,
            reasons(corpus, rows, day),
            neighbors=neighbors,
            topics=topics,
            events=Events(event, event_topic, terms),
            day_for=day_for,
        )

    def find_topics(self, corpus: Corpus, toolkit: Toolkit) -> Topics:
        """From the archive's labels, or discovered where it has none and named after their terms."""
        with toolkit.progress.stage("Fitting topics"):
            labels, labelled = corpus.topic, bool(corpus.topics)
            if not labelled:
                labels = discover_topics(corpus.vectors, self.topics, np.random.default_rng(toolkit.seed))
            count = max(int(labels.max()) + 1, 1)
            posteriors = em(presence_of(corpus.counts), labels, count, self.em_iterations, hold=labelled)
            terms = top_terms(corpus.vectors, posteriors.argmax(axis=1), count, corpus.terms)
        names = corpus.topics or [f"{n + 1}: {' '.join(top[:3])}".strip() for n, top in enumerate(terms)]
        return Topics(names, posteriors, terms)

    def find_events(self, corpus: Corpus, toolkit: Toolkit, topic: Integers) -> tuple[Integers, Integers]:
        """The event of each article (NO_EVENT for the undated), and the topic of each event."""
        dated = corpus.dated
        dated = dated[np.lexsort((corpus.instant[dated], corpus.day[dated]))]
        present = np.unique(topic[dated])
        members = [dated[topic[dated] == one] for one in present]
        blocks = ((corpus.vectors[rows], corpus.day[rows]) for rows in members)
        event = np.full(len(corpus), NO_EVENT)
        event_topic: list[int] = []
        with toolkit.progress.stage("Clustering events", len(dated)) as advance:
            for place, found in enumerate(toolkit.workers.map(_cluster, blocks, self)):
                event[members[place]] = found + len(event_topic)
                event_topic += [present[place]] * (found.max() + 1)
                advance(len(found))
        return event, np.array(event_topic, np.int64)

    def _neighbors(self, corpus: Corpus, toolkit: Toolkit, topic: Integers) -> Neighbors:
        """Among the dated articles of the article's topic, or of all topics where that finds none."""
        rows, dated = corpus.undated, corpus.dated
        found = Neighbors.none(len(rows), self.k)
        with toolkit.progress.stage("Searching for neighbours", len(rows)) as advance:
            for one in np.unique(topic[rows]):
                own = topic[rows] == one
                found.rows[own], found.similarity[own] = toolkit.search(
                    rows[own], dated[topic[dated] == one], self.k
                )
                advance(own.sum())
            alone = found.rows[:, 0] == NO_ROW
            found.rows[alone], found.similarity[alone] = toolkit.search(rows[alone], dated, self.k)
        return found


def _cluster(block: tuple[csr_array, Days], method: Uejima) -> Integers:
    return single_pass(*block, method.event_threshold, method.decay, method.window)
