"""Where episodes begin: named patterns, each equally likely."""

import numpy as np

from pbnflow.compiled import Bits
from pbnflow.config.attractors import Attractors
from pbnflow.config.control import Start
from pbnflow.dynamics.attractors.tables import find_cycles
from pbnflow.errors import InputError
from pbnflow.network.model import Network
from pbnflow.network.states import FREE, matches, state_of

_MOST_ATTRACTORS = 10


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
    cycles, _ = find_cycles(network, Attractors(), seed=0)
    missing, leaving = dict[str, Bits](), dict[str, Bits]()
    for cycle in sorted(cycles, key=lambda cycle: (-round(cycle.basin, 12), cycle.states)):
        states = cycle.bits(len(network))
        outside = np.flatnonzero(~matches(states, target))
        if len(outside):
            group = missing if len(outside) == len(states) else leaving
            group[f"state {cycle.states[outside[0]]}"] = states[outside[0]]
    if not (missing or leaving):
        raise InputError("start: every attractor lies in the target. Give a start pattern.")
    return dict(list((missing or leaving).items())[:_MOST_ATTRACTORS])


def completed(patterns: Bits, rng: np.random.Generator) -> Bits:
    """One state from each pattern row."""
    coins = rng.integers(2, size=patterns.shape, dtype=np.uint8)
    return np.where(patterns == FREE, coins, patterns)
