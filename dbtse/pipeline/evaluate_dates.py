"""Scoring dating methods on the user's own archive, by hiding dates that it knows. No run is stored."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dbtse.contracts.analyzer import DEFAULT_ANALYZER
from dbtse.errors import InputError
from dbtse.methods.holdout import errors, middle_day, paper_split
from dbtse.model.corpus import NO_DAY, NO_TOPIC, Corpus, Days
from dbtse.pipeline.archive import Archive
from dbtse.pipeline.corpus import Loaded, choose_knn, load_corpus, toolkit_for
from dbtse.pipeline.estimate import DEFAULT_METHOD, run_estimator
from dbtse.plugins import registry

TOLERANCES = (0, 1, 7, 14, 30)
MIDDLE_DAY = "middle day"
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


@dataclass
class Trials:
    """One method's answers for the hidden articles. Each list has an array for each split."""

    label: str
    truth: list[Days] = field(default_factory=list)
    errors: dict[int, list[NDArray[np.float64]]] = field(default_factory=dict)
    """By tolerance, since a method may pick its day anew for each."""

    def add(self, truth: Days, guesses: Mapping[int, Days]) -> None:
        self.truth.append(truth)
        for tolerance, guess in guesses.items():
            self.errors.setdefault(tolerance, []).append(errors(guess, truth))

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
    dated: float = 0.18,
    splits: int = 5,
    analyzer: str = DEFAULT_ANALYZER,
    knn: str | None = None,
    seed: int = 0,
) -> list[Trials]:
    """The two baselines, then each method, or each row of one of the paper's tables."""
    if not 0 < dated < 1 or splits < 1:
        raise InputError("--dated is a share between 0 and 1, and --splits is at least 1")
    settings = _settings(list(methods), options or {}, table)
    estimators = [registry.create("estimator", setting.method, setting.options) for setting in settings]
    results = [Trials(MIDDLE_DAY), *(Trials(setting.label) for setting in settings)]
    with archive.writing():
        loaded = _load(archive, analyzer, on_topic=table == "on-topic")
        corpus = loaded.corpus
        toolkit = toolkit_for(archive, loaded, choose_knn(knn, len(corpus) * splits), seed)
        with archive.progress.stage("Evaluating", splits * len(settings)) as advance:
            for number in range(splits):
                shown = _hide(corpus, dated, np.random.default_rng([seed, number]))
                scored = corpus.day[shown.undated] != NO_DAY
                truth = corpus.day[shown.undated][scored]
                results[0].add(
                    truth, dict.fromkeys(TOLERANCES, np.full_like(truth, middle_day(shown.day[shown.dated])))
                )
                for setting, estimator, trials in zip(settings, estimators, results[1:], strict=True):
                    dating = run_estimator(setting.method, estimator, shown, toolkit)
                    trials.add(
                        truth,
                        {
                            m: (dating.day_for(m) if dating.day_for else dating.day)[scored]
                            for m in TOLERANCES
                        },
                    )
                    advance(1)
    return results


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


def _hide(corpus: Corpus, share: float, rng: np.random.Generator) -> Corpus:
    split = paper_split(corpus.day != NO_DAY, corpus.topic != NO_TOPIC, share, rng)
    return corpus.hiding(dates=split.hidden_dates, topics=split.hidden_topics)
