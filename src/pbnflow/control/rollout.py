"""Simulated episodes under a policy."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pbnflow.compiled import Bits, Ints
from pbnflow.control.policy import Policy
from pbnflow.control.problem import Arrival, ControlProblem


class Turn(NamedTuple):
    """One step of the episodes that are still running."""

    step: int
    episodes: Ints
    states: Bits
    actions: Ints
    arrival: Arrival


def roll_out(
    problem: ControlProblem, policy: Policy, states: Bits, rng: np.random.Generator
) -> Iterator[Turn]:
    episodes = np.arange(len(states))
    for step in range(problem.horizon):
        actions = policy.act(states, step)
        arrival = problem.step(states, actions, step, rng)
        yield Turn(step, episodes, states, actions, arrival)
        episodes, states = episodes[~arrival.done], arrival.states[~arrival.done]
        if not len(episodes):
            return
