"""Where episodes begin: named patterns, each equally likely."""

import numpy as np

from pbnflow.compiled import Bits
from pbnflow.config.control import Start
from pbnflow.dynamics.attractors.starts import states_outside
from pbnflow.dynamics.condition import Condition
from pbnflow.dynamics.synchronous import Synchronous
from pbnflow.errors import InputError
from pbnflow.network.model import Network
from pbnflow.network.states import FREE, number_of, state_of


def start_rows(network: Network, start: Start | None, target: Bits) -> dict[str, Bits]:
    if start == "attractors":
        return _outside(network, target)
    if isinstance(start, str):
        raise InputError("start: a model has no samples. Give a pattern or `attractors`.")
    if isinstance(start, tuple):
        if max(start) >= 2 ** len(network):
            raise InputError(f"start: {len(network)} nodes have no state {max(start)}.")
        return {f"state {number}": state_of(number, len(network)) for number in start}
    if not start:
        return {"any state": np.full(len(network), FREE, np.uint8)}
    named = {name: pattern for name, pattern in start.items() if isinstance(pattern, dict)}
    patterns = named or {"start": {n: bit for n, bit in start.items() if isinstance(bit, int)}}
    return {name: network.row(pattern, "start") for name, pattern in patterns.items()}


def _outside(network: Network, target: Bits) -> dict[str, Bits]:
    """One state from each of the largest attractors that miss the target, or else leave it."""
    states = states_outside(Synchronous(network), Condition.of(network, network.pattern(target)))
    if not states:
        raise InputError("start: every attractor lies in the target. Give a start pattern.")
    return {f"state {number_of(state)}": state for state in states}


def completed(patterns: Bits, rng: np.random.Generator) -> Bits:
    """One state from each pattern row."""
    coins = rng.integers(2, size=patterns.shape, dtype=np.uint8)
    return np.where(patterns == FREE, coins, patterns)
