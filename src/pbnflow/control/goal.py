"""What counts as success: a target, states to avoid, and when they are judged."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from pbnflow.compiled import Floats
from pbnflow.config.control import Control, Outcome
from pbnflow.control.horizon import survival
from pbnflow.dynamics.condition import Condition
from pbnflow.errors import InputError
from pbnflow.network.model import Network
from pbnflow.network.states import Pattern


def last_third(steps: int) -> range:
    """The steps, counted from 1, over which a lasting effect is judged."""
    return range(2 * steps // 3 + 1, steps + 1)


@dataclass(frozen=True)
class Goal:
    """The state is looked at after each step; the start itself does not count.

    A solver needs to know only this: step t earns `credit[t]` if it ends in a state that is
    `wanted`; the episode stops in a `final` state, and elsewhere with the chance `hazard[t]`.
    Success is the credit that an episode can expect.
    """

    target: Condition
    avoid: Condition
    outcome: Outcome
    survival: tuple[float, ...]  # the chance that the deadline allows each step

    @classmethod
    def of(cls, network: Network, settings: Control) -> Self:
        target = Condition.of(network, settings.target or {})
        if not target.nodes:
            raise InputError("target: name at least one gene and its value, as in C=1.")
        avoid = Condition.of(network, settings.avoid or "0", "avoid")
        return cls(target, avoid, settings.outcome, tuple(survival(settings.horizon).tolist()))

    @property
    def horizon(self) -> int:
        return len(self.survival)

    @cached_property
    def nodes(self) -> frozenset[str]:
        return frozenset((*self.target.nodes, *self.avoid.nodes))

    @property
    def stops_at_hit(self) -> bool:
        return self.outcome == "first_hit"

    @cached_property
    def wanted(self) -> Condition:
        """In the target, and not to be avoided."""
        return self.target & ~self.avoid

    @cached_property
    def final(self) -> Condition:
        return self.target | self.avoid if self.stops_at_hit else self.avoid

    @cached_property
    def hazard(self) -> Floats:
        """The chance that each step, once taken, proves to be the last."""
        return 1 - np.append(self.survival[1:], 0) / self.survival

    @cached_property
    def credit(self) -> Floats:
        if self.stops_at_hit:
            return np.ones(self.horizon)
        deadlines = self.hazard * self.survival
        weights = np.zeros(self.horizon)
        for last in np.flatnonzero(deadlines).tolist():
            counted = last_third(last + 1)
            weights[counted.start - 1 : last + 1] += deadlines[last] / len(counted)
        return weights / self.survival

    @cached_property
    def weights(self) -> Floats:
        """Each step's credit, allowing for the deadline's having come before it."""
        return self.credit * self.survival

    @cached_property
    def window(self) -> tuple[int, int]:
        """The first and the last step that can count, from 1."""
        return int(np.flatnonzero(self.credit)[0]) + 1, self.horizon

    def most_after(self, step: int) -> float:
        """The greatest success that an episode can still earn, if it outlasts this step."""
        if self.stops_at_hit:
            return 1.0
        return float(self.weights[step:].sum()) / self.survival[step]

    def given(self, holds: Pattern) -> Self:
        """The goal while these nodes are held."""
        return replace(self, target=self.target.given(holds), avoid=self.avoid.given(holds))

    def granting(self, holds: Pattern) -> Self:
        """The rest of the goal: each held value is taken as given wherever that helps."""
        target, avoid = self.target, self.avoid
        for node, value in holds.items():
            if node in target.nodes:
                target |= target.given({node: value})
            if node in avoid.nodes:
                avoid &= avoid.given({node: value})
        return replace(self, target=target, avoid=avoid)
