"""A network's attractors, by the best method that fits, labelled with phenotypes."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from pbnflow.compiled import Bits, Seed
from pbnflow.config.attractors import Attractors
from pbnflow.dynamics.attractors.chain import analyse_chain
from pbnflow.dynamics.attractors.cycles_exact import walk_paths
from pbnflow.dynamics.attractors.cycles_sampled import (
    sample_basins,
    sample_probabilities,
    sample_starts,
)
from pbnflow.dynamics.attractors.ensemble import MAX_NODES, Cycle, Ensemble, Tally
from pbnflow.errors import TooLargeError
from pbnflow.network.model import Network
from pbnflow.network.states import Pattern, bits_of, describe, matches

_STEPS = {"auto": 3 * 10**7, "exact": 10**9}  # of the exact walk: about 1 s and 30 s
_SAMPLED_STATES = 5 * 10**9  # networks times recurrent states
_SAMPLED_STARTS = 2000


def find_cycles(network: Network, settings: Attractors, seed: Seed) -> tuple[list[Cycle], str]:
    """The attractors of the Boolean networks in the ensemble, and how they were found."""
    ensemble, rng = Ensemble(network), np.random.default_rng(seed)
    refusal = TooLargeError(
        f"The attractors of this network of {len(network)} nodes cannot be had exactly (the limit "
        f"is {MAX_NODES} nodes, and fewer with many functions). Use the method auto or sampled."
    )
    if not ensemble.enumerable:
        if settings.method == "exact":
            raise refusal
        starts = min(settings.networks, _SAMPLED_STARTS)
        return sample_starts(ensemble, starts, rng), f"sampled from {starts:,} starts"

    true, recurrent = ensemble.true_functions(), analyse_chain(network).recurrent

    def walked(tally: Tally, basins: bool) -> bool:
        budget = _STEPS.get(settings.method, 0)
        return walk_paths(true, ensemble.weights, recurrent, tally, basins=basins, budget=budget)

    tally = Tally.empty()
    if not walked(tally, basins=False):
        networks = min(settings.networks, _SAMPLED_STATES // int(recurrent.sum()))
        tally, method = Tally.empty(), f"sampled from {networks:,} networks"
        sample_probabilities(ensemble, true, recurrent, tally, networks, rng)
    elif walked(tally, basins=True):
        return tally.cycles(settings.most), "exact"
    else:
        tally.sums[:, 1], method = 0, "exact, with sampled basins"
    if settings.method == "exact":
        raise refusal
    sample_basins(ensemble, true, tally, settings.networks, rng)
    return tally.cycles(settings.most), method


def phenotype(network: Network, states: Bits, phenotypes: Mapping[str, Pattern]) -> str:
    """The first phenotype that all the states show, else the first that some show."""
    shown = {name: matches(states, network.row(p, name)) for name, p in phenotypes.items()}
    names = [name for name, flags in shown.items() if flags.all()]
    names += [f"partly {name}" for name, flags in shown.items() if flags.any()]
    return names[0] if names else "other"


def _described(
    network: Network, states: Bits, phenotypes: Mapping[str, Pattern]
) -> dict[str, object]:
    steady = np.flatnonzero((states == states[0]).all(axis=0))
    return {
        "phenotype": phenotype(network, states, phenotypes),
        "length": len(states),
        "steady": describe({network.nodes[node]: states[0, node] for node in steady}),
    }


def attractor_table(
    network: Network,
    phenotypes: Mapping[str, Pattern],
    settings: Attractors = Attractors(),
    seed: Seed = 0,
) -> pd.DataFrame:
    """One row an attractor, largest basin first, and a row `other` for the basins left over."""
    cycles, method = find_cycles(network, settings, seed)
    cycles.sort(key=lambda c: (-round(c.basin, 12), -round(c.probability, 12), c.states))
    rows = [
        {
            "states": " ".join(map(str, cycle.states)),
            "probability": cycle.probability,
            "basin": cycle.basin,
            **_described(network, cycle.bits(len(network)), phenotypes),
        }
        for cycle in cycles[: settings.most]
    ]
    rest = 1 - sum(cycle.basin for cycle in cycles[: settings.most])
    if rest > 1e-9:
        rows.append({"states": "other", "basin": rest, "phenotype": "unlisted"})
    columns = ["states", "probability", "basin", "phenotype", "length", "steady"]
    return pd.DataFrame(rows, columns=columns).assign(method=method)


def trap_table(network: Network, phenotypes: Mapping[str, Pattern], most: int = 50) -> pd.DataFrame:
    """The stochastic network's own attractors: sets of states that it can never leave.

    Empty for a network too large to enumerate.
    """
    traps = analyse_chain(network).traps if len(network) <= MAX_NODES else []
    rows = [
        {"first_state": trap[0], **_described(network, bits_of(trap, len(network)), phenotypes)}
        for trap in traps[:most]
    ]
    columns = ["first_state", "length", "phenotype", "steady"]
    return pd.DataFrame(rows, columns=columns).assign(of=len(traps))
