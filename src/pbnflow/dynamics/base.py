"""How a step happens. Solvers see this interface, and never the update scheme behind it."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, NamedTuple, Self

import numpy as np

from pbnflow.compiled import Bits, Floats, Ints
from pbnflow.config.control import Updates
from pbnflow.dynamics.sampler import Sampler
from pbnflow.network.expression import given
from pbnflow.network.model import Network
from pbnflow.network.rule import Rule
from pbnflow.network.states import Pattern


class ExactStep(ABC):
    """One step over all states of some nodes, which are numbered with the first node on top.

    Each present state leads to a *law*, a distribution of the next state; several may share one.
    Driven nodes are set from outside before each step, so the next state omits them. They take
    the top bits of the index into `law`. Nodes named as `held` keep their value during the step.
    """

    nodes: tuple[str, ...]
    law: Ints
    laws: int
    work: float  # multiply-adds in one step

    @property
    def size(self) -> int:
        return 1 << len(self.nodes)

    @abstractmethod
    def backward(self, values: Floats) -> Floats:
        """For each law, the expected value of the next state."""

    @abstractmethod
    def forward(self, mass: Floats, held: Collection[str] = ()) -> Floats:
        """The next state's distribution, given the mass on each law."""

    def step(self, distribution: Floats) -> Floats:
        """One uncontrolled step, where no nodes are driven."""
        mass = np.bincount(self.law, distribution, self.laws)
        return self.forward(mass.astype(float, copy=False))


class Successors(NamedTuple):
    origins: Ints  # the row of the state that each follows
    states: Bits
    shares: Floats


@dataclass(frozen=True)
class Dynamics(ABC):
    """A network under an update scheme. `noise` flips genes at random, and never inputs."""

    network: Network
    noise: float = 0.0
    updates: ClassVar[Updates]
    rewrites_every_gene: ClassVar[bool]  # so that a value set before a step is gone after it
    sampling_cost: ClassVar[int]  # of a step, relative to the other scheme
    remedy: ClassVar[str]  # for a problem that is too large to be solved exactly

    @abstractmethod
    def sample(self, states: Bits, rng: np.random.Generator, held: Pattern | None = None) -> Bits:
        """One step from each state. Every rule reads the `held` values throughout it."""

    @property
    @abstractmethod
    def sampler(self) -> Sampler:
        """`sample` for compiled loops."""

    @abstractmethod
    def exact(self, nodes: Collection[str], driven: Sequence[str] = ()) -> ExactStep:
        """The step over all states of these nodes. Raises TooLargeError if it would not end."""

    @abstractmethod
    def successors(self, states: Bits, budget: float) -> Successors:
        """All that can follow each state. Raises TooLargeError if they number over `budget`."""

    @abstractmethod
    def bearing_on(self, nodes: Iterable[str], steps: int | None = None) -> set[str]:
        """These nodes, and all that can affect them within `steps` steps."""

    @abstractmethod
    def evolved(self, nodes: Collection[str], time: float) -> tuple[ExactStep, int]:
        """An exact step, and how often it must be taken for this much time to pass."""

    @cached_property
    def gene_noise(self) -> Floats:
        """The noise of each node."""
        return self.noise * np.isin(self.network.nodes, list(self.network.rules))

    def restricted(self, nodes: Collection[str]) -> Self:
        return replace(self, network=self.network.restricted(nodes))

    def holding(self, holds: Pattern) -> Self:
        """With these nodes held for good: rules read their values, and they become inputs."""
        if not holds:
            return self
        rules = {
            gene: Rule(tuple(given(f, holds) for f in rule.functions), rule.probabilities)
            for gene, rule in self.network.rules.items()
            if gene not in holds
        }
        return replace(self, network=replace(self.network, rules=rules))

    def _with_held(self, states: Bits, held: Pattern | None) -> Bits:
        """A copy of the states, with the held values in place."""
        states = states.astype(np.uint8)
        for node, value in (held or {}).items():
            states[:, self.network.index[node]] = value
        return states
