"""The one policy interface, and the forms that policies take."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pbnflow.compiled import Bits, Floats, Ints
from pbnflow.control.indexing import StateIndex
from pbnflow.control.problem import ControlProblem
from pbnflow.errors import InputError

_CHUNK = 2**14


class Policy(ABC):
    """Chooses an action from the state and the number of steps taken."""

    stationary = True  # ignores the step

    def __init__(self, nodes: Sequence[str], actions: Sequence[str]) -> None:
        self.nodes, self.actions = tuple(nodes), tuple(actions)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({len(self.nodes)} nodes, {len(self.actions)} actions)"

    @abstractmethod
    def act(self, states: Bits, step: int) -> Ints:
        """The number of the action for each state."""

    @property
    def reads(self) -> tuple[str, ...]:
        """The nodes on which its choices may depend."""
        return self.nodes

    def scores(self, states: Bits, step: int) -> Floats:
        """Its leaning to each action (column), which SHAP explains: 1 for the one it takes."""
        return (self.act(states, step)[:, None] == np.arange(len(self.actions))).astype(float)

    def act_on(self, index: StateIndex, numbers: Ints, step: int) -> Ints:
        """`act` for numbered states."""
        chunks = np.split(numbers, range(_CHUNK, len(numbers), _CHUNK))
        return np.concatenate([self.act(index.states(chunk), step) for chunk in chunks])

    def over(self, index: StateIndex) -> "Policy":
        """The same choices in these states, in the form that is quickest to ask often."""
        return self

    def check_fits(self, problem: ControlProblem) -> None:
        if (self.nodes, self.actions) != (problem.network.nodes, problem.actions.names):
            raise InputError(
                "The policy was made for other nodes or actions than this problem's. "
                + problem.actions.mismatch
            )


class NoAction(Policy):
    def __init__(self, problem: ControlProblem) -> None:
        super().__init__(problem.network.nodes, problem.actions.names)

    @property
    def reads(self) -> tuple[str, ...]:
        return ()

    def act(self, states: Bits, step: int) -> Ints:
        return np.zeros(len(states), np.int64)

    def act_on(self, index: StateIndex, numbers: Ints, step: int) -> Ints:
        return np.zeros(len(numbers), np.int64)


class TablePolicy(Policy):
    """An action for each step (row) and indexed state. Elsewhere it does nothing."""

    stationary = False

    def __init__(
        self, nodes: Sequence[str], actions: Sequence[str], index: StateIndex, table: Ints
    ) -> None:
        super().__init__(nodes, actions)
        self.index, self.table = index, table

    @property
    def reads(self) -> tuple[str, ...]:
        return tuple(self.nodes[column] for column in self.index.columns)

    def act(self, states: Bits, step: int) -> Ints:
        numbers = self.index.locate(states)
        return np.where(numbers < 0, 0, self.act_on(self.index, numbers, step))

    def act_on(self, index: StateIndex, numbers: Ints, step: int) -> Ints:
        if not self.index.same_as(index):
            return super().act_on(index, numbers, step)
        return self.table[min(step, len(self.table) - 1)][numbers]


class NeuralPolicy(Policy):
    """A trained actor, run in NumPy. It takes its likeliest action."""

    def __init__(
        self, nodes: Sequence[str], actions: Sequence[str], layers: Sequence[NDArray[Any]]
    ) -> None:
        super().__init__(nodes, actions)
        self.layers = list(layers)  # one row an input, and a last row of biases

    def _logits(self, states: Bits) -> NDArray[Any]:
        signal = 2 * states.astype(np.float32) - 1
        for layer in self.layers[:-1]:
            signal = np.tanh(signal @ layer[:-1] + layer[-1])
        return signal @ self.layers[-1][:-1] + self.layers[-1][-1]

    def act(self, states: Bits, step: int) -> Ints:
        return self._logits(states).argmax(axis=1)

    def over(self, index: StateIndex) -> Policy:
        actions = self.act_on(index, np.arange(len(index)), 0)
        return TablePolicy(self.nodes, self.actions, index, actions[None])

    def scores(self, states: Bits, step: int) -> Floats:
        """Each action's log-probability."""
        logits = self._logits(states).astype(float)
        logits -= logits.max(axis=1, keepdims=True)
        return logits - np.log(np.exp(logits).sum(axis=1, keepdims=True))
