"""Scoring any policy: exactly where that fits, and by simulation with an interval elsewhere."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from pbnflow.compiled import Floats, Seed
from pbnflow.control.exact.choice import find_space
from pbnflow.control.exact.space import Space
from pbnflow.control.policy import NeuralPolicy, Policy, TablePolicy
from pbnflow.control.problem import ControlProblem
from pbnflow.control.rollout import draw_starts, roll_out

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
    action_uses: Floats = field(repr=False)
    start_success: Floats = field(repr=False)

    def __str__(self) -> str:
        interval = f" ({self.low:.2%} to {self.high:.2%})" if self.low < self.high else ""
        return (
            f"{self.success:.4%}{interval} success, {self.steps:.2f} steps, "
            f"{self.interventions:.2f} interventions; {self.method}"
        )

    def figures(self) -> dict[str, float | str]:
        return {key: value for key, value in vars(self).items() if np.ndim(value) == 0}


def wilson_interval(share: float, trials: int) -> tuple[float, float]:
    z = 1.959964
    centre = (share + z**2 / (2 * trials)) / (1 + z**2 / trials)
    radius = (
        z * (share * (1 - share) / trials + z**2 / (4 * trials**2)) ** 0.5 / (1 + z**2 / trials)
    )
    return max(0.0, centre - radius), min(1.0, centre + radius)


def success_by_step(
    problem: ControlProblem, space: Space, policy: Policy
) -> Iterator[tuple[int, Floats]]:
    """From the deadline back: each state's chance of success, once `step` steps have passed."""
    everyone, goal = np.arange(len(space.index)), space.index.members(problem.target)
    values: Floats = np.zeros(len(everyone))
    laws = None
    for step in reversed(range(problem.horizon)):
        if laws is None or not policy.stationary:
            laws = space.laws(everyone, policy.act_on(space.index, everyone, step))
        arrival = (1 - problem.hazard[step]) * values
        arrival[goal] = 1
        values = space.backward(arrival)[laws]
        yield step, values


def _exactly(problem: ControlProblem, space: Space, policy: Policy) -> Evaluation:
    goal, relapsed = space.index.members(problem.target), space.index.locate(problem.relapses)
    running = space.spread(problem.starts)
    uses, success, relapses = np.zeros(len(problem.actions)), 0.0, 0.0
    for step in range(problem.horizon):
        here = np.flatnonzero(running)
        actions, mass = policy.act_on(space.index, here, step), running[here]
        uses += np.bincount(actions, mass, len(uses))
        running = space.advance(space.laws(here, actions), mass)
        success += running[goal].sum()
        running[goal] = 0
        relapses += running[np.unique(relapsed)].sum()
        running *= 1 - problem.hazard[step]

    success = min(float(success), 1.0)
    by_start = np.array([success])
    if len(problem.starts) > 1:
        values = next(v for step, v in success_by_step(problem, space, policy) if step == 0)
        by_start = np.array([values[space.index.members(row)].mean() for row in problem.starts])
    paid, interventions = problem.rewards, float(uses @ problem.actions.sizes)
    reward = paid.success * success + paid.failure * (1 - success) + paid.relapse * float(relapses)
    reward -= paid.action_cost * interventions
    steps = float(uses.sum())
    return Evaluation(
        success, success, success, steps, interventions, reward, space.method, uses, by_start
    )


def simulate_policy(
    problem: ControlProblem, policy: Policy, episodes: int, seed: Seed
) -> Evaluation:
    rng = np.random.default_rng(seed)
    starts = draw_starts(problem, episodes, rng)
    hits, uses, reward = np.zeros(len(starts)), np.zeros(len(problem.actions)), 0.0
    for move in roll_out(problem, policy, starts, rng):
        hits[move.episodes] = move.outcome.hit
        uses += np.bincount(move.actions, minlength=len(uses)) / len(starts)
        reward += float(move.outcome.rewards.sum()) / len(starts)
    success = float(hits.mean())
    return Evaluation(
        success,
        *wilson_interval(success, len(starts)),
        float(uses.sum()),
        float(uses @ problem.actions.sizes),
        reward,
        f"simulated, {len(starts):,} episodes",
        uses,
        hits.reshape(-1, len(problem.starts)).mean(axis=0),
    )


def evaluate(
    problem: ControlProblem, policy: Policy, episodes: int = 20_000, seed: Seed = 0
) -> Evaluation:
    """`episodes` and `seed` matter only where no exact method fits."""
    policy.check_fits(problem)
    space = find_space(problem, policy.reads)
    neural = isinstance(policy, NeuralPolicy)
    if space is None or (neural and len(space.index) > _MOST_NEURAL):
        return simulate_policy(problem, policy, episodes, seed)
    if neural:  # ask the actor about each state once, not at every step
        actions = policy.act_on(space.index, np.arange(len(space.index)), 0)
        policy = TablePolicy(policy.nodes, policy.actions, space.index, actions[None])
    return _exactly(problem, space, policy)
