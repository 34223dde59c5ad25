"""The share of time spent in each phenotype in the long run, also under each knock-out."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from pbnflow.compiled import Floats
from pbnflow.dynamics.attractors.limit import limit_distribution
from pbnflow.dynamics.attractors.search import set_inputs
from pbnflow.dynamics.base import Dynamics
from pbnflow.dynamics.condition import Condition
from pbnflow.network.states import Pattern
from pbnflow.parallel import map_in_order

_EXACT_NODES = {"synchronous": 18, "asynchronous": 13}
_RUNS, _SETTLING, _COUNTED = 512, 100, 60


class _Shares(NamedTuple):
    of_phenotypes: Floats
    method: str


def _shares(dynamics: Dynamics, conditions: list[Condition], holds: Pattern, seed: int) -> _Shares:
    read = [node for condition in conditions for node in condition.nodes]
    conditions, dynamics = [c.given(holds) for c in conditions], dynamics.holding(holds)
    dynamics = dynamics.restricted(dynamics.bearing_on(read))
    network = dynamics.network
    if len(network) <= _EXACT_NODES[dynamics.updates]:
        limit = limit_distribution(dynamics)
        if limit is not None:
            shares = [limit[condition.table(network.nodes)].sum() for condition in conditions]
            return _Shares(np.array(shares), "exact")
    rng = np.random.default_rng(seed)
    path = [rng.integers(2, size=(_RUNS, len(network)), dtype=np.uint8)]
    for _ in range(_SETTLING + _COUNTED):
        path.append(dynamics.sample(path[-1], rng))
    late = np.array(path[-_COUNTED:])
    shares = [network.satisfied(condition.expression, late).mean() for condition in conditions]
    return _Shares(np.array(shares), "simulated")


def long_run_table(
    dynamics: Dynamics,
    phenotypes: Mapping[str, Condition],
    seed: int = 0,
    holds: Pattern | None = None,
    threads: int = 1,
) -> pd.DataFrame:
    """One row for each knock-out (or `none`) and phenotype."""
    conditions = list(phenotypes.values())
    read = [node for condition in conditions for node in condition.nodes]
    standing = {**set_inputs(dynamics.network), **(holds or {})}
    relevant = dynamics.holding(standing).bearing_on(read) | set(standing)
    intact = _shares(dynamics, conditions, standing, seed)

    def knocked_out(node: str) -> _Shares:
        if node not in relevant:
            return intact
        return _shares(dynamics, conditions, standing | {node: 0}, seed)

    nodes = dynamics.network.nodes
    results = [intact, *map_in_order(knocked_out, nodes, "knock-outs", threads)]
    rows = [
        (node, name, round(share, 10), result.method)
        for node, result in zip(["none", *nodes], results, strict=True)
        for name, share in zip(phenotypes, result.of_phenotypes, strict=True)
    ]
    table = pd.DataFrame(rows, columns=["knock_out", "phenotype", "share", "method"])
    return table.assign(updates=dynamics.updates)
