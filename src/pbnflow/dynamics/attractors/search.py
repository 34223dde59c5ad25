"""A network's attractors under either update scheme, by the best method that fits."""

from dataclasses import replace

import numpy as np

from pbnflow.compiled import Seed
from pbnflow.config.attractors import Attractors
from pbnflow.dynamics.attractors.drawn import drawn_cycles
from pbnflow.dynamics.attractors.ensemble import MAX_NODES, Ensemble
from pbnflow.dynamics.attractors.enumerated import closed_sets, deterministic_cycles
from pbnflow.dynamics.attractors.landscape import Landscape
from pbnflow.dynamics.attractors.large import sampled_cycles, sampled_spaces
from pbnflow.dynamics.base import Dynamics
from pbnflow.errors import TooLargeError
from pbnflow.network.leaning import likeliest
from pbnflow.network.states import Pattern

_RUNS = 2000
_LISTED, _LISTED_IF_DRAWN = 5000, 50


def left_alone(dynamics: Dynamics, holds: Pattern) -> Dynamics:
    """With constants for the holds and for the inputs that the model sets."""
    values = {**dynamics.network.certain_inputs, **holds}
    return replace(dynamics, network=dynamics.holding(values).network.with_constants(values))


def noiseless(dynamics: Dynamics) -> Dynamics:
    """Noise leads from any state to any other, and so would leave one attractor of all states."""
    network = dynamics.network
    return replace(dynamics, network=likeliest(network) if network.inferred else network, noise=0)


def draws_once(dynamics: Dynamics) -> bool:
    """Are its attractors those of networks that each keep one function of every gene?"""
    network = dynamics.network
    return dynamics.updates == "synchronous" and not (network.deterministic or network.inferred)


def _search(
    dynamics: Dynamics, settings: Attractors, most: int, rng: np.random.Generator
) -> Landscape:
    network, runs = dynamics.network, min(settings.networks, _RUNS)
    small = len(network) <= MAX_NODES
    if draws_once(dynamics):
        if (ensemble := Ensemble(network)).enumerable:
            return drawn_cycles(ensemble, settings, most, rng)
        return sampled_cycles(network, runs, most, rng)
    if dynamics.updates == "synchronous" and network.deterministic:
        if small:
            return deterministic_cycles(network, most)
        return sampled_cycles(network, runs, most, rng)
    if small:
        return closed_sets(dynamics, settings, most, rng)
    return sampled_spaces(dynamics, runs, most, rng)


def find_attractors(
    dynamics: Dynamics,
    settings: Attractors = Attractors(),
    seed: Seed = 0,
    holds: Pattern | None = None,
) -> Landscape:
    """Largest basin first."""
    dynamics = noiseless(left_alone(dynamics, holds or {}))
    most = settings.most or (_LISTED_IF_DRAWN if draws_once(dynamics) else _LISTED)
    refusal = TooLargeError(
        f"The attractors of this network of {len(dynamics.network)} nodes cannot be had exactly "
        f"(the limit is {MAX_NODES} nodes, and fewer with many functions). Use the method auto "
        "or sampled."
    )
    if settings.method == "exact" and len(dynamics.network) > MAX_NODES:
        raise refusal
    landscape = _search(dynamics, settings, most, np.random.default_rng(seed))
    if settings.method == "exact" and landscape.method != "exact":
        raise refusal
    ranked = sorted(landscape.attractors, key=lambda attractor: attractor.rank)
    found, gaps = max(landscape.found, len(ranked)), landscape.gaps
    if found > most:
        gaps += (f"Of {found:,} found, the {most:,} with the largest basins are listed.",)
    return Landscape(ranked[:most], landscape.method, gaps, found)
