"""What it is worth to arrive in each state of a space."""

from collections.abc import Iterator

import numpy as np

from pbnflow.compiled import Bits, Floats, Ints
from pbnflow.config.control import Rewards
from pbnflow.control.exact.space import Space
from pbnflow.control.goal import Goal
from pbnflow.control.policy import Policy

SUCCESS_ALONE = Rewards(failure=0)


class Payoff:
    """`delay` is charged for each step that ends outside the target."""

    def __init__(
        self,
        space: Space,
        goal: Goal,
        rewards: Rewards = SUCCESS_ALONE,
        relapses: Bits | None = None,
        delay: float = 0.0,
    ) -> None:
        self._goal, self._rewards, self._delay = goal, rewards, delay
        self.wanted = np.flatnonzero(space.index.meeting(goal.wanted))
        self.final = np.flatnonzero(space.index.meeting(goal.final))
        self.relapsed = np.zeros(0, int)
        if relapses is not None:
            self.relapsed = np.unique(space.index.locate(relapses))

    def of_arriving(self, step: int, later: Floats) -> Floats:
        """At the end of this step, given each state's value for the steps after it."""
        paid, hazard = self._rewards, self._goal.hazard[step]
        worth = (1 - hazard) * later if hazard else later
        worth = worth + (hazard * paid.failure - self._delay)
        worth[self.final] = paid.failure - self._delay
        worth[self.wanted] += (paid.success - paid.failure) * self._goal.credit[step] + self._delay
        worth[self.relapsed] += paid.relapse
        return worth


def laws_by_step(space: Space, policy: Policy, steps: range) -> Iterator[tuple[int, Ints]]:
    """The law that follows each state at each of these steps."""
    everyone, laws = np.arange(len(space.index)), None
    for step in steps:
        if laws is None or not policy.stationary:
            laws = space.laws(everyone, policy.act_on(space.index, everyone, step))
        yield step, laws


def success_by_step(space: Space, goal: Goal, policy: Policy) -> Iterator[tuple[int, Floats]]:
    """From the deadline back: each state's success, once `step` steps have passed."""
    payoff = Payoff(space, goal)
    values: Floats = np.zeros(len(space.index))
    for step, laws in laws_by_step(space, policy, range(goal.horizon)[::-1]):
        values = space.backward(payoff.of_arriving(step, values))[laws]
        yield step, values
