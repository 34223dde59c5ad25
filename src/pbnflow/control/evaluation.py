"""Scoring any policy: exactly where that fits, and by simulation with an interval elsewhere."""

from dataclasses import dataclass, field

import numpy as np

from pbnflow.compiled import Floats, Seed
from pbnflow.control.exact.choice import find_space
from pbnflow.control.exact.payoff import Payoff, success_by_step
from pbnflow.control.exact.space import Space
from pbnflow.control.policy import NeuralPolicy, Policy
from pbnflow.control.problem import ControlProblem
from pbnflow.control.question import Question
from pbnflow.control.rollout import roll_out

_MOST_NEURAL = 2**20  # states; asking an actor about more takes too long


@dataclass(frozen=True)
class Evaluation:
    """Expectations over one episode. `low` and `high` bound `success` with 95% confidence."""

    success: float
    low: float
    high: float
    steps: float
    interventions: float
    reward: float
    method: str
    question: Question
    action_uses: Floats = field(repr=False)
    start_success: Floats = field(repr=False)

    @property
    def exact(self) -> bool:
        return self.low == self.high

    def __str__(self) -> str:
        interval = "" if self.exact else f" ({self.low:.2%} to {self.high:.2%})"
        return (
            f"{self.success:.4%}{interval} success, {self.steps:.2f} steps, "
            f"{self.interventions:.2f} interventions; {self.method}"
        )


def _exactly(problem: ControlProblem, space: Space, policy: Policy) -> Evaluation:
    goal, paid = problem.goal, problem.rewards
    payoff = Payoff(space, goal, relapses=problem.relapses)
    running = space.spread(problem.origin)
    uses, success, relapses = np.zeros(len(problem.actions)), 0.0, 0.0
    for step in range(problem.horizon):
        here = np.flatnonzero(running)
        actions, mass = policy.act_on(space.index, here, step), running[here]
        uses += np.bincount(actions, mass, len(uses))
        running = space.advance(space.laws(here, actions), mass)
        success += goal.credit[step] * running[payoff.wanted].sum()
        relapses += running[payoff.relapsed].sum()
        running[payoff.final] = 0
        running *= 1 - goal.hazard[step]

    success = min(float(success), 1.0)
    by_start = np.array([success])
    if len(problem.starts) > 1:
        values = next(values for step, values in success_by_step(space, goal, policy) if step == 0)
        by_start = space.means(problem.origin, values)
    interventions = float(uses @ problem.actions.sizes)
    reward = paid.success * success + paid.failure * (1 - success)
    reward += paid.relapse * float(relapses) - paid.action_cost * interventions
    return Evaluation(
        success=success,
        low=success,
        high=success,
        steps=float(uses.sum()),
        interventions=interventions,
        reward=reward,
        method=space.method,
        question=problem.question,
        action_uses=uses,
        start_success=by_start,
    )


def simulate_policy(
    problem: ControlProblem, policy: Policy, episodes: int, seed: Seed
) -> Evaluation:
    from scipy.stats import binomtest

    rng = np.random.default_rng(seed)
    starts = problem.origin.draw(episodes, rng)
    count = len(starts)
    earned, uses, reward = np.zeros(count), np.zeros(len(problem.actions)), 0.0
    for turn in roll_out(problem, policy, starts, rng):
        earned[turn.episodes] += turn.arrival.earned
        uses += np.bincount(turn.actions, minlength=len(uses)) / count
        reward += float(turn.arrival.rewards.sum()) / count
    success = min(float(earned.mean()), 1.0)
    # A share of time varies no more than a hit or miss with its mean, so this covers both.
    interval = binomtest(round(success * count), count).proportion_ci(method="wilson")
    return Evaluation(
        success=success,
        low=float(interval.low),
        high=float(interval.high),
        steps=float(uses.sum()),
        interventions=float(uses @ problem.actions.sizes),
        reward=reward,
        method=f"simulated, {count:,} episodes",
        question=problem.question,
        action_uses=uses,
        start_success=earned.reshape(-1, len(problem.starts)).mean(axis=0),
    )


def evaluate(
    problem: ControlProblem, policy: Policy, episodes: int = 20_000, seed: Seed = 0
) -> Evaluation:
    """`episodes` and `seed` matter only where no exact method fits."""
    policy.check_fits(problem)
    space = find_space(problem, policy.reads)
    if space is None or (isinstance(policy, NeuralPolicy) and len(space.index) > _MOST_NEURAL):
        return simulate_policy(problem, policy, episodes, seed)
    return _exactly(problem, space, policy.over(space.index))
