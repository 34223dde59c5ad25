"""95% intervals for the means of bounded outcomes."""

from typing import NamedTuple, Self

import numpy as np

from pbnflow.compiled import Floats

_Z = 1.959964
_PSEUDO_RUNS = _Z**2 / 2


class Estimates(NamedTuple):
    mean: Floats
    low: Floats
    high: Floats

    @classmethod
    def exact(cls, values: Floats) -> Self:
        return cls(values, values, values)

    @classmethod
    def sampled(cls, mean: Floats, mean_square: Floats, runs: int, ends: Floats) -> Self:
        """Agresti and Coull's interval, for any outcome between two ends.

        About two imagined runs at each end keep it honest when all the real ones agree.
        """
        lowest, highest = ends
        count = runs + 2 * _PSEUDO_RUNS
        centre = (runs * mean + _PSEUDO_RUNS * (lowest + highest)) / count
        square = (runs * mean_square + _PSEUDO_RUNS * (lowest**2 + highest**2)) / count
        margin = _Z * np.sqrt((square - centre**2) / count)
        return cls(mean, np.maximum(centre - margin, lowest), np.minimum(centre + margin, highest))
