"""What moves genes but is no part of the network: nuisance covariates, and the visit itself.

Subjects that share a time and a treatment share whatever else happened then. Without an offset for
each such occasion, every gene that answers early would seem to drive those that answer late.
"""

from collections import Counter
from dataclasses import dataclass
from typing import Self

import numpy as np

from pbnflow.compiled import Floats
from pbnflow.inference.observations import Observations

Occasion = tuple[float, bytes, tuple[str, ...]]


def _occasions(observations: Observations) -> list[Occasion]:
    names = np.array(observations.treatments, object)
    rows = zip(observations.time.tolist(), observations.held, observations.treated > 0, strict=True)
    return [(time, held.tobytes(), tuple(names[treated])) for time, held, treated in rows]


@dataclass(frozen=True)
class Offsets:
    occasions: dict[Occasion, int]
    """Those that several series share, numbered."""
    nuisance_means: Floats
    nuisance_spreads: Floats

    @classmethod
    def fit(cls, observations: Observations) -> Self:
        counts = Counter(_occasions(observations))
        shared = [occasion for occasion, count in counts.items() if count > 1]
        # At a single time, the constant and the treatments do the same work.
        if len({time for time, *_ in counts}) == 1:
            shared = []
        nuisance = observations.nuisance
        numbered = {occasion: number for number, occasion in enumerate(shared)}
        return cls(numbered, nuisance.mean(axis=0), nuisance.std(axis=0).clip(min=1e-12))

    def __len__(self) -> int:
        return len(self.occasions) + len(self.nuisance_means)

    def of(self, observations: Observations) -> Floats:
        """By row: a flag for each occasion, then the covariates in standard deviations."""
        columns = np.zeros((len(observations), len(self)))
        if self.occasions:
            numbers = [self.occasions.get(occasion, -1) for occasion in _occasions(observations)]
            columns[:, : len(self.occasions)] = np.equal.outer(numbers, range(len(self.occasions)))
        if observations.nuisance.size:
            standard = (observations.nuisance - self.nuisance_means) / self.nuisance_spreads
            columns[:, len(self.occasions) :] = standard
        return columns
