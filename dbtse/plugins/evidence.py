"""The default dating method."""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from dbtse.contracts.toolkit import Toolkit
from dbtse.methods.events import NO_EVENT
from dbtse.methods.evidence import habits, scoring
from dbtse.methods.evidence.case import Case, stated_days
from dbtse.methods.evidence.clues import Calendar
from dbtse.methods.evidence.gaps import BEYOND, Gaps
from dbtse.methods.evidence.grid import Windows
from dbtse.methods.evidence.learning import Lessons, Round, find_gaps, find_latest, learn
from dbtse.methods.evidence.model import Model
from dbtse.methods.evidence.suspects import contradicted, piled_up, wrong_share
from dbtse.methods.evidence.verdicts import shown_neighbors, verdicts
from dbtse.methods.evidence.weighing import Weights
from dbtse.methods.timestamp import vote
from dbtse.methods.top_terms import top_terms
from dbtse.model.corpus import NO_DAY, NO_ROW, Corpus, Neighbors, Rows
from dbtse.model.dating import Census, Dating, Events, Suspects
from dbtse.model.mentions import Mentions
from dbtse.plugins.evidence_case import read_texts, term_neighbors, wording_graphs
from dbtse.plugins.nearest import NO_TERM
from dbtse.plugins.uejima import Uejima

NO_EVIDENCE = "no evidence: it names no date and is like no dated article"
NOTHING_STATED = "the archive has no dated article, and its text states no date"
CONTRADICTED = "its content points to another day"
PILED_UP = "far more articles have this date than their content bears out, as on a crawl day or 1 January"
_FEWEST_TO_CHECK = 10


@dataclass(frozen=True)
class Evidence:
    """Weighs neighbours, shared wording, outlets and time phrases, as learned from the archive itself."""

    time_expressions: bool = True
    """Whether to use what the text says about time."""
    wording: bool = True
    """Whether to use articles that share runs of words."""
    peers: bool = True
    """Whether undated articles that share wording inform one another."""
    events: bool = True
    """Whether to find topics and events too. The dates do not depend on them."""

    knn: ClassVar[str] = "memory"

    def estimate(self, corpus: Corpus, toolkit: Toolkit) -> Dating:
        progress = toolkit.progress
        mentions, runs = read_texts(corpus, toolkit, phrases=self.time_expressions, runs=self.wording)
        repeated = habits.habitual_terms(corpus), habits.habitual_passages(corpus, mentions)
        with progress.stage("Searching for neighbours"):
            graphs = {"terms": term_neighbors(corpus, toolkit, np.arange(len(corpus)), repeated[0])}
            graphs |= wording_graphs(corpus, toolkit, runs, peers=self.peers)
        del runs
        dated = corpus.dated
        case = _case(
            corpus, toolkit, mentions, repeated[1], graphs, Census(corpus.day[dated], corpus.outlet[dated])
        )
        with progress.stage("Checking the given dates"):
            piled = dated[piled_up(corpus.day[dated], case.voters(dated)["terms"])]
            case = case.hiding(piled)
            lessons = Lessons(case, toolkit.seed)
            first = lessons.weights()
            wrong, share = _contradicted(case, np.setdiff1d(dated, piled), first, None)
            case = case.hiding(wrong)
        with progress.stage("Learning the weights"):
            first = lessons.weights(wrong) if len(wrong) > len(dated) / 200 else first
            gaps = find_gaps(case, first)
            case = replace(case, windows=case.windows.widened(*gaps.reach))
            alone, together, case = learn(case, lessons, first, wrong, gaps)
        with progress.stage("Weighing the evidence"):
            dating = _dating(case, together, gaps, piled, wrong)
        dating = replace(
            dating, model=Model(*alone, gaps.lift[: 2 * len(BEYOND)], share, *repeated).to_bytes()
        )
        return _with_events(corpus, toolkit, dating) if self.events else dating

    def update(
        self, corpus: Corpus, toolkit: Toolkit, model: bytes, fresh: Rows, census: Census
    ) -> Dating | None:
        if (known := Model.from_bytes(model)) is None:
            return None
        mentions, runs = read_texts(corpus, toolkit, phrases=self.time_expressions, runs=self.wording)
        graphs = {"terms": term_neighbors(corpus, toolkit, fresh, known.habitual_terms)}
        graphs |= wording_graphs(corpus, toolkit, runs, peers=False)
        case = _case(corpus, toolkit, mentions, known.habitual_passages, graphs, census)
        learned = Round(known.weights, known.correction)
        # An article from after the archive's end has no contemporaries yet to bear its date out.
        end = case.calendar.holes[-1, 0] if len(census.day) else NO_DAY
        dated = fresh[(corpus.day[fresh] != NO_DAY) & (corpus.day[fresh] < end)]
        wrong, _ = _contradicted(case, dated, known.weights, known.wrong_share)
        case = replace(case, day=case.hiding(wrong).day)
        gaps = find_latest(case, fresh, known.weights, known.lift)
        return _dating(
            replace(case, windows=case.windows.widened(*gaps.reach)), learned, gaps, fresh[:0], wrong
        )


def _case(
    corpus: Corpus,
    toolkit: Toolkit,
    mentions: Mentions,
    passages: habits.Codes,
    graphs: dict[str, Neighbors],
    census: Census,
) -> Case:
    mentions = habits.in_outlets(
        mentions, habits.hashes(corpus.outlets)[corpus.outlet[mentions.row]], passages
    )
    calendar = Calendar.of(*census, len(corpus.outlets) + 1)
    stated = stated_days(mentions, len(corpus), len(census.day))
    return Case(
        corpus, mentions, stated, graphs, Windows.over(census.day), calendar, corpus.day, toolkit.workers
    )


def _contradicted(case: Case, rows: Rows, weights: Weights, share: float | None) -> tuple[Rows, float]:
    """The dated rows whose content speaks against their day, and the share of dates that are wrong."""
    if not len(rows) or case.calendar.articles < _FEWEST_TO_CHECK:
        return rows[:0], share or wrong_share(np.empty(0, np.float32))
    day, _, odds = case.arrays(scoring.checks, rows, weights)
    share = share or wrong_share(odds)
    return rows[contradicted(case.day[rows], day, odds, share)], share


def _dating(case: Case, learned: Round, gaps: Gaps, piled: Rows, wrong: Rows) -> Dating:
    corpus = case.corpus
    undated, doubted = corpus.undated, np.union1d(piled, wrong)
    found = verdicts(case, np.union1d(undated, doubted), learned, gaps)
    own, other = found.of(undated), found.of(doubted)
    empty = np.diff(corpus.vectors.indptr)[undated] == 0
    otherwise = NO_EVIDENCE if case.calendar.articles else NOTHING_STATED
    reason = [
        None if day != NO_DAY else NO_TERM if blank else otherwise
        for day, blank in zip(own.day.tolist(), empty.tolist(), strict=True)
    ]
    # An article of a pile may really be of that day.
    doubtful = abs(other.day - corpus.day[doubted]) > 1
    why = np.where(np.isin(doubted, piled), PILED_UP, CONTRADICTED)[doubtful].tolist()
    return Dating(
        undated,
        own.day,
        reason,
        own.earliest,
        own.latest,
        own.confidence,
        neighbors=shown_neighbors(case, undated),
        curves=own.curves,
        suspects=Suspects(
            doubted[doubtful],
            other.day[doubtful],
            other.confidence[doubtful],
            why,
            shown_neighbors(case, doubted[doubtful]),
        ),
    )


def _with_events(corpus: Corpus, toolkit: Toolkit, dating: Dating) -> Dating:
    """The paper's topics and events. An undated article joins its neighbours' near its estimated day."""
    paper = Uejima(em_iterations=1)
    if len(corpus.topics) == 1:
        # One label tells no two articles apart.
        corpus = corpus.hiding(dates=np.zeros(len(corpus), bool), topics=np.ones(len(corpus), bool))
    topics = paper.find_topics(corpus, toolkit)
    event, topic = paper.find_events(corpus, toolkit, topics.posteriors.argmax(axis=1))
    terms = top_terms(corpus.vectors, event, len(topic), corpus.terms)
    assert dating.neighbors
    rows, similarity = dating.neighbors
    near = (
        (rows != NO_ROW)
        & (similarity > paper.event_threshold)
        & (abs(corpus.day[rows] - dating.day[:, None]) <= 30)
    )
    event[dating.rows] = vote(np.where(near, event[rows], NO_EVENT), similarity * near)
    return replace(dating, topics=topics, events=Events(event, topic, terms))
