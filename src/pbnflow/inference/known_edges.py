"""What a prior network says of each pair of the network's genes."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pbnflow.compiled import Flags, Floats, kernel_part
from pbnflow.config.learning import Rules
from pbnflow.inference.observations import Observations

PREFERENCE = 4.0  # the odds of a directed edge of the prior against another
_RIGHT_SIGN = 0.9  # how often the sign that a prior gives is right


@dataclass(frozen=True)
class KnownEdges:
    """Each array is by regulator and gene."""

    odds: Floats
    signs: Floats
    allowed: Flags


def known_edges(
    prior: pd.DataFrame | None, observations: Observations, settings: Rules
) -> KnownEdges:
    """An undirected edge may run either way, and shares its preference between the two."""
    genes = pd.Index(observations.genes)
    odds, signs = np.ones((len(genes), len(genes))), np.zeros((len(genes), len(genes)))
    if prior is not None and settings.prior_edges != "ignored":
        edges = prior[prior.regulator.isin(genes) & prior.gene.isin(genes)]
        for edge in edges.sort_values("directed").itertuples():
            pair = genes.get_loc(edge.regulator), genes.get_loc(edge.gene)
            for way in [pair] if edge.directed else [pair, pair[::-1]]:
                odds[way] = PREFERENCE if edge.directed else (PREFERENCE + 1) / 2
                signs[way] = edge.sign

    np.fill_diagonal(odds, 1)
    allowed = odds > 1 if settings.prior_edges == "required" else odds > 0
    # In real time a gene's own past acts through its rate, and a snapshot has no past.
    stepwise = observations.timing == "visits" or settings.method == "best_functions"
    np.fill_diagonal(allowed, stepwise and not observations.steady.all())
    return KnownEdges(odds, signs, allowed)


@kernel_part
def sign_evidence(known: float, effect: float) -> float:
    """What a model gains, in log odds, from an effect that has the sign that a prior gives."""
    if known * effect == 0:
        return 0.0
    return np.log(2 * (_RIGHT_SIGN if known * effect > 0 else 1 - _RIGHT_SIGN))
