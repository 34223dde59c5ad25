"""Every attractor of a network whose states can all be listed: the sets that it never leaves."""

import numpy as np

from pbnflow.compiled import Bits, Floats, Ints
from pbnflow.config.attractors import Attractors
from pbnflow.dynamics.attractors.chain import analyse_chain, next_bits
from pbnflow.dynamics.attractors.landscape import Attractor, Kind, Landscape
from pbnflow.dynamics.attractors.limit import limit_distribution
from pbnflow.dynamics.attractors.settling import settled
from pbnflow.dynamics.base import Dynamics
from pbnflow.network.model import Network
from pbnflow.network.states import bits_of

_EXACT_BASIN_NODES = {"sampled": 0, "auto": 16, "exact": 20}
_RUNS = 20_000


def _least_states(trap: Ints) -> Ints:
    return np.flatnonzero(trap == np.arange(len(trap)))


def _largest(width: int, kind: Kind, trap: Ints, basins: Floats, most: int) -> list[Attractor]:
    """`trap` and `basins` know each attractor by its least state."""
    least = _least_states(trap)
    chosen = least[np.argsort(-basins[least].round(12), kind="stable")[:most]]
    members = np.flatnonzero(np.isin(trap, chosen))
    members = members[np.argsort(trap[members], kind="stable")]
    groups = np.split(members, np.flatnonzero(np.diff(trap[members])) + 1)
    return [Attractor.of_states(kind, bits_of(group, width), basins[group[0]]) for group in groups]


def deterministic_cycles(network: Network, most: int) -> Landscape:
    """Under synchronous updates. Doubling the stride n times takes every state onto its cycle."""
    ahead = next_bits(network).surely_on.astype(np.int32)
    least_passed = np.arange(len(ahead), dtype=np.int32)
    for _ in network.nodes:
        least_passed = np.minimum(least_passed, least_passed[ahead])
        ahead = ahead[ahead]
    basins = np.bincount(least_passed[ahead], minlength=len(ahead)) / len(ahead)
    trap = np.full(len(ahead), -1)
    trap[ahead] = least_passed[ahead]
    cycles = _largest(len(network), "cycle", trap, basins, most)
    return Landscape(cycles, "exact", found=len(_least_states(trap)))


def _basins(
    dynamics: Dynamics, trap: Ints, settings: Attractors, rng: np.random.Generator
) -> tuple[Floats, str]:
    width = len(dynamics.network)
    if len(_least_states(trap)) == 1:
        return 1.0 * (np.arange(len(trap)) == trap.max()), "exact"
    affordable = width <= _EXACT_BASIN_NODES[settings.method]
    if affordable and (limit := limit_distribution(dynamics)) is not None:
        return np.bincount(trap[trap >= 0], limit[trap >= 0], len(trap)).astype(float), "exact"

    def trap_of(states: Bits) -> Ints:
        return trap[states @ (1 << np.arange(width)[::-1])]

    runs = min(settings.networks, _RUNS)
    ends = trap_of(settled(dynamics, runs, trap_of, rng))
    return np.bincount(ends[ends >= 0], minlength=len(trap)) / runs, "exact, with sampled basins"


def closed_sets(
    dynamics: Dynamics, settings: Attractors, most: int, rng: np.random.Generator
) -> Landscape:
    trap = analyse_chain(dynamics.network, dynamics.updates).trap
    basins, method = _basins(dynamics, trap, settings, rng)
    attractors = _largest(len(dynamics.network), "set of states", trap, basins, most)
    return Landscape(attractors, method, found=len(_least_states(trap)))
