"""Choosing the network's genes among the candidates."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from pbnflow.config.inference import Genes
from pbnflow.config.learning import MAX_GENES
from pbnflow.errors import TooLargeError

_CONNECTED = 0.5  # added to a score from 0 to 1, for an edge of the prior to a gene already chosen


def _rescaled(scores: pd.Series) -> pd.Series:
    return (scores - scores.min()) / (np.ptp(scores) or 1.0)


def _grown(scores: pd.Series, chosen: list[str], size: int, edges: pd.DataFrame) -> list[str]:
    """Add the best genes one by one, favouring those that the prior ties to the chosen ones."""
    chosen = list(chosen)
    while len(chosen) < min(size, len(scores)):
        neighbours = [*edges.gene[edges.regulator.isin(chosen)]]
        neighbours += [*edges.regulator[edges.gene.isin(chosen)]]
        merit = scores + _CONNECTED * scores.index.isin(neighbours)
        chosen.append(merit.drop(chosen).idxmax())
    return chosen


def edges_among(edges: pd.DataFrame, genes: Collection[str]) -> pd.DataFrame:
    return edges[edges.regulator.isin(genes) & edges.gene.isin(genes)]


@dataclass(frozen=True)
class Selection:
    """Half of a candidate's score is its differential expression, and half its network weight."""

    tests: pd.DataFrame  # by candidate
    required: Collection[str]
    edges: pd.DataFrame  # of the prior
    rank: Callable[[], pd.DataFrame]  # slow, and not needed where every candidate has a place
    settings: Genes

    @cached_property
    def weights(self) -> pd.DataFrame:
        return self.rank()

    @cached_property
    def genes(self) -> list[str]:
        if len(self.tests) <= self.settings.top:
            return sorted(self.tests.index)
        return sorted(self.table.index[self.table.selected])

    @cached_property
    def table(self) -> pd.DataFrame:
        """The candidates from best to worst, with their scores and whether each is `selected`."""
        surprise = -np.log10(self.tests.p_adjusted.fillna(1).clip(lower=1e-300))
        table = self.tests.assign(
            required=self.tests.index.isin(self.required),
            expression_score=_rescaled(surprise),
            network_score=_rescaled(self.weights.sum(axis=0) + self.weights.sum(axis=1)),
        )
        table["score"] = (table.expression_score + table.network_score) / 2
        table = table.sort_values("score", ascending=False, kind="stable")
        given = list(self.required) if self.settings.top_counts_included else []
        best = _grown(table.score, given, self.settings.top, edges_among(self.edges, table.index))
        table["selected"] = table.required | table.index.isin(best)
        if table.selected.sum() > MAX_GENES:
            raise TooLargeError(
                f"{table.selected.sum()} genes were selected, and the limit is {MAX_GENES}. "
                "Lower genes.top or shorten genes.include."
            )
        return table


def core_network(selection: Selection, prior_edges: pd.DataFrame) -> pd.DataFrame:
    """Every ordered pair of the network's genes, with its weight and what the prior says of it."""
    core = selection.weights.loc[selection.genes, selection.genes]
    weights = core.rename_axis(index="regulator", columns="gene").stack()
    known = edges_among(prior_edges, selection.genes)
    mirrored = known[~known.directed].rename(columns={"regulator": "gene", "gene": "regulator"})
    signs = pd.concat([known, mirrored]).groupby(["regulator", "gene"]).sign.first()
    table = pd.DataFrame({"weight": weights, "prior_sign": signs.reindex(weights.index)})
    return table.assign(in_prior=table.prior_sign.notna()).reset_index()
