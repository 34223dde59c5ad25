"""Ranking each gene's regulators: GENIE3 for snapshots, dynGENIE3 for time series."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from pbnflow.compiled import Floats, stream_key
from pbnflow.config.inference import Ranking
from pbnflow.data.dataset import Dataset
from pbnflow.inference.forest import Forest
from pbnflow.inference.observations import observe
from pbnflow.parallel import map_in_order

Series = tuple[Floats, Floats]  # times, and values with one row a gene


def _weights(
    inputs: Floats, outputs: Floats, dynamic: bool, trees: int, seed: int, threads: int
) -> Floats:
    """Regulators in rows. A gene's weight on itself is dropped, and each column sums to 1."""
    forest, genes = Forest(inputs), np.arange(len(inputs))

    def column(gene: int) -> Floats:
        used = genes if dynamic else np.delete(genes, gene)
        key = stream_key(np.random.default_rng([seed, gene]))
        weights = np.zeros(len(genes))
        weights[used] = forest.importances(outputs[gene], used, trees, key)
        weights[gene] = 0
        return weights / (weights.sum() or 1.0)

    return np.array(map_in_order(column, genes.tolist(), "ranking", threads)).T


def _decay_rates(series: Sequence[Series]) -> Floats:
    """For each gene, the fastest decay that joins its highest and lowest values in one series."""
    floor, rates = min(values.min() for _, values in series), []
    for times, values in series:
        low, high = np.maximum([values.min(axis=1) - floor, values.max(axis=1) - floor], 1e-6)
        span = abs(times[values.argmax(axis=1)] - times[values.argmin(axis=1)])
        rates.append(np.log(high / low) / np.where(span, span, 1))
    return np.max(rates, axis=0)


def dyngenie3(series: Sequence[Series], trees: int, seed: int, threads: int = 1) -> Floats:
    """Forests predict each gene's rate of change plus its decay (Huynh-Thu and Geurts 2018)."""
    rates = _decay_rates(series)[:, None]
    inputs = np.hstack([values[:, :-1] for _, values in series])
    slopes = np.hstack([np.diff(values) / np.diff(times) for times, values in series])
    return _weights(inputs, slopes + rates * inputs, True, trees, seed, threads)


def rank_regulators(
    values: pd.DataFrame, dataset: Dataset, settings: Ranking, seed: int, threads: int = 1
) -> pd.DataFrame:
    """The weight of each regulator (row) on each gene (column)."""
    samples = dataset.samples
    # A held gene may be set to 0 or 1, so those must be the ends of its range.
    above_lowest = values.sub(values.min(axis=1), axis=0)
    levels = above_lowest.div(above_lowest.max(axis=1).clip(lower=1e-12), axis=0)
    seen = observe(levels, samples, dataset.timing, dataset.followed)
    changes = seen.where(~seen.steady)
    if len(changes):
        # As in the network itself, the next value is a function of the present state.
        weights = _weights(changes.before.T, changes.after.T, True, settings.trees, seed, threads)
    elif settings.columns_as_time:
        in_file_order = values[samples.position.sort_values().index].to_numpy()
        series = np.arange(float(len(samples))), in_file_order
        weights = dyngenie3([series], settings.trees, seed, threads)
    else:
        weights = _weights(seen.after.T, seen.after.T, False, settings.trees, seed, threads)
    return pd.DataFrame(weights, values.index, values.index)
