"""The share of time spent in each phenotype in the long run, also under each knock-out."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy.sparse.linalg import LinearOperator, gmres

from pbnflow.compiled import Floats
from pbnflow.dynamics.expectation import Expectation
from pbnflow.network.model import Network
from pbnflow.network.states import Pattern, all_states, matches
from pbnflow.parallel import map_in_order

_EXACT_NODES = 18
_RUNS, _SETTLING, _COUNTED = 512, 100, 60


def limit_distribution(expectation: Expectation) -> Floats | None:
    """The time average from a uniform start, or None if the solver does not converge.

    GMRES only ever adds vectors in the range of I - P, so of all stationary distributions it finds
    the one that this start leads to, even where the chain is periodic or has several traps.
    """
    size = expectation.size
    drift = LinearOperator((size, size), lambda d: d - expectation.step(d), dtype=float)
    start = np.full(size, 1 / size)
    limit, failed = gmres(drift, drift @ start, atol=1e-13, rtol=0, restart=60, maxiter=20)
    return None if failed else np.maximum(start - limit, 0)


def _shares(network: Network, patterns: list[Pattern], seed: int) -> tuple[list[float], str]:
    if len(network) <= _EXACT_NODES:
        expectation = Expectation(network)
        if (limit := limit_distribution(expectation)) is not None:
            states = all_states(len(network))
            order = [network.index[node] for node in expectation.nodes]
            return [limit[matches(states, network.row(p)[order])].sum() for p in patterns], "exact"
    rng = np.random.default_rng(seed)
    starts = rng.integers(2, size=(_RUNS, len(network)), dtype=np.uint8)
    late = network.simulate(starts, _SETTLING + _COUNTED, rng)[-_COUNTED:]
    return [matches(late, network.row(p)).mean() for p in patterns], "simulated"


def long_run_table(
    network: Network, phenotypes: Mapping[str, Pattern], seed: int = 0
) -> pd.DataFrame:
    """One row for each knock-out (or `none`) and phenotype."""
    patterns: list[Pattern] = [network.pattern(network.row(p, n)) for n, p in phenotypes.items()]
    relevant = network.restricted(network.upstream(name for p in patterns for name in p))
    intact = _shares(relevant, patterns, seed)

    def knocked_out(node: str) -> tuple[list[float], str]:
        if node not in relevant.index:
            return intact
        return _shares(relevant.with_constants({node: 0}), patterns, seed)

    results = [intact, *map_in_order(knocked_out, network.nodes, "knock-outs")]
    rows = [
        (node, name, round(share, 10), method)
        for node, (shares, method) in zip(["none", *network.nodes], results, strict=True)
        for name, share in zip(phenotypes, shares, strict=True)
    ]
    return pd.DataFrame(rows, columns=["knock_out", "phenotype", "share", "method"])
