"""What sets subjects apart without being regulation, as inputs that a regulator must outdo.

Several genes may report one hidden cause, such as a tumour's purity or a sample's quality. The one
with the least noise then seems to drive the others. And a gene may have a set point of its own in
each subject, which makes it seem too slow to be driven by any.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from pbnflow.compiled import Floats
from pbnflow.inference.observations import Observations
from pbnflow.inference.offsets import Offsets

_MOST_FACTORS = 3
_FEWEST_SUBJECTS = 5
_MARGIN = 1.1  # over the largest eigenvalue that independent genes would give
_LEAST_NOISE = 0.1  # of a gene's variance, or that one gene would be the factor
_ROUNDS = 20
_SPREAD = 0.3  # that of an input, which is about a treatment's


def _shared_causes(observations: Observations) -> Floats:
    """The factors on which subjects differ from the start, as weights by factor and gene."""
    free = observations.where(~observations.steady & ~observations.held.any(axis=1))
    firsts = free.before[np.unique(free.subject, return_index=True)[1]]
    subjects, genes = firsts.shape
    if subjects < _FEWEST_SUBJECTS or genes < 3:  # two genes cannot tell a factor from an edge
        return np.empty((0, genes))
    deviations = firsts.std(axis=0) + 1e-9
    standard = (firsts - firsts.mean(axis=0)) / deviations
    correlations = standard.T @ standard / subjects
    by_chance = _MARGIN * (1 + np.sqrt(genes / (subjects - 1))) ** 2
    count = min(int(np.sum(np.linalg.eigvalsh(correlations) > by_chance)), _MOST_FACTORS)
    weights = _factor_weights(correlations, count) / deviations
    return _SPREAD * weights / ((firsts @ weights.T).std(axis=0)[:, None] + 1e-9)


def _factor_weights(correlations: Floats, count: int) -> Floats:
    """Factor analysis by maximum likelihood: the less noise a gene has, the more it counts."""
    noises = np.ones(len(correlations))
    for _ in range(_ROUNDS):
        variances, axes = np.linalg.eigh(correlations / np.sqrt(np.outer(noises, noises)))
        largest = np.argsort(-variances)[:count]
        loadings = axes.T[largest] * np.sqrt(np.outer((variances[largest] - 1).clip(min=0), noises))
        noises = (1 - (loadings**2).sum(axis=0)).clip(min=_LEAST_NOISE)
    return loadings / noises


@dataclass(frozen=True)
class HiddenCauses:
    """Its inputs are by gene, input and row, and are 0 for the usual subject."""

    trained: Observations
    offsets: Offsets
    acting: Floats
    weights: Floats

    @classmethod
    def fit(cls, observations: Observations, offsets: Offsets, acting: Floats) -> Self:
        return cls(observations, offsets, acting, _shared_causes(observations))

    def lasting(self, observations: Observations, acting: Floats) -> Floats:
        """Each shared cause, and the mean of the gene's own past."""
        occasions = self.offsets.numbers(observations)
        shared = self._scores(acting - self._usual(self.acting)[occasions])
        if len(set(self.trained.subject)) < _FEWEST_SUBJECTS:
            return shared
        own = observations.before - self._usual(self.trained.before)[occasions]
        series = np.split(own, np.flatnonzero(observations.opens_series)[1:])
        pasts = [part.cumsum(axis=0) / np.arange(1, len(part) + 1)[:, None] for part in series]
        pasts_by_gene = np.vstack(pasts).T * ~observations.steady  # it must not vouch for itself
        return np.hstack([shared, pasts_by_gene[:, None]])

    def passing(self, foreseen: Floats) -> Floats:
        """Each shared cause again, in what is new in a trained row. No forecast can know it."""
        occasions = self.offsets.numbers(self.trained)
        past = foreseen - self._usual(foreseen)[occasions]
        after = self.trained.after - self._usual(self.trained.after)[occasions]
        slopes = (after * past).sum(axis=0) / ((past**2).sum(axis=0) + 1e-9)
        return self._scores(after - slopes * past) * ~self.trained.steady

    def _usual(self, levels: Floats) -> Floats:
        """The mean of the trained rows at each occasion, and first that of them all."""
        flags = np.vstack([np.ones(len(levels)), self.offsets.of(self.trained).T])
        return flags @ levels / flags.sum(axis=1, keepdims=True)

    def _scores(self, deviations: Floats) -> Floats:
        """A gene's scores come from the other genes."""
        return self.weights @ deviations.T - self.weights.T[..., None] * deviations.T[:, None]
