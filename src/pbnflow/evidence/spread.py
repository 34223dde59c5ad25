"""How far each hold's gain varies over the resamples."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from pbnflow.compiled import Floats


class Spread(NamedTuple):
    low: float
    high: float
    assured: float
    """A lower bound that holds for all the holds at once, and so allows for picking the best."""
    ranks_first: float


def _bootstrap_bounds(fitted: Floats, drawn: Floats, confidence: float) -> Floats:
    """Each gain less the most that any gain rises in a resample."""
    luck = np.quantile((drawn - fitted).max(axis=1), confidence)
    return fitted - max(luck, 0)


def _posterior_bounds(drawn: Floats, confidence: float) -> Floats:
    """One quantile of each gain, so low that in most networks all gains lie above theirs."""
    lowest_ranks = pd.DataFrame(drawn).rank(method="max").min(axis=1).astype(int)
    rank = np.quantile(lowest_ranks, 1 - confidence, method="lower")
    return np.sort(drawn, axis=0)[rank - 1]


def spreads(
    fitted_gains: Sequence[float], gains: pd.DataFrame, confidence: float, bootstrapped: bool
) -> list[Spread]:
    """One for each of the resampled interventions, in their order."""
    if not fitted_gains:
        return []
    drawn = gains.pivot(index="resample", columns="hold", values="gain").to_numpy()
    tail = (1 - confidence) / 2
    low, high = np.quantile(drawn, [tail, 1 - tail], axis=0)
    if bootstrapped:
        assured = _bootstrap_bounds(np.array(fitted_gains), drawn, confidence)
    else:
        assured = _posterior_bounds(drawn, confidence)
    leads = (drawn == drawn.max(axis=1, keepdims=True)) & (drawn > 0)
    ranks_first = (leads / leads.sum(axis=1, keepdims=True).clip(min=1)).mean(axis=0)
    columns = np.column_stack([low, high, assured, ranks_first]).round(10)
    return [Spread(*row) for row in columns.tolist()]
