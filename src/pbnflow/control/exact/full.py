"""Every state of the nodes that matter, stepped without a matrix."""

from collections.abc import Callable, Set

import numpy as np

from pbnflow.compiled import Bits, Floats, Ints, kernel
from pbnflow.control.exact.space import Space
from pbnflow.control.indexing import StateIndex
from pbnflow.control.problem import ControlProblem
from pbnflow.network.states import FREE, Pattern


@kernel
def _best(
    worth: Floats, keep: Ints, toggle: Ints, costs: Floats, best: Floats, choice: Ints
) -> None:
    for state in range(len(best)):
        top, chosen = -np.inf, 0
        for action in range(len(costs)):
            value = worth[np.uint32(state) & keep[action] ^ toggle[action]] - costs[action]
            chosen = action if value > top else chosen
            top = max(top, value)
        best[state], choice[state] = top, chosen


def memory_needed(problem: ControlProblem, nodes: Set[str]) -> int:
    """An upper estimate in bytes: the step, the value vectors and the policy."""
    states = 1 << len(nodes - problem.actions.resting.keys())
    return 150 * (1 << len(nodes)) + (50 + 2 * problem.horizon) * states


class FullSpace(Space):
    def __init__(self, problem: ControlProblem, nodes: Set[str]) -> None:
        network, actions = problem.network, problem.actions
        driven = [node for node in actions.resting if node in nodes]
        self._step, self._network = problem.dynamics.exact(nodes, driven), network
        columns = np.array([network.index[node] for node in self._step.nodes])
        self.index = StateIndex(columns, len(network))
        self.law_count, self.work = self._step.laws, self._step.work
        self.method = f"exact over all states of {len(nodes)} of {len(network)} nodes"

        places = [network.index[node] for node in driven] + columns.tolist()
        self._bit = np.zeros(len(network), np.uint32)
        self._bit[places] = 1 << np.arange(len(places))[::-1]
        self._rest = (network.row(actions.resting) == 1) @ self._bit
        self._keep, self._toggle = self._masks(actions.keep, actions.toggle)

    def _masks(self, keep: Bits, toggle: Bits) -> tuple[Ints, Ints]:
        """Actions on state numbers, which lack the bits of the resting inputs."""
        kept = keep @ self._bit
        return kept, toggle @ self._bit ^ (self._rest & kept)

    def laws(self, numbers: Ints, actions: Ints) -> Ints:
        return self._step.law[numbers & self._keep[actions] ^ self._toggle[actions]]

    def holding(self, held: Pattern) -> Callable[[Floats], Floats]:
        """What one step does to a distribution while these nodes are held."""
        row = self._network.row(held)
        keep, toggle = self._masks((row == FREE).astype(np.uint8), (row == 1).astype(np.uint8))
        laws = self._step.law[np.arange(len(self.index)) & keep ^ toggle].astype(np.intp)
        return lambda mass: self._step.forward(self.by_law(laws, mass), held)

    def backward(self, values: Floats) -> Floats:
        return self._step.backward(values)

    def forward(self, mass: Floats) -> Floats:
        return self._step.forward(mass)

    def best(self, worth: Floats, costs: Floats) -> tuple[Floats, Ints]:
        best, choice = np.empty(len(self.index)), np.empty(len(self.index), np.uint16)
        _best(worth.take(self._step.law), self._keep, self._toggle, costs, best, choice)
        return best, choice
