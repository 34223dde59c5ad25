"""Thresholds that turn values into bits, and whether the values really have two modes."""

import numpy as np

from pbnflow.compiled import Floats, kernel
from pbnflow.config.learning import Binarisation

_LEAST_VARIANCE = 1e-6
_TOLERANCE = 1e-5
_MOST_ROUNDS = 200


@kernel
def _mixture(ordered: Floats) -> tuple[float, float]:
    """Two Gaussians of one variance, started like mclust from a split at the median.

    Gives the point midway between their means, and the log-likelihood.
    """
    size = len(ordered)
    upper = np.zeros(size)  # each value's share in the upper class
    upper[size // 2 :] = 1
    likelihood, previous, earlier = -np.inf, -np.inf, -np.inf
    for _ in range(_MOST_ROUNDS + 1):
        lows = highs = low = high = 0.0
        for k in range(size):
            lows, low = lows + 1 - upper[k], low + (1 - upper[k]) * ordered[k]
            highs, high = highs + upper[k], high + upper[k] * ordered[k]
        low, high = low / (lows + 1e-15), high / (highs + 1e-15)
        variance = _LEAST_VARIANCE
        for k in range(size):
            to_low, to_high = (ordered[k] - low) ** 2, (ordered[k] - high) ** 2
            variance += ((1 - upper[k]) * to_low + upper[k] * to_high) / size

        earlier, previous, likelihood = previous, likelihood, -np.log(2 * np.pi * variance) / 2
        for k in range(size):
            log_low = np.log(lows / size) - (ordered[k] - low) ** 2 / (2 * variance)
            log_high = np.log(highs / size) - (ordered[k] - high) ** 2 / (2 * variance)
            log_either = np.logaddexp(log_low, log_high)
            upper[k] = np.exp(log_high - log_either)
            likelihood += log_either / size
        if abs(previous - earlier) < _TOLERANCE:
            break
    return (low + high) / 2, size * likelihood


def _mixtures(values: Floats) -> Floats:
    return np.array([_mixture(np.sort(row).astype(float)) for row in values]).T


def _split(values: Floats, smallest_class: float) -> Floats:
    """The cut that leaves the least variance within two classes, neither of them too small."""
    ordered, size = np.sort(values, axis=1), values.shape[1]
    below = np.arange(1, size)
    sums = ordered.cumsum(axis=1)
    low, high = sums[:, :-1] / below, (sums[:, -1:] - sums[:, :-1]) / (size - below)
    floor = min(np.ceil(smallest_class * size), size // 2)
    allowed = (np.minimum(below, size - below) >= floor) & (ordered[:, 1:] > ordered[:, :-1])
    # Where ties allow no such cut, the best of the others will do.
    between = below * (size - below) * (high - low) ** 2
    cut = np.where(allowed, between, -1 / (between + 1e-12)).argmax(axis=1)
    gene = np.arange(len(values))
    midpoint = (low[gene, cut] + high[gene, cut]) / 2
    # The floor can push the midpoint out of the gap at the cut, which would undo it.
    lower, upper = ordered[gene, cut], ordered[gene, cut + 1]
    return np.where((lower <= midpoint) & (midpoint < upper), midpoint, (lower + upper) / 2)


def thresholds(values: Floats, settings: Binarisation) -> Floats:
    """One for each gene (row). A value above it is on."""
    if settings.method == "split":
        return _split(values, settings.smallest_class)
    return _mixtures(values)[0]


def bimodality(values: Floats) -> Floats:
    """For each gene, the BIC of one Gaussian less that of two. Above 0, two modes are likelier."""
    size = values.shape[1]
    single = size * (np.log(2 * np.pi * (values.var(axis=1) + _LEAST_VARIANCE)) + 1)
    return single + 2 * _mixtures(values)[1] - 2 * np.log(size)
