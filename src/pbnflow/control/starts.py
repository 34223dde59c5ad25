"""Where episodes begin: named patterns, each equally likely."""

from dataclasses import dataclass

import numpy as np

from pbnflow.compiled import Bits, Floats
from pbnflow.config.control import Start
from pbnflow.dynamics.base import Dynamics
from pbnflow.dynamics.condition import Condition
from pbnflow.errors import InputError, listing
from pbnflow.network.model import Network
from pbnflow.network.states import FREE, Pattern, state_of

_MOST_ATTRACTORS = 10
_GENES_NAMED = 12


@dataclass(frozen=True, eq=False)
class Starts:
    names: tuple[str, ...]
    patterns: Bits  # a row for each name
    chances: Floats  # that each node is on, where a pattern leaves it free

    def completed(self, patterns: Bits, rng: np.random.Generator) -> Bits:
        """One state from each of these pattern rows."""
        coins = rng.integers(2, size=patterns.shape, dtype=np.uint8)
        biased = np.flatnonzero(self.chances != 0.5)
        coins[:, biased] = rng.random((len(patterns), len(biased))) < self.chances[biased]
        return np.where(patterns == FREE, coins, patterns)

    def draw(self, episodes: int, rng: np.random.Generator) -> Bits:
        """At least this many states. The starts take turns, so each is used equally often."""
        turns = -(-episodes // len(self.patterns))
        return self.completed(np.tile(self.patterns, (turns, 1)), rng)


def list_starts(
    dynamics: Dynamics, start: Start | None, target: Condition, held: Pattern
) -> Starts:
    network = dynamics.network
    rows = _outside(dynamics, target, held) if start == "attractors" else _given(network, start)
    patterns = np.array(list(rows.values()))
    chances = np.full(len(network), 0.5)
    for node, chance in network.start_chances.items():
        column = patterns[:, network.index[node]]
        if chance in (0, 1):
            column[column == FREE] = chance
        else:
            chances[network.index[node]] = chance
    for node, value in held.items():
        patterns[:, network.index[node]] = value
    patterns.flags.writeable = False
    return Starts(tuple(rows), patterns, chances)


def _named(network: Network, label: str, state: Bits) -> str:
    on = [node for node, value in zip(network.nodes, state, strict=True) if value]
    return f"{label} ({listing(on, _GENES_NAMED)} on)" if on else f"{label} (all off)"


def _row(network: Network, pattern: Pattern) -> Bits:
    """Here `*` covers the inputs too."""
    row = network.row(pattern, "start")
    row[row == FREE] = pattern.get("*", FREE)
    return row


def _given(network: Network, start: Start | None) -> dict[str, Bits]:
    if isinstance(start, str):
        raise InputError("start: a model has no samples. Give a pattern or `attractors`.")
    if isinstance(start, tuple):
        if max(start) >= 2 ** len(network):
            raise InputError(f"start: {len(network)} nodes have no state {max(start)}.")
        states = {number: state_of(number, len(network)) for number in start}
        return {_named(network, f"state {k}", state): state for k, state in states.items()}
    if not start:
        return {"the model's start" if network.start_chances else "any state": _row(network, {})}
    named = {name: pattern for name, pattern in start.items() if isinstance(pattern, dict)}
    patterns = named or {"start": {n: bit for n, bit in start.items() if isinstance(bit, int)}}
    return {name: _row(network, pattern) for name, pattern in patterns.items()}


def _outside(dynamics: Dynamics, target: Condition, held: Pattern) -> dict[str, Bits]:
    from pbnflow.dynamics.attractors.starts import states_outside

    states = states_outside(dynamics, target, held, _MOST_ATTRACTORS)
    if not states:
        raise InputError("start: every attractor lies in the target. Give a start pattern.")
    network = dynamics.network
    return {_named(network, f"attractor {k}", state): state for k, state in enumerate(states, 1)}
