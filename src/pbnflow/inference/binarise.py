"""Thresholds that turn values into bits, and whether the values really have two modes."""

import warnings
from typing import Any

import numpy as np

from pbnflow.compiled import Floats
from pbnflow.config.learning import Binarisation


def _mixture(values: Floats) -> Any:
    """Two Gaussians of one variance, started like mclust from a split at the median."""
    from sklearn import config_context
    from sklearn.mixture import GaussianMixture

    halves = np.split(np.sort(values), [len(values) // 2])
    within = np.concatenate([half - half.mean() for half in halves]).var() + 1e-6
    model = GaussianMixture(
        2,
        covariance_type="tied",
        tol=1e-5,
        max_iter=200,
        init_params="random_from_data",
        weights_init=[len(half) / len(values) for half in halves],
        means_init=[[half.mean()] for half in halves],
        precisions_init=[[1 / within]],
        random_state=0,
    )
    with warnings.catch_warnings(), config_context(skip_parameter_validation=True):
        warnings.simplefilter("ignore")  # slow convergence is the mark of one mode, reported apart
        return model.fit(values[:, None])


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
    return np.array([_mixture(row).means_.mean() for row in values])


def bimodality(values: Floats) -> Floats:
    """For each gene, the BIC of one Gaussian less that of two. Above 0, two modes are likelier."""
    size = values.shape[1]
    single = size * (np.log(2 * np.pi * (values.var(axis=1) + 1e-6)) + 1) + 2 * np.log(size)
    return single - np.array([_mixture(row).bic(row[:, None]) for row in values])
