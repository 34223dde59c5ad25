"""Only the states that some actions can reach within the horizon, stepped by a sparse matrix."""

import numpy as np

from pbnflow.compiled import Bits, Flags, Floats, Ints
from pbnflow.control.exact.space import Space
from pbnflow.control.indexing import StateIndex
from pbnflow.control.problem import ControlProblem
from pbnflow.errors import TooLargeError
from pbnflow.network.states import FREE, keys_of

_CHUNK_CELLS = 2**21


def _outcomes(chances: Floats, budget: float) -> tuple[Ints, Bits, Floats]:
    """Every state that each row of chances can give: its row, the state, its probability."""
    uncertain = (chances > 0) & (chances < 1)
    if np.exp2(uncertain.sum(axis=1)).sum() > budget:
        raise TooLargeError("too many states are reachable")
    rows, states = np.arange(len(chances)), (chances == 1).astype(np.uint8)
    shares = np.ones(len(rows))
    for node in np.flatnonzero(uncertain.any(axis=0)):
        splits = np.flatnonzero(uncertain[rows, node])
        on, on_shares = states[splits], shares[splits] * chances[rows[splits], node]
        on[:, node] = 1
        shares[splits] -= on_shares
        rows, states = np.append(rows, rows[splits]), np.vstack([states, on])
        shares = np.append(shares, on_shares)
    return rows, states, shares


class ReachableSpace(Space):
    """Raises TooLargeError once the transitions number more than `budget`."""

    def __init__(self, problem: ControlProblem, nodes: set[str], budget: float) -> None:
        network, actions = problem.dynamics.restricted(nodes), problem.actions
        columns = np.array([problem.network.index[node] for node in network.nodes])
        keep, toggle = actions.keep[:, columns], actions.toggle[:, columns]
        numbers: dict[bytes, int] = {}

        def number(states: Bits) -> tuple[Ints, Bits]:
            """Number the states, and return those not seen before."""
            known = len(numbers)
            found = np.array(
                [numbers.setdefault(k, len(numbers)) for k in keys_of(states).tolist()]
            )
            distinct, first = np.unique(found, return_index=True)
            new: Flags = distinct >= known
            return found, states[first[new]]

        starts = problem.starts[:, columns]
        layers = [
            number(_outcomes(np.where(starts == FREE, 0.5, starts), budget / len(keep))[1])[1]
        ]
        parts, self._expanded = [], 0
        chunk = max(1, _CHUNK_CELLS // keep.size)
        while len(layers) <= problem.horizon and len(frontier := layers[-1]):
            if len(frontier) * len(actions) > budget:
                raise TooLargeError("too many states are reachable")
            layer = []
            for states in np.split(frontier, range(chunk, len(frontier), chunk)):
                acted = (states[:, None] & keep ^ toggle).reshape(-1, len(columns))
                rows, after, shares = _outcomes(network.on_probabilities(acted), budget)
                found, new = number(after)
                parts.append((self._expanded * len(actions) + rows, found, shares))
                layer.append(new)
                self._expanded += len(states)
                budget -= len(rows)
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
