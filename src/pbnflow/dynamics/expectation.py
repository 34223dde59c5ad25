"""One exact synchronous step over all states, forwards or backwards, with no matrix.

Given the present state, genes are independent, so E[V(next)] follows by summing out one gene at a
time: each halves the vector V by blending its two halves with the gene's chance. States whose
first k chances agree share those k blends, so the blends form a tree, whose leaves are the
distinct laws of the next state. A certain gene needs no arithmetic, only a choice of half.
Walking the tree depth first needs one buffer a level, and the forward step is its transpose.
"""

from collections.abc import Collection, Sequence

import numpy as np

from pbnflow.compiled import Floats, Ints, kernel
from pbnflow.dynamics.base import ExactStep
from pbnflow.dynamics.elimination import elimination_order
from pbnflow.network.model import Network


@kernel
def _refine(law: Ints, high: Ints, low: Ints, codes: Ints, kinds: int, rank: Ints) -> int:
    """Split the classes in `law` by one more gene's chance; `rank` marks and numbers them."""
    width = len(low)
    for block in range(len(high)):
        part = law[block * width : (block + 1) * width]
        for k in range(width):
            part[k] = part[k] * np.uint32(kinds) + codes[high[block] | low[k]]
            rank[part[k]] = 1
    count = 0
    for key in range(len(rank)):
        count += rank[key]
        rank[key] *= count
    for state in range(len(law)):
        law[state] = rank[law[state]] - 1
    return count


@kernel
def _schedule(starts: Ints, parents: Ints, chances: Floats, blends: Ints, weights: Floats) -> None:
    """List the tree's blends depth first, as offsets into one workspace: from, to, length."""
    depth = len(starts) - 1
    size = 1 << depth
    path = np.full(depth, -1, np.int64)
    source = np.zeros(depth + 1, np.int64)
    count = 0
    for leaf in range(starts[depth] - starts[depth - 1]):
        level, node = depth - 1, leaf
        while level >= 0 and path[level] != node:
            path[level] = node
            node = parents[starts[level] + node]
            level -= 1
        for at in range(level + 1, depth):
            chance, half = chances[starts[at] + path[at]], size >> (at + 1)
            if half > 1 and (chance == 0 or chance == 1):
                source[at + 1] = source[at] + half * int(chance)
                continue
            source[at + 1] = size + half if half > 1 else 2 * size + leaf
            blends[count, 0], blends[count, 1], blends[count, 2] = source[at], source[at + 1], half
            weights[count] = chance
            count += 1


@kernel
def _backward(blends: Ints, weights: Floats, space: Floats) -> None:
    for blend in range(len(weights)):
        off, to, half = blends[blend, 0], blends[blend, 1], blends[blend, 2]
        p = weights[blend]
        if half == 1:
            space[to] = (1 - p) * space[off] + p * space[off + half]
            continue
        for k in range(np.uint64(half)):
            space[to + k] = (1 - p) * space[off + k] + p * space[off + half + k]


@kernel
def _forward(blends: Ints, weights: Floats, space: Floats) -> None:
    for blend in range(len(weights) - 1, -1, -1):
        off, to, half = blends[blend, 0], blends[blend, 1], blends[blend, 2]
        p = weights[blend]
        for k in range(np.uint64(half)):
            mass = space[to + k]
            space[to + k] = 0
            space[off + k] += (1 - p) * mass
            space[off + half + k] += p * mass


def table_rows(bits: Sequence[str], regulators: Sequence[str]) -> Ints:
    """For each setting of these bits, their part of the regulators' row number."""
    rows = np.zeros(1, np.uint32)
    for node in reversed(bits):
        weight = 1 << (len(regulators) - 1 - regulators.index(node)) if node in regulators else 0
        rows = np.concatenate([rows, rows + np.uint32(weight)])
    return rows


class Expectation(ExactStep):
    """The rules read the state once, so a node that is set before the step is held throughout."""

    def __init__(self, network: Network, driven: Sequence[str] = (), noise: float = 0.0) -> None:
        self.nodes = elimination_order(network, driven).nodes
        bits = [*driven, *self.nodes]
        self.law = np.zeros(2 ** len(bits), np.uint32)
        self.laws = 1
        parents, chances = [], []
        for node in self.nodes:
            rule = network.rule(node)
            values, codes = np.unique(rule.chances, return_inverse=True)
            if node in network.rules:
                values = values + noise * (1 - 2 * values)
            high, low = (
                table_rows(bits[:-8], rule.regulators),
                table_rows(bits[-8:], rule.regulators),
            )
            rank = np.zeros(self.laws * len(values), np.uint32)
            self.laws = _refine(self.law, high, low, codes.astype(np.uint32), len(values), rank)
            parent, code = np.divmod(np.flatnonzero(rank > 0).astype(np.int32), len(values))
            parents.append(parent)
            chances.append(values[code])

        count = self.laws + sum(np.count_nonzero((p > 0) & (p < 1)) for p in chances[:-1])
        self._blends, self._weights = np.empty((count, 3), np.uint32), np.empty(count)
        starts = np.cumsum([0, *map(len, parents)])
        tree = np.concatenate(parents), np.concatenate(chances)
        _schedule(starts, *tree, self._blends, self._weights)
        self.work = float(self._blends[:, 2].sum())

    def backward(self, values: Floats) -> Floats:
        space = np.empty(2 * self.size + self.laws)
        space[: self.size] = values
        _backward(self._blends, self._weights, space)
        return space[2 * self.size :]

    def forward(self, mass: Floats, held: Collection[str] = ()) -> Floats:
        space = np.zeros(2 * self.size + self.laws)
        space[2 * self.size :] = mass
        _forward(self._blends, self._weights, space)
        return space[: self.size]
