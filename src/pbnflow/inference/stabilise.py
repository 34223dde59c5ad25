"""DESeq2's size factors and variance-stabilising transform (Anders and Huber 2010).

The transform needs only the trend of dispersion against mean, blind to the design, so all genes
are fitted at once on one grid of dispersions.
"""

import numpy as np
from scipy.special import gammaln

from pbnflow.compiled import Flags, Floats

_FEWEST_ZERO_FREE = 0.01  # share of genes; with fewer, size factors use each gene's positive counts
_TREND_CELLS, _FEWEST_TREND_GENES = 120_000, 500
_LEAST_DISPERSION, _GRID_POINTS = 1e-4, 40
_TREND_ROUNDS = 30


def size_factors(counts: Floats) -> Floats:
    """Each sample's (column's) median ratio to the genes' geometric means."""
    zero_free = (counts > 0).all(axis=1)
    if zero_free.mean() >= _FEWEST_ZERO_FREE:
        logs = np.log(counts[zero_free])
        return np.exp(np.median(logs - logs.mean(axis=1, keepdims=True), axis=0))
    logs = np.log(np.where(counts > 0, counts, np.nan))
    ratios = logs - np.nansum(logs, axis=1, keepdims=True) / counts.shape[1]
    medians = np.nanmedian(ratios, axis=0)
    return np.exp(medians - medians.mean())


def _adjusted_likelihood(counts: Floats, means: Floats, dispersion: float) -> Floats:
    """Each gene's negative binomial log-likelihood, with Cox and Reid's allowance for its mean."""
    size = 1 / dispersion
    distinct, places = np.unique(counts, return_inverse=True)
    orders = (gammaln(distinct + size) - gammaln(size))[places]
    terms = orders - counts * np.log(size) - (counts + size) * np.log1p(means * dispersion)
    information = (means / (1 + means * dispersion)).sum(axis=1)
    return terms.sum(axis=1) - np.log(information) / 2


def _dispersions(counts: Floats, means: Floats) -> Floats:
    """The likeliest for each gene, from a parabola through the grid's best three; 0 below it."""
    greatest = max(10, counts.shape[1])  # as in DESeq2
    grid = np.geomspace(_LEAST_DISPERSION, greatest, _GRID_POINTS)
    scores = np.array([_adjusted_likelihood(counts, means, dispersion) for dispersion in grid])
    best = scores.argmax(axis=0)
    middle = best.clip(1, len(scores) - 2)
    left, centre, right = (scores[middle + k, np.arange(len(best))] for k in (-1, 0, 1))
    shift = ((right - left) / np.maximum(2 * (2 * centre - left - right), 1e-12)).clip(-1, 1)
    return np.where(best > 0, grid[middle] * (grid[1] / grid[0]) ** shift, 0)


def _trend(means: Floats, dispersions: Floats) -> tuple[float, float]:
    """The a and b of dispersion = a + b / mean, by a gamma regression that sheds outliers."""
    terms, coefficients = np.column_stack([np.ones(len(means)), 1 / means]), np.array([0.1, 1.0])
    for _ in range(_TREND_ROUNDS):
        fitted = terms @ coefficients
        ratios = dispersions / fitted
        usual = (ratios > 1e-4) & (ratios < 15)
        solution = np.linalg.lstsq((terms / fitted[:, None])[usual], ratios[usual])[0]
        coefficients = np.maximum(solution, [_LEAST_DISPERSION, 0])
    return coefficients[0], coefficients[1]


def _overdispersed(scaled: Floats, factors: Floats) -> Flags:
    """By both of DESeq2's moment estimates. It leaves the other genes out of the trend."""
    means = scaled.mean(axis=1, keepdims=True)
    floored = np.maximum(means, 1)
    rough = ((scaled - floored) ** 2 - floored).sum(axis=1)
    moments = scaled.var(axis=1, ddof=1) - means.ravel() * np.mean(1 / factors)
    return (rough > 0) & (moments > 0)


def stabilise(counts: Floats, factors: Floats) -> Floats:
    """Values on about a log2 scale, whose noise does not depend on their size."""
    scaled = counts / factors
    means = scaled.mean(axis=1)
    by_mean = np.argsort(means, kind="stable")
    usable = by_mean[_overdispersed(scaled, factors)[by_mean]]
    wanted = max(_TREND_CELLS // len(factors), _FEWEST_TREND_GENES)
    spread = usable[:: 1 + len(usable) // wanted]
    expected = np.maximum(np.outer(means[spread], factors), 0.5)
    asymptote, excess = _trend(means[spread], _dispersions(counts[spread], expected))
    root = np.sqrt(asymptote * scaled)
    return 2 * np.log2(root + np.sqrt(1 + excess + root**2)) - np.log2(4 * asymptote)
