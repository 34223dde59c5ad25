"""Row counts of a truth table, and the mutual information that they hold."""

import numpy as np

from pbnflow.compiled import Bits, Floats, Ints
from pbnflow.inference.observations import Observations
from pbnflow.network.model import Network


def row_counts(regulators: Bits, gene: Bits) -> Ints:
    """For each row of the regulators' truth table, how often the gene was off and on."""
    rows = (2 << np.arange(len(regulators))[::-1]) @ regulators + gene
    return np.bincount(rows, minlength=2 << len(regulators)).reshape(-1, 2)


def _spread(counts: Ints) -> Floats:
    return np.log(np.maximum(counts, 1.0)) * counts.astype(float)


def normalised_information(counts: Ints) -> Floats:
    """MI / H(gene) for tables whose last two axes are a predictor's value and the gene's."""
    gene, total = counts.sum(axis=-2), counts.sum(axis=(-2, -1))
    entropy = _spread(total) - _spread(gene).sum(axis=-1)
    left = _spread(counts.sum(axis=-1)).sum(axis=-1) - _spread(counts).sum(axis=(-2, -1))
    return np.maximum(entropy - left, 0) / np.where(entropy > 0, entropy, 1)


def rule_information(network: Network, observations: Observations) -> list[float]:
    """For each gene, MI / H between its bits and those of its regulators in the network."""
    nodes = observations.genes + observations.treatments
    before = (np.hstack([observations.before, observations.treated]).T > 0.5).astype(np.uint8)
    after = (observations.after.T > 0.5).astype(np.uint8)
    scores = []
    for gene, name in enumerate(observations.genes):
        regulators = [nodes.index(regulator) for regulator in network.rules[name].regulators]
        free = ~observations.held[:, gene]
        counts = row_counts(before[regulators][:, free], after[gene, free])
        scores.append(float(normalised_information(counts)))
    return scores
