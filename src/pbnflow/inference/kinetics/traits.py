"""Hidden causes that several genes report, such as a tumour's purity or a sample's quality.

The gene that reports one with the least noise seems to drive the others. So the factors on which
subjects differ from the start are offered to every gene as inputs, which a regulator must outdo.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from pbnflow.compiled import Floats
from pbnflow.inference.observations import Observations

_MOST_FACTORS = 3
_FEWEST_SUBJECTS = 5
_MARGIN = 1.1  # over the largest eigenvalue that independent genes would give
_LEAST_NOISE = 0.1  # of a gene's variance, or that one gene would be the factor
_ROUNDS = 20
_SPREAD = 0.3  # that of an input, which is about a treatment's


def _weights(firsts: Floats) -> Floats:
    """By factor and gene, from levels by subject and gene."""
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
class Traits:
    weights: Floats
    """By factor and gene."""

    @classmethod
    def fit(cls, observations: Observations) -> Self:
        free = observations.where(~observations.steady & ~observations.held.any(axis=1))
        _, firsts = np.unique(free.subject, return_index=True)
        return cls(_weights(free.before[firsts]))

    def __len__(self) -> int:
        return len(self.weights)

    def scores(self, deviations: Floats) -> Floats:
        """From levels less their usual values, by row and gene, to scores by gene, factor and row.
        A gene's scores come from the other genes."""
        return self.weights @ deviations.T - self.weights.T[..., None] * deviations.T[:, None]
