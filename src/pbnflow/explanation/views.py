"""Three views of a policy: two actions compared, what priming leaves, and whole episodes."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pandas as pd

from pbnflow.compiled import Bits, Ints
from pbnflow.config.control import Explanation
from pbnflow.control.policy import Policy
from pbnflow.control.priming.runs import SimulatedRuns
from pbnflow.control.problem import ControlProblem
from pbnflow.control.rollout import draw_starts, roll_out
from pbnflow.control.starts import completed
from pbnflow.errors import InputError
from pbnflow.explanation.shapley import Explainer

Primed = tuple[str, int, int]  # gene, value, duration
_BACKGROUND = 16
_STEPS_SHOWN = 30
_PRIMED_STATES = 1000
_SAMPLED_EPISODES = 8  # where values are sampled, each state costs a regression


@dataclass(frozen=True)
class ShapViews:
    actions: pd.DataFrame
    residual: pd.DataFrame
    trajectory: pd.DataFrame

    def __repr__(self) -> str:
        first = self.trajectory[self.trajectory.step == 1].nlargest(5, "importance")
        return f"The genes that weigh most on the first action:\n{first}"


def background_states(problem: ControlProblem, rng: np.random.Generator) -> Bits:
    """Some of the starts; or random states, where one start would leave nothing to compare."""
    starts = np.unique(draw_starts(problem, _BACKGROUND, rng), axis=0)
    if len(starts) == 1:
        return completed(np.tile(problem.network.row(problem.resting), (_BACKGROUND, 1)), rng)
    return rng.permutation(starts)[:_BACKGROUND]


def trajectory_view(
    problem: ControlProblem, explainer: Explainer, episodes: int, rng: np.random.Generator
) -> tuple[pd.DataFrame, Ints]:
    """Each step's mean SHAP values for the action taken; and how often each action was taken."""
    starts = rng.permutation(draw_starts(problem, episodes, rng))
    moves = list(islice(roll_out(problem, explainer.policy, starts, rng), _STEPS_SHOWN))
    most = None if explainer.exact else _SAMPLED_EPISODES
    steps = np.concatenate([np.full(len(move.actions[:most]), move.step) for move in moves])
    states = np.vstack([move.states[:most] for move in moves])
    values = explainer.values(states, np.concatenate([m.actions[:most] for m in moves]), steps)
    uses = [np.bincount(move.actions, minlength=len(problem.actions)) for move in moves]
    parts = [
        {
            "step": move.step + 1,
            "gene": problem.network.nodes,
            "shap": values[steps == move.step].mean(axis=0).round(6),
            "importance": abs(values[steps == move.step]).mean(axis=0).round(6),
            "action": problem.actions.names[counts.argmax()],
            "running": len(move.actions) / len(starts),
        }
        for move, counts in zip(moves, uses, strict=True)
    ]
    return pd.concat(map(pd.DataFrame, parts), ignore_index=True), np.sum(uses, axis=0)


def _action_on(problem: ControlProblem, name: str) -> int:
    gene = problem.network.resolve(name, "explain.genes")
    if gene not in problem.levers:
        raise InputError(f"explain.genes: no action touches {gene}. Name one of actions.genes.")
    return 1 + problem.levers.index(gene)


def _actions_view(
    problem: ControlProblem, explainer: Explainer, starts: Bits, actions: Sequence[int]
) -> pd.DataFrame:
    """Both actions are explained in one state: the start that most favours the first."""
    state = starts[explainer.policy.scores(starts, 0)[:, actions[0]].argmax()]
    states = np.tile(state, (len(actions), 1))
    values = explainer.values(states, np.array(actions), np.zeros(len(actions), int)).round(6)
    common = {"gene": problem.network.nodes, "value": state}
    parts = (
        pd.DataFrame({"action": problem.actions.names[action], **common, "shap": row})
        for action, row in zip(actions, values, strict=True)
    )
    return pd.concat(parts, ignore_index=True)


def _residual_view(
    problem: ControlProblem, explainer: Explainer, primings: Sequence[Primed], seed: int
) -> pd.DataFrame:
    count = _PRIMED_STATES if explainer.exact else _SAMPLED_EPISODES
    policy, rows = explainer.policy, []
    for gene, value, duration in primings:
        held = problem.network.row({gene: value}, "explain.primings")
        *_, states = SimulatedRuns(problem, policy, count, seed).holding(held, duration)
        states = np.random.default_rng(seed).permutation(states)[:count]
        values = explainer.values(states, policy.act(states, duration), np.full(count, duration))
        name = f"{gene} {('off', 'on')[value]} for {duration}"
        importances = zip(problem.network.nodes, abs(values).mean(axis=0).round(6), strict=True)
        rows += [(name, node, importance) for node, importance in importances]
    return pd.DataFrame(rows, columns=["priming", "gene", "importance"])


def explain_policy(
    problem: ControlProblem,
    policy: Policy,
    settings: Explanation = Explanation(),
    best_primings: Sequence[Primed] = (),
    seed: int = 0,
) -> ShapViews:
    """`best_primings` serve for the residual view, unless the settings name others."""
    policy.check_fits(problem)
    rng = np.random.default_rng(seed)
    explainer = Explainer(policy, background_states(problem, rng), seed)
    trajectory, uses = trajectory_view(problem, explainer, settings.episodes, rng)
    if settings.genes:
        actions = [_action_on(problem, gene) for gene in settings.genes]
    else:
        actions = np.argsort(-uses, kind="stable")[:2].tolist()
    named = [(gene, 0, duration) for gene, duration in (settings.primings or {}).items()]
    return ShapViews(
        _actions_view(problem, explainer, draw_starts(problem, _BACKGROUND, rng), actions),
        _residual_view(problem, explainer, named or best_primings, seed),
        trajectory.assign(method="exact" if explainer.exact else "sampled"),
    )
