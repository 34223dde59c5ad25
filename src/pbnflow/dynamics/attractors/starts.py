"""States of the attractors from which a network has to be steered to reach a target."""

import numpy as np

from pbnflow.compiled import Bits
from pbnflow.dynamics.attractors.landscape import Attractor
from pbnflow.dynamics.attractors.search import find_attractors, left_alone, noiseless
from pbnflow.dynamics.attractors.tables import extent
from pbnflow.dynamics.attractors.trap_spaces import TrapSpaces
from pbnflow.dynamics.base import Dynamics
from pbnflow.dynamics.condition import Condition
from pbnflow.network.states import FREE, Pattern

_RUNS, _STEPS = 64, 100


def _some_states(dynamics: Dynamics, attractor: Attractor) -> Bits:
    """Within a trap space, those that runs have reached after a while."""
    if len(attractor.states):
        return attractor.states
    rng = np.random.default_rng(0)
    coins = rng.integers(2, size=(_RUNS, len(attractor.space)), dtype=np.uint8)
    states = np.where(attractor.space == FREE, coins, attractor.space)
    for _ in range(_STEPS):
        states = dynamics.sample(states, rng)
    return states


def states_outside(
    dynamics: Dynamics, target: Condition, holds: Pattern | None = None, most: int = 10
) -> list[Bits]:
    """One state from each of the largest attractors that miss the target, or else leave it."""
    landscape = find_attractors(dynamics, holds=holds)
    alone = noiseless(left_alone(dynamics, holds or {}))
    extents = [(attractor, extent(attractor, target)) for attractor in landscape.attractors]
    missing = [attractor for attractor, met in extents if met == "none"]
    if not (missing or landscape.complete):
        spaces = TrapSpaces(alone.network).some(most, never=target.expression)
        missing = [Attractor.of_space(space) for space in spaces]
    chosen = missing or [attractor for attractor, met in extents if met == "some"]
    starts: dict[bytes, Bits] = {}  # the cycles of different drawn networks may share a state
    for attractor in chosen:
        states = _some_states(alone, attractor)
        for state in states[~target.met_by(states)][:1]:
            starts[state.tobytes()] = state
        if len(starts) == most:
            break
    return list(starts.values())
