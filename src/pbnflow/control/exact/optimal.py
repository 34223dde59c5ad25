"""Optimal control by dynamic programming."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pbnflow.compiled import Bits, Floats, Ints
from pbnflow.config.control import Rewards
from pbnflow.control.exact.choice import require_space
from pbnflow.control.exact.space import Space
from pbnflow.control.policy import TablePolicy
from pbnflow.control.problem import ControlProblem
from pbnflow.parallel import progress

# A token price on interventions makes the solver use the fewest that it can. It lies far above
# rounding error, and costs at most this much success a step.
_TIE_BREAK = 1e-12


class Optimum(NamedTuple):
    policy: TablePolicy
    value: float  # of the objective, from the start


class _Stage(NamedTuple):
    step: int
    worth: Floats  # of each law
    values: Floats
    actions: Ints


def _sweep(problem: ControlProblem, space: Space, rewards: Rewards) -> Iterator[_Stage]:
    """Work back from the deadline."""
    goal = space.index.members(problem.target)
    relapsed = space.index.locate(problem.relapses) if rewards.relapse else np.zeros(0, int)
    costs = max(rewards.action_cost, _TIE_BREAK * rewards.success) * problem.actions.sizes
    values: Floats = np.zeros(len(space.index))
    for step in progress("solving", problem.horizon, iterable=reversed(range(problem.horizon))):
        hazard = problem.hazard[step]
        arrival = (1 - hazard) * values + hazard * rewards.failure if hazard else values.copy()
        arrival[relapsed] += rewards.relapse
        arrival[goal] = rewards.success
        worth = space.backward(arrival)
        values, actions = space.best(worth, costs)
        yield _Stage(step, worth, values, actions)


def optimise(problem: ControlProblem) -> Optimum:
    """The best policy for the problem's objective, with the fewest expected interventions."""
    space = require_space(problem)
    by_reward = problem.settings.objective == "reward"
    table = np.zeros((problem.horizon, len(space.index)), np.min_scalar_type(len(problem.actions)))
    for stage in _sweep(problem, space, problem.rewards if by_reward else Rewards(failure=0)):
        table[stage.step] = stage.actions
    policy = TablePolicy(problem.network.nodes, problem.actions.names, space.index, table)
    return Optimum(policy, float(space.spread(problem.starts) @ stage.values))


def optimal_action_values(problem: ControlProblem, states: Bits, steps: Ints) -> Floats:
    """Q* under the problem's rewards, for each state at its step (row) and each action."""
    space = require_space(problem)
    actions = np.arange(len(problem.actions))
    laws = space.laws(space.index.locate(states)[:, None], actions)
    values = np.zeros(laws.shape)
    for stage in _sweep(problem, space, problem.rewards):
        values[steps == stage.step] = stage.worth[laws[steps == stage.step]]
    return values - problem.rewards.action_cost * problem.actions.sizes
