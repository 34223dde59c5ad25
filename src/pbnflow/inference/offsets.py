"""What moves genes but is no part of the network: the visit itself.

Subjects that share a time and a treatment share whatever else happened then. Without an offset for
each such occasion, every gene that answers early would seem to drive those that answer late.
"""

from collections import Counter
from dataclasses import dataclass
from typing import Self

import numpy as np

from pbnflow.compiled import Floats, Ints
from pbnflow.inference.observations import Observations

Occasion = tuple[float, bytes, tuple[str, ...]]


def _occasions(observations: Observations) -> list[Occasion]:
    names = np.array(observations.treatments, object)
    rows = zip(observations.time.tolist(), observations.held, observations.treated > 0, strict=True)
    return [(time, held.tobytes(), tuple(names[treated])) for time, held, treated in rows]


@dataclass(frozen=True)
class Offsets:
    occasions: dict[Occasion, int]
    """Those that several series share, numbered from 1."""

    @classmethod
    def fit(cls, observations: Observations) -> Self:
        # At a single time, the constant and the treatments do the same work.
        if np.all(observations.time == observations.time[0]):
            return cls({})
        counts = Counter(_occasions(observations))
        shared = [occasion for occasion, count in counts.items() if count > 1]
        return cls({occasion: number for number, occasion in enumerate(shared, 1)})

    def __len__(self) -> int:
        return len(self.occasions)

    def numbers(self, observations: Observations) -> Ints:
        """Each row's occasion, or 0 where it has none."""
        if not self.occasions:
            return np.zeros(len(observations), np.int64)
        return np.array([self.occasions.get(occasion, 0) for occasion in _occasions(observations)])

    def of(self, observations: Observations) -> Floats:
        """By row, a flag for each occasion."""
        return np.eye(len(self) + 1)[self.numbers(observations), 1:]
