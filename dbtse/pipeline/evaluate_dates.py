"""Scoring dating methods on the user's own archive, by hiding dates that it knows. No run is stored."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dbtse.contracts.analyzer import DEFAULT_ANALYZER
from dbtse.errors import InputError
from dbtse.methods.holdout import Mask, calibration_error, errors, gap_split, middle_day, paper_split
from dbtse.model.corpus import NO_DAY, NO_TOPIC, Corpus, Days
from dbtse.model.dating import CONFIDENCE_DAYS, Dating
from dbtse.pipeline.archive import Archive
from dbtse.pipeline.corpus import Loaded, choose_knn, load_corpus, toolkit_for
from dbtse.pipeline.estimate import DEFAULT_METHOD, run_estimator
from dbtse.pipeline.outlets import find_outlets
from dbtse.plugins import registry

TOLERANCES = (0, 1, 7, 14, 30)
MIDDLE_DAY = "middle day"
PAPER_SHARE = 0.18
_FEWEST_DATED = 10


class Setting(NamedTuple):
    label: str
    method: str
    options: Mapping[str, Any]


def _with_and_without_em(k: int) -> list[Setting]:
    return [
        Setting("uejima with EM", "uejima", {"k": k}),
        Setting("uejima without EM", "uejima", {"k": k, "em_iterations": 0}),
    ]


PAPER_TABLES = {
    "k": [Setting(f"uejima k={k}", "uejima", {"k": k}) for k in (1, 3, 5, 10, 20)],
    "em": [Setting(f"uejima EM={n}", "uejima", {"k": 3, "em_iterations": n}) for n in (0, 5, 10, 20)],
    "on-topic": _with_and_without_em(5),
    "month": _with_and_without_em(5),
}


class Honesty(NamedTuple):
    """Each is None for a method that makes no such claim."""

    claimed_within_7: float | None
    """The percent that its confidence promised."""
    calibration_error: float | None
    interval_cover: float | None
    """The percent of its 80% intervals that held the truth."""


@dataclass
class Trials:
    """One method's answers for the hidden articles. Each list has an array for each split."""

    label: str
    truth: list[Days] = field(default_factory=list)
    errors: dict[int, list[NDArray[np.float64]]] = field(default_factory=dict)
    """By tolerance, since a method may pick its day anew for each."""
    outlets: list[NDArray[np.object_]] = field(default_factory=list)
    confidence: list[NDArray[np.floating]] = field(default_factory=list)
    covered: list[NDArray[np.bool_]] = field(default_factory=list)
    """Whether the 80% interval held the truth. Like `confidence`, empty for a method that gives none."""

    def add(self, dating: Dating, scored: Mask, truth: Days, outlets: NDArray[np.object_]) -> None:
        self.truth.append(truth)
        self.outlets.append(outlets)
        for tolerance in TOLERANCES:
            guess = dating.day_for(tolerance) if dating.day_for else dating.day
            self.errors.setdefault(tolerance, []).append(errors(guess[scored], truth))
        if dating.confidence is not None:
            self.confidence.append(dating.confidence[scored])
        if dating.earliest is not None and dating.latest is not None:
            self.covered.append((dating.earliest[scored] <= truth) & (truth <= dating.latest[scored]))

    def honesty(self) -> Honesty:
        """Over the articles that got an estimate."""
        missed = np.concatenate(self.errors[CONFIDENCE_DAYS])
        answered = np.isfinite(missed)
        claimed = error = cover = None
        if self.confidence and answered.any():
            confidence = np.nan_to_num(np.concatenate(self.confidence))
            claimed = round(float(100 * confidence.mean()), 1)
            error = round(calibration_error(confidence[answered], missed[answered] <= CONFIDENCE_DAYS), 3)
        if self.covered and answered.any():
            cover = round(float(100 * np.concatenate(self.covered)[answered].mean()), 1)
        return Honesty(claimed, error, cover)

    def within(self, tolerance: int) -> float:
        """Percent, as the mean of the splits."""
        return float(100 * np.mean([np.mean(split <= tolerance) for split in self.errors[tolerance]]))

    @property
    def median_error(self) -> float:
        return float(np.median(np.concatenate(self.errors[7])))

    def by_month(self, tolerance: int = 14) -> dict[str, float]:
        """Percent within the tolerance, by the month of the true date."""
        days, place = np.unique(np.concatenate(self.truth), return_inverse=True)
        months = np.array([date.fromordinal(day).isoformat()[:7] for day in days.tolist()])[place]
        hits = np.concatenate(self.errors[tolerance]) <= tolerance
        return {month: float(100 * hits[months == month].mean()) for month in np.unique(months).tolist()}


def evaluate_dates(
    archive: Archive,
    methods: Iterable[str] = (),
    *,
    options: Mapping[str, Any] | None = None,
    table: str | None = None,
    dated: float | None = None,
    outlets: str | Iterable[str] | None = None,
    between: tuple[date, date] | None = None,
    splits: int = 5,
    analyzer: str = DEFAULT_ANALYZER,
    knn: str | None = None,
    seed: int = 0,
) -> list[Trials]:
    """The two baselines, then each method, or each row of one of the paper's tables.

    A random share `dated` of the dates is kept (18% if not given), and the rest are scored. With `outlets`
    or `between`, just those articles are scored, and the others keep their dates unless `dated` is given.
    """
    if (dated is not None and not 0 < dated < 1) or splits < 1:
        raise InputError("--dated is a share between 0 and 1, and --splits is at least 1")
    settings = _settings(list(methods), options or {}, table)
    estimators = [registry.create("estimator", setting.method, setting.options) for setting in settings]
    results = [Trials(MIDDLE_DAY), *(Trials(setting.label) for setting in settings)]
    with archive.writing():
        loaded = _load(archive, analyzer, on_topic=table == "on-topic")
        corpus = loaded.corpus
        gap = _gap(corpus, find_outlets(archive, outlets), between)
        splits = 1 if gap is not None and dated is None else splits
        toolkit = toolkit_for(archive, loaded, choose_knn(knn, len(corpus) * splits), seed)
        with archive.progress.stage("Evaluating", splits * len(settings)) as advance:
            for number in range(splits):
                shown = _hide(corpus, dated, gap, np.random.default_rng([seed, number]))
                rows = shown.undated
                scored = corpus.day[rows] != NO_DAY if gap is None else gap[rows]
                answers = (
                    scored,
                    corpus.day[rows[scored]],
                    np.array(corpus.outlets, object)[corpus.outlet[rows[scored]]],
                )
                middle = np.full(len(rows), middle_day(shown.day[shown.dated]))
                results[0].add(Dating(rows, middle, [None] * len(rows)), *answers)
                for setting, estimator, trials in zip(settings, estimators, results[1:], strict=True):
                    trials.add(run_estimator(setting.method, estimator, shown, toolkit), *answers)
                    advance(1)
    return results


def _gap(corpus: Corpus, outlets: list[str] | None, between: tuple[date, date] | None) -> Mask | None:
    """The dated articles of those outlets within those days."""
    if not outlets and not between:
        return None
    gap = corpus.day != NO_DAY
    if outlets:
        gap &= np.isin(corpus.outlets, outlets)[corpus.outlet]
    if between:
        if between[0] > between[1]:
            raise InputError(f"the range starts on {between[0]}, after its end on {between[1]}")
        gap &= (corpus.day >= between[0].toordinal()) & (corpus.day <= between[1].toordinal())
    if not gap.any():
        raise InputError("no dated article is in that outlet or range, so there is nothing to hide")
    if gap.sum() == len(corpus.dated):
        raise InputError("that would hide every date, and leave nothing to learn from")
    return gap


def _settings(methods: list[str], options: Mapping[str, Any], table: str | None) -> list[Setting]:
    if table is None:
        chosen = [
            Setting(method, method, options) for method in methods or [DEFAULT_METHOD] if method != "nearest"
        ]
    elif table not in PAPER_TABLES:
        raise InputError(f"--table takes {', '.join(PAPER_TABLES)}, not {table!r}")
    elif set(methods) - {"uejima"}:
        raise InputError("the paper's tables are of its own method, so --table takes no other --method")
    else:
        chosen = [setting._replace(options={**options, **setting.options}) for setting in PAPER_TABLES[table]]
    return [Setting("nearest", "nearest", {}), *chosen]


def _load(archive: Archive, analyzer: str, *, on_topic: bool) -> Loaded:
    only = archive.db.columns("dating.labelled")[0] if on_topic else None
    usable = archive.db.row("articles.totals").dated if only is None else len(only)
    if usable < _FEWEST_DATED:
        kind = "dated articles with a topic label" if on_topic else "dated articles"
        raise InputError(
            f"evaluating hides known dates, so it needs at least {_FEWEST_DATED} {kind}; there are {usable}"
        )
    return load_corpus(archive, analyzer, only)


def _hide(corpus: Corpus, share: float | None, gap: Mask | None, rng: np.random.Generator) -> Corpus:
    dated = corpus.day != NO_DAY
    if gap is None:
        split = paper_split(dated, corpus.topic != NO_TOPIC, share or PAPER_SHARE, rng)
    else:
        split = gap_split(dated, gap, share, rng)
    return corpus.hiding(dates=split.hidden_dates, topics=split.hidden_topics)
