"""The chance of an edge before a gene's own data are seen. Genes and treatments are candidates."""

import numpy as np

from pbnflow.compiled import Floats
from pbnflow.inference.observations import Observations

_TREATED_SHARE = 0.2
_DOUBT = 0.5  # the weight of the usual chance, in edges, against a candidate's other edges


def usual_chances(observations: Observations, regulators: float) -> Floats:
    """By candidate, if a gene is expected to have so many regulators."""
    genes, treatments = len(observations.genes), len(observations.treatments)
    return np.repeat([min(regulators / genes, 0.3), _TREATED_SHARE], [genes, treatments])


def pooled_chances(reached: Floats, usual: Floats) -> Floats:
    """By gene and candidate: one that has `reached` many other genes is likelier to reach this."""
    others = reached.sum(axis=0) - reached
    return (others + _DOUBT) / (len(reached) - 1 + _DOUBT / usual)
