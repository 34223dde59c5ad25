"""Every state of the nodes that matter, stepped by summing out one gene at a time."""

import numpy as np

from pbnflow.compiled import Bits, Floats, Ints, kernel
from pbnflow.control.exact.space import Space
from pbnflow.control.indexing import StateIndex
from pbnflow.control.problem import ControlProblem
from pbnflow.dynamics.expectation import Expectation
from pbnflow.network.states import FREE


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


def memory_needed(problem: ControlProblem, nodes: set[str]) -> int:
    """An upper estimate in bytes: the tree of blends, the value vectors and the policy."""
    states = 2 ** len(nodes - problem.resting.keys())
    return 150 * 2 ** len(nodes) + (50 + 2 * problem.horizon) * states


class FullSpace(Space):
    def __init__(self, problem: ControlProblem, nodes: set[str]) -> None:
        network = problem.dynamics
        driven = [node for node in problem.resting if node in nodes]
        self._expectation = Expectation(network.restricted(nodes), driven)
        columns = np.array([network.index[node] for node in self._expectation.nodes])
        self.index = StateIndex(columns, len(network))
        self.law_count = self._expectation.laws
        self.method = f"exact over all states of {len(nodes)} of {len(network)} nodes"

        places = [network.index[node] for node in driven] + columns.tolist()
        self._bit = np.zeros(len(network), np.uint32)
        self._bit[places] = 1 << np.arange(len(places))[::-1]
        self._rest = (network.row(problem.resting) == 1) @ self._bit
        self._keep, self._toggle = self._masks(problem.actions.keep, problem.actions.toggle)

    def _masks(self, keep: Bits, toggle: Bits) -> tuple[Ints, Ints]:
        """Actions on state numbers, which lack the bits of the resting inputs."""
        kept = keep @ self._bit
        return kept, toggle @ self._bit ^ (self._rest & kept)

    def laws(self, numbers: Ints, actions: Ints) -> Ints:
        return self._expectation.law[numbers & self._keep[actions] ^ self._toggle[actions]]

    def laws_holding(self, held: Bits) -> Ints:
        """Every state's law once the nodes that a pattern row fixes have been set."""
        keep, toggle = self._masks((held == FREE).astype(np.uint8), (held == 1).astype(np.uint8))
        return self._expectation.law[np.arange(len(self.index)) & keep ^ toggle]

    def backward(self, values: Floats) -> Floats:
        return self._expectation.backward(values)

    def forward(self, mass: Floats) -> Floats:
        return self._expectation.forward(mass)

    def best(self, worth: Floats, costs: Floats) -> tuple[Floats, Ints]:
        best, choice = np.empty(len(self.index)), np.empty(len(self.index), np.uint16)
        _best(worth.take(self._expectation.law), self._keep, self._toggle, costs, best, choice)
        return best, choice
