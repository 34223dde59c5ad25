"""A PBN as the ensemble of Boolean networks that keep one function of each gene for good."""

from typing import NamedTuple

import numpy as np

from pbnflow.compiled import Bits, Floats, Ints, kernel, random_bits
from pbnflow.dynamics.attractors.landscape import Attractor
from pbnflow.network.model import Network
from pbnflow.network.rule import Rule
from pbnflow.network.simulation import compile_rules, evaluate
from pbnflow.network.states import all_states, state_of

MAX_NODES = 20
MAX_FUNCTIONS = 32
_SLOTS = 2**19


class Cycle(NamedTuple):
    states: tuple[int, ...]  # in increasing order
    probability: float  # that a drawn network has it
    basin: float  # that a drawn network reaches it from a uniformly drawn state

    def attractor(self, width: int) -> Attractor:
        states = np.array([state_of(number, width) for number in self.states])
        return Attractor.of_states("cycle", states, self.basin, self.probability)


class Ensemble:
    def __init__(self, network: Network) -> None:
        self.network = network
        rules = [network.rule(node) for node in network.nodes]
        self.counts = np.array([len(rule.functions) for rule in rules])
        self.offsets = np.cumsum(self.counts) - self.counts
        self.weights = np.zeros((len(rules), self.counts.max()))
        for row, rule in zip(self.weights, rules, strict=True):
            row[: len(rule.functions)] = rule.probabilities
        functions = [Rule((function,)) for rule in rules for function in rule.functions]
        self._program = compile_rules(functions, network.index)

    @property
    def enumerable(self) -> bool:
        return len(self.network) <= MAX_NODES and self.counts.max() <= MAX_FUNCTIONS

    def values(self, states: Bits) -> Bits:
        """Each function's value (column) in each state (row)."""
        return evaluate(self._program, states).astype(np.uint8)

    def true_functions(self) -> Ints:
        """For every state and node, the functions that are true there, as a bit set."""
        states = all_states(len(self.network))
        sets = np.zeros(states.shape, np.uint32)
        for first in range(0, len(states), 2**14):
            values = self.values(states[first : first + 2**14]).astype(np.uint32)
            for node, (offset, count) in enumerate(zip(self.offsets, self.counts, strict=True)):
                bits = values[:, offset : offset + count] << np.arange(count, dtype=np.uint32)
                sets[first : first + 2**14, node] = bits.sum(axis=1)
        return sets

    def draw(self, count: int, rng: np.random.Generator) -> Ints:
        """For each of `count` networks (row), each node's function."""
        bounds = self.weights.cumsum(axis=1)
        chosen = np.zeros((len(bounds), count), np.int16)
        for row, bound, functions in zip(chosen, bounds, self.counts, strict=True):
            draws = rng.random(count)
            for limit in bound[: functions - 1]:
                row += draws >= limit
        return np.ascontiguousarray(chosen.T)


class Tally(NamedTuple):
    """A hash table of the cycles found, for kernels to fill."""

    keys: Ints
    spans: Ints  # where each cycle's states lie in `pool`
    sums: Floats  # probability and basin
    pool: Ints
    used: Ints  # cycles, and states in the pool

    @classmethod
    def empty(cls) -> "Tally":
        keys, spans = np.zeros(_SLOTS, np.uint64), np.zeros((_SLOTS, 2), np.int64)
        pool = np.zeros(16 * _SLOTS, np.int64)
        return cls(keys, spans, np.zeros((_SLOTS, 2)), pool, np.zeros(2, np.int64))

    def cycles(self, most: int) -> list[Cycle]:
        """The likeliest cycles, and those with the largest basins."""
        slots = np.flatnonzero(self.keys)
        best = [slots[np.argsort(-column, kind="stable")[:most]] for column in self.sums[slots].T]
        return [
            Cycle(tuple(sorted(self.pool[slice(*self.spans[slot])].tolist())), *self.sums[slot])
            for slot in np.union1d(*best)
        ]


@kernel
def record(
    tally: Tally, path: Ints, first: int, end: int, probability: float, basin: float
) -> bool:
    """Add to the sums of the cycle `path[first:end]`. False if the tally has no room for it."""
    key = np.uint64(0)
    for at in range(first, end):
        key += random_bits(np.uint64(1), path[at])
    slot = np.int64(key % np.uint64(_SLOTS))
    while tally.keys[slot] != key and tally.keys[slot] != 0:
        slot = (slot + 1) % _SLOTS
    if tally.keys[slot] == 0:
        begin = tally.used[1]
        if 2 * tally.used[0] >= _SLOTS or begin + end - first > len(tally.pool):
            return False
        for at in range(first, end):
            tally.pool[begin + at - first] = path[at]
        tally.keys[slot] = key
        tally.spans[slot, 0], tally.spans[slot, 1] = begin, begin + end - first
        tally.used[0] += 1
        tally.used[1] += end - first
    tally.sums[slot, 0] += probability
    tally.sums[slot, 1] += basin
    return True
