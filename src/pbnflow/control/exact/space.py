"""What exact methods need of a set of states: one step, backwards and forwards.

A state and an action lead to a *law*, a distribution of the next state. Many pairs share one.
"""

from abc import ABC, abstractmethod

import numpy as np

from pbnflow.compiled import Floats, Ints
from pbnflow.control.indexing import StateIndex
from pbnflow.control.starts import Starts
from pbnflow.network.states import FREE


class Space(ABC):
    index: StateIndex
    law_count: int
    method: str  # for the user

    @abstractmethod
    def laws(self, numbers: Ints, actions: Ints) -> Ints:
        """The law that follows each state's action."""

    @abstractmethod
    def backward(self, values: Floats) -> Floats:
        """For each law, the expected value of the next state."""

    @abstractmethod
    def forward(self, mass: Floats) -> Floats:
        """The next state's distribution, given the mass on each law."""

    @abstractmethod
    def best(self, worth: Floats, costs: Floats) -> tuple[Floats, Ints]:
        """For each state, the greatest worth less cost of any action, and the first such action."""

    def by_law(self, laws: Ints, mass: Floats) -> Floats:
        return np.bincount(laws, mass, self.law_count).astype(float, copy=False)

    def advance(self, laws: Ints, mass: Floats) -> Floats:
        return self.forward(self.by_law(laws, mass))

    def spread(self, starts: Starts) -> Floats:
        """The distribution of the first state."""
        whole = (starts.patterns != FREE).all(axis=1)
        numbers = self.index.locate(starts.patterns[whole])
        mass = np.bincount(numbers, minlength=len(self.index)).astype(float)
        for pattern in starts.patterns[~whole]:
            numbers, shares = self.index.draws(pattern, starts.chances)
            mass[numbers] += shares
        return mass / len(whole)

    def means(self, starts: Starts, values: Floats) -> Floats:
        """For each start, the expected value of its first state."""
        whole = (starts.patterns != FREE).all(axis=1)
        means = np.zeros(len(whole))
        means[whole] = values[self.index.locate(starts.patterns[whole])]
        for row in np.flatnonzero(~whole):
            numbers, shares = self.index.draws(starts.patterns[row], starts.chances)
            means[row] = values[numbers] @ shares
        return means
