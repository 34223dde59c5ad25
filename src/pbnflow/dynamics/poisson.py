"""How often a clock that ticks at random does so in a given time."""

import numpy as np

from pbnflow.compiled import Floats

_NEGLIGIBLE = 1e-14  # the weight of a count that is left out


def poisson_weights(mean: float) -> Floats:
    """Built outwards from the likeliest count, so that large means do not underflow."""
    mode = int(mean)
    below = np.cumprod(np.arange(mode, 0, -1) / mean)[::-1]
    above = np.cumprod(mean / np.arange(mode + 1, mode + 40 + 9 * mean**0.5))
    weights = np.concatenate([below, [1], above[above > _NEGLIGIBLE]])
    return weights / weights.sum()
