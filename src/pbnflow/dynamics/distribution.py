"""The exact distribution of the state at a given time."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from pbnflow.compiled import Floats
from pbnflow.dynamics.base import Dynamics
from pbnflow.dynamics.condition import Condition
from pbnflow.errors import TooLargeError
from pbnflow.network.states import Pattern

MOST_NODES = 20


def independent(chances: Floats) -> Floats:
    """The distribution over states in which each node is on with its own chance."""
    mass = np.ones(1)
    for chance in chances[::-1]:
        mass = np.outer([1 - chance, chance], mass).ravel()
    return mass


@dataclass(frozen=True, eq=False)
class Distribution:
    dynamics: Dynamics
    nodes: tuple[str, ...]
    mass: Floats  # on each state of `nodes`, the first being the top bit

    def on(self, node: str) -> float:
        return float(self.mass.reshape(2 ** self.nodes.index(node), 2, -1)[:, 1].sum())

    def share(self, condition: Condition) -> float:
        return float(self.mass[condition.table(self.nodes)].sum())

    def after(self, time: float) -> Self:
        step, repeats = self.dynamics.evolved(self.nodes, time)
        order = [self.nodes.index(node) for node in step.nodes]
        mass = self.mass.reshape([2] * len(order)).transpose(order).ravel()
        for _ in range(repeats):
            mass = step.step(mass)
        return replace(self, nodes=step.nodes, mass=mass)


def exact_distribution(
    dynamics: Dynamics,
    start: Floats,
    time: float,
    nodes: Iterable[str],
    holds: Pattern | None = None,
) -> Distribution:
    """Over all that bears on `nodes`. `start` has each node's chance of being on at time 0."""
    holds = holds or {}
    dynamics = dynamics.holding(holds)
    bearing = dynamics.bearing_on(nodes)
    if len(bearing) > MOST_NODES:
        raise TooLargeError(
            f"{len(bearing)} nodes bear on the question; exact answers take up to {MOST_NODES}."
        )
    index = dynamics.network.index
    kept = tuple(sorted(bearing, key=index.__getitem__))
    chances = np.array([holds.get(node, start[index[node]]) for node in kept], float)
    return Distribution(dynamics, kept, independent(chances)).after(time)
