"""Both sides of explaining a trained agent. Each explains each distinct case once."""

from typing import NamedTuple

import numpy as np

from benchmarks.inputs import paper_problem
from benchmarks.measure import Timed, best_of
from pbnflow.compiled import Bits, Floats, Ints
from pbnflow.config.control import Ppo
from pbnflow.control.policy import Policy
from pbnflow.control.ppo.training import train_ppo
from pbnflow.control.rollout import roll_out
from pbnflow.explanation.shapley import Explainer

_EPISODES = 10_000


class Cases(NamedTuple):
    policy: Policy
    background: Bits
    states: Bits
    actions: Ints


def _cases() -> Cases:
    """The distinct states of 10,000 episodes on the melanoma model, and the action in each."""
    problem, rng = paper_problem("published"), np.random.default_rng(0)
    policy = train_ppo(problem, Ppo(steps=100_000, random_starts=1), 1).policy
    turns = list(roll_out(problem, policy, problem.origin.draw(_EPISODES, rng), rng))
    states = np.vstack([turn.states for turn in turns])
    actions = np.concatenate([turn.actions for turn in turns])
    states, first = np.unique(states, axis=0, return_index=True)
    return Cases(policy, problem.starts, states, actions[first])


def our_shap() -> Timed:
    policy, background, states, actions = _cases()
    run = best_of(lambda: Explainer(policy, background).values(states, actions, 0 * actions))
    return run._replace(note=f"{len(states)} states")


def general_shap(explainer: str) -> Timed:
    """By one of shap's explainers for any function, on the chosen action's score alone."""
    import shap

    policy, background, states, actions = _cases()

    def explain_action(action: int) -> Floats:
        def score(rows: Floats) -> Floats:
            return policy.scores(rows, 0)[:, action]

        rows = states[actions == action] * 1.0
        if explainer == "ExactExplainer":
            return shap.ExactExplainer(score, background * 1.0)(rows, silent=True).values
        kernel = shap.KernelExplainer(score, background * 1.0)
        return kernel.shap_values(rows, l1_reg=0, silent=True)

    def explain() -> Floats:
        values = np.zeros(states.shape)
        for action in np.unique(actions):
            values[actions == action] = explain_action(action)
        return values

    return best_of(explain, runs=2)._replace(note=explainer)
