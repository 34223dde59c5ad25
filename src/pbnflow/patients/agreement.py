"""Whether the personalised model agrees with what was observed, beside simpler predictors."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from pbnflow.compiled import Floats

GREATEST_P = 0.01
_SHUFFLES, _RESAMPLES = 1999, 1000
_ROUNDING = 1e-9
Predictor = Literal["model", "expression", "mutation", "beside"]


def _standardised(rows: Floats) -> Floats:
    centred = rows - rows.mean(axis=-1, keepdims=True)
    length = np.linalg.norm(centred, axis=-1, keepdims=True)
    return np.divide(centred, length, out=np.zeros_like(centred), where=length > _ROUNDING)


def _scaled_ranks(rows: Floats) -> Floats:
    return pd.DataFrame(rows).rank(axis=1).to_numpy() / rows.shape[-1]


def _group_contrast(labels: Floats) -> Floats:
    ones = labels.sum(axis=-1, keepdims=True)
    with np.errstate(invalid="ignore"):  # a resample may miss a whole group
        return labels / ones - (1 - labels) / (labels.shape[-1] - ones)


class Statistic(NamedTuple):
    """Its excess over chance is the dot product of a transformed predictor and outcome."""

    name: str
    chance: float
    predictor: Callable[[Floats], Floats]
    outcome: Callable[[Floats], Floats]


AUROC = Statistic("AUROC", 0.5, _scaled_ranks, _group_contrast)
CORRELATION = Statistic("r", 0.0, _standardised, _standardised)


class PredictorScore(NamedTuple):
    predictor: Predictor
    name: str
    value: float
    low: float
    high: float
    p_value: float  # against shuffled labels, allowing for the choice of the best
    shuffled: float  # what all but GREATEST_P of the shuffles stay within
    subjects: int


@dataclass(frozen=True, eq=False)
class Observed:
    """One outcome. Its units are subjects, or a subject's samples of one cohort."""

    statistic: Statistic
    outcome: pd.Series  # by subject, which may come twice
    direction: int  # in which the model must agree with it, or 0 for either
    seed: int

    def score(
        self, predictor: Predictor, rivals: pd.DataFrame, direction: int = 0
    ) -> PredictorScore:
        """That of the best of these columns. A row a unit, and no value may be missing."""
        statistic, rng = self.statistic, np.random.default_rng(self.seed)
        columns = rivals.to_numpy(float).T
        prepared = statistic.predictor(columns)
        outcome = statistic.outcome(self.outcome.to_numpy(float))

        def strengths(outcome: Floats) -> Floats:
            return direction * (prepared @ outcome) if direction else abs(prepared @ outcome)

        best = int(strengths(outcome).argmax())
        by_luck = np.array([strengths(shuffle).max() for shuffle in self._shuffles(outcome, rng)])
        as_good = np.sum(by_luck >= strengths(outcome)[best] - _ROUNDING)
        excess = prepared[best] @ outcome
        # A gene's AUROC is told the way round that favours it.
        turn = -1 if statistic is AUROC and not direction and excess < 0 else 1
        low, high = np.nanquantile(turn * self._resampled(columns[best], rng), [0.025, 0.975])
        side = direction or np.copysign(1, turn * excess)
        return PredictorScore(
            predictor,
            name=rivals.columns[best],
            value=float(statistic.chance + turn * excess),
            low=float(statistic.chance + low),
            high=float(statistic.chance + high),
            p_value=float((as_good + 1) / (_SHUFFLES + 1)),
            shuffled=float(statistic.chance + side * np.quantile(by_luck, 1 - GREATEST_P)),
            subjects=self.outcome.index.nunique(),
        )

    def _shuffles(self, outcome: Floats, rng: np.random.Generator) -> Iterator[Floats]:
        """A subject that is in both cohorts swaps labels with itself alone."""
        subjects = self.outcome.index
        blocks = np.where(subjects.duplicated(keep=False), pd.factorize(subjects)[0], -1)
        places = np.argsort(blocks, kind="stable")
        for _ in range(_SHUFFLES):
            shuffle = np.empty_like(outcome)
            shuffle[places] = outcome[np.argsort(blocks + rng.random(len(blocks)))]
            yield shuffle

    def _resampled(self, column: Floats, rng: np.random.Generator) -> Floats:
        draws = rng.integers(len(column), size=(_RESAMPLES, len(column)))
        outcomes = self.statistic.outcome(self.outcome.to_numpy(float)[draws])
        return np.sum(self.statistic.predictor(column[draws]) * outcomes, axis=1)


@dataclass(frozen=True)
class Agreement:
    about: Literal["cohorts", "response"]
    assay: str
    hold: str  # under which the model's share was read
    statistic: Statistic
    direction: int
    model: PredictorScore
    markers: tuple[PredictorScore, ...]  # the best gene's expression, and the best mutation
    beside: tuple[PredictorScore, ...]

    @property
    def confirmed(self) -> bool:
        return self.model.p_value <= GREATEST_P

    @property
    def reversed(self) -> bool:
        """Whether the model is clearly the wrong way round."""
        ends = np.array([self.model.low, self.model.high]) - self.statistic.chance
        return bool(np.all(self.direction * ends < 0))

    @property
    def beats_markers(self) -> bool:
        rivals = map(self._strength, self.markers)
        return self._strength(self.model) > max(rivals, default=0)

    def _strength(self, score: PredictorScore) -> float:
        return abs(score.value - self.statistic.chance)

    def table(self) -> pd.DataFrame:
        scores = pd.DataFrame([self.model, *self.markers, *self.beside])
        question = {"about": self.about, "assay": self.assay, "hold": self.hold}
        return pd.DataFrame(question | {"statistic": self.statistic.name}, scores.index).join(
            scores
        )
