"""What exact methods need of a set of states: one step, backwards and forwards.

A state and an action lead to a *law*, a distribution of the next state. Many pairs share one.
"""

from abc import ABC, abstractmethod

import numpy as np

from pbnflow.compiled import Bits, Floats, Ints
from pbnflow.control.indexing import StateIndex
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

    def advance(self, laws: Ints, mass: Floats) -> Floats:
        return self.forward(np.bincount(laws, mass, self.law_count).astype(float, copy=False))

    def spread(self, patterns: Bits) -> Floats:
        """The distribution of a state drawn from one of these pattern rows."""
        whole = (patterns != FREE).all(axis=1)
        counts = np.bincount(self.index.locate(patterns[whole]), minlength=len(self.index))
        distribution = counts / len(patterns)
        for members in map(self.index.members, patterns[~whole]):
            distribution[members] += 1 / (len(members) * len(patterns))
        return distribution
