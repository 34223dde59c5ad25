"""Only the states that some actions can reach within the horizon, stepped by a sparse matrix."""

from collections.abc import Set

import numpy as np

from pbnflow.compiled import Bits, Floats, Ints
from pbnflow.control.exact.space import Space
from pbnflow.control.indexing import StateIndex
from pbnflow.control.problem import ControlProblem
from pbnflow.dynamics.synchronous import outcomes
from pbnflow.errors import TooLargeError
from pbnflow.network.states import FREE, keys_of

_CHUNK_CELLS = 2**21


class _Numbering:
    """States get numbers in the order in which they turn up."""

    def __init__(self) -> None:
        self._numbers: dict[bytes, int] = {}

    def add(self, states: Bits) -> tuple[Ints, Bits]:
        """The numbers of these states, and those of them that are new."""
        numbers, known = self._numbers, len(self._numbers)
        found = np.array([numbers.setdefault(k, len(numbers)) for k in keys_of(states).tolist()])
        distinct, first = np.unique(found, return_index=True)
        return found, states[first[distinct >= known]]


class ReachableSpace(Space):
    """Raises TooLargeError once the transitions number more than `budget`."""

    def __init__(self, problem: ControlProblem, nodes: Set[str], budget: float) -> None:
        dynamics, actions = problem.dynamics.restricted(nodes), problem.actions
        columns = np.array([problem.network.index[node] for node in dynamics.network.nodes])
        keep, toggle = actions.keep[:, columns], actions.toggle[:, columns]
        rest, starts = problem.rest[columns], problem.starts[:, columns]
        resting = np.flatnonzero(rest != FREE)

        numbering = _Numbering()
        first = outcomes(np.where(starts == FREE, 0.5, starts), budget / len(actions))
        layers = [numbering.add(first.states)[1]]
        parts, self._expanded = [], 0
        chunk = max(1, _CHUNK_CELLS // keep.size)
        while len(layers) <= problem.horizon and len(frontier := layers[-1]):
            if len(frontier) * len(actions) > budget:
                raise TooLargeError("too many states are reachable")
            layer = []
            for states in np.split(frontier, range(chunk, len(frontier), chunk)):
                acted = (states[:, None] & keep ^ toggle).reshape(-1, len(columns))
                origins, after, shares = dynamics.successors(acted, budget)
                after[:, resting] = rest[resting]
                found, new = numbering.add(after)
                parts.append((self._expanded * len(actions) + origins, found, shares))
                layer.append(new)
                self._expanded += len(states)
                budget -= len(origins)
            layers.append(np.vstack(layer))

        self._law, self._next, self._share = map(np.concatenate, zip(*parts, strict=True))
        self._actions = len(actions)
        self.index = StateIndex(columns, len(problem.network), np.vstack(layers))
        # States first met at the deadline need no laws; they share an empty one, the last.
        self.law_count = self._expanded * len(actions) + 1
        self.method = f"exact over the {len(self.index):,} reachable states"

    def laws(self, numbers: Ints, actions: Ints) -> Ints:
        return np.minimum(numbers * self._actions + actions, self.law_count - 1)

    def backward(self, values: Floats) -> Floats:
        return np.bincount(self._law, self._share * values[self._next], self.law_count) * 1.0

    def forward(self, mass: Floats) -> Floats:
        return np.bincount(self._next, self._share * mass[self._law], len(self.index)) * 1.0

    def best(self, worth: Floats, costs: Floats) -> tuple[Floats, Ints]:
        options = worth[:-1].reshape(-1, self._actions) - costs
        unexpanded = (0, len(self.index) - self._expanded)
        return np.pad(options.max(axis=1), unexpanded), np.pad(options.argmax(axis=1), unexpanded)
