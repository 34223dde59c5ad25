"""Optimal control by dynamic programming."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pbnflow.compiled import Bits, Floats, Ints
from pbnflow.config.control import Rewards
from pbnflow.control.exact.choice import require_space
from pbnflow.control.exact.payoff import SUCCESS_ALONE, Payoff
from pbnflow.control.exact.space import Space
from pbnflow.control.policy import TablePolicy
from pbnflow.control.problem import ControlProblem
from pbnflow.parallel import progress

# Token prices break ties: first for the fewest interventions, then for the earliest success.
_DELAY = 1e-14  # for a step outside the target; well above rounding error
_DELAYS_PER_INTERVENTION = 400  # beyond one for each step of the horizon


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
    delay = _DELAY * (rewards.success - rewards.failure)
    token_cost = delay * (_DELAYS_PER_INTERVENTION + problem.horizon)
    costs = max(rewards.action_cost, token_cost) * problem.actions.sizes
    payoff = Payoff(space, problem.goal, rewards, problem.relapses, delay)
    values: Floats = np.zeros(len(space.index))
    for step in progress("solving", problem.horizon, iterable=reversed(range(problem.horizon))):
        worth = space.backward(payoff.of_arriving(step, values))
        values, actions = space.best(worth, costs)
        yield _Stage(step, worth, values, actions)


def optimise(problem: ControlProblem) -> Optimum:
    """The best policy for the problem's objective."""
    space = require_space(problem)
    rewards = problem.rewards if problem.settings.objective == "reward" else SUCCESS_ALONE
    table = np.zeros((problem.horizon, len(space.index)), np.min_scalar_type(len(problem.actions)))
    for stage in _sweep(problem, space, rewards):
        table[stage.step] = stage.actions
    policy = TablePolicy(problem.network.nodes, problem.actions.names, space.index, table)
    return Optimum(policy, float(space.means(problem.origin, stage.values).mean()))


def optimal_action_values(problem: ControlProblem, states: Bits, steps: Ints) -> Floats:
    """Q* under the problem's rewards, for each state at its step (row) and each action."""
    space = require_space(problem)
    actions = np.arange(len(problem.actions))
    laws = space.laws(space.index.locate(states)[:, None], actions)
    values = np.zeros(laws.shape)
    for stage in _sweep(problem, space, problem.rewards):
        values[steps == stage.step] = stage.worth[laws[steps == stage.step]]
    return values - problem.rewards.action_cost * problem.actions.sizes
