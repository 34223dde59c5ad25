"""Networks to draw."""

import numpy as np
import pandas as pd


def random_edges(genes, regulators, seed):
    """The first genes are hubs."""
    rng, weights = np.random.default_rng(seed), np.arange(1, len(genes) + 1) ** -0.7
    rows = [
        (genes[regulator], gene, rng.choice([1, -1, 0]), rng.uniform(0.1, 1))
        for gene in genes
        for regulator in rng.choice(len(genes), regulators, False, weights / weights.sum())
    ]
    return pd.DataFrame(rows, columns=["regulator", "gene", "sign", "influence"])
