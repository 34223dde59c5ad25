"""A target derived from the data: the pattern that best tells the healthy group from the other."""

import numpy as np
import pandas as pd

from pbnflow.compiled import Flags
from pbnflow.network.states import Pattern

_MOST_GENES = 3
_LEAST_KEPT = 0.6  # of the gap between the groups, when a gene is added


def shown_by(bits: pd.DataFrame, pattern: Pattern) -> Flags:
    """Which columns show the pattern."""
    wanted = np.array(list(pattern.values()))[:, None]
    return (bits.loc[list(pattern)].to_numpy() == wanted).all(axis=0)


def derive_pattern(bits: pd.DataFrame, healthy: Flags) -> dict[str, int]:
    """The genes (rows) that differ most, each at the value commoner in the healthy group."""

    def gap(pattern: Pattern) -> float:
        inside = shown_by(bits, pattern)
        return float(inside[healthy].mean() - inside[~healthy].mean())

    lean = (bits.loc[:, healthy].mean(axis=1) - bits.loc[:, ~healthy].mean(axis=1)).round(12)
    ordered = lean.abs().sort_values(ascending=False, kind="stable")
    pattern: dict[str, int] = {}
    for gene in ordered.index[ordered >= ordered.iloc[0] / 2][:_MOST_GENES]:
        longer = pattern | {gene: int(lean[gene] > 0)}
        # A gene that shuts most of the healthy group out of the target does not belong in it.
        if not pattern or gap(longer) >= _LEAST_KEPT * gap(pattern):
            pattern = longer
    return dict(sorted(pattern.items()))
