"""Choosing the core genes by differential expression and network weight, equally."""

import numpy as np
import pandas as pd

from pbnflow.config.learning import MAX_GENES
from pbnflow.errors import TooLargeError


def _rescaled(scores: pd.Series) -> pd.Series:
    return (scores - scores.min()) / (np.ptp(scores) or 1.0)


def select_genes(
    tests: pd.DataFrame, weights: pd.DataFrame, top: int, top_counts_included: bool
) -> pd.DataFrame:
    """The candidates from best to worst, with their scores and whether each is `selected`."""
    table = tests.assign(
        expression_score=_rescaled(-np.log10(tests.p_adjusted.fillna(1).clip(lower=1e-300))),
        network_score=_rescaled(weights.sum(axis=0) + weights.sum(axis=1)),
    )
    table["score"] = (table.expression_score + table.network_score) / 2
    table = table.sort_values("score", ascending=False, kind="stable")
    if top_counts_included:
        best = table.index[~table.required][: max(top - table.required.sum(), 0)]
    else:
        best = table.index[:top]
    table["selected"] = table.required | table.index.isin(best)
    if table.selected.sum() > MAX_GENES:
        raise TooLargeError(
            f"{table.selected.sum()} genes were selected, and the limit is {MAX_GENES}. "
            "Lower genes.top or shorten genes.include."
        )
    return table


def core_network(
    selection: pd.DataFrame, weights: pd.DataFrame, prior: pd.DataFrame
) -> pd.DataFrame:
    """Every ordered pair of core genes, with its weight and what the prior says of it."""
    core = sorted(selection.index[selection.selected])
    pairs = weights.loc[core, core].rename_axis(index="regulator", columns="gene").stack()
    # Sources that disagree on the sign cancel to 0, for unknown.
    signs = np.sign(prior.groupby(["regulator", "gene"]).sign.sum().astype(float))
    table = pd.DataFrame({"weight": pairs, "prior_sign": signs.reindex(pairs.index)})
    return table.assign(in_prior=table.prior_sign.notna()).reset_index()
