"""Three views of a policy: two actions compared, what a hold leaves, and whole episodes."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pandas as pd

from pbnflow.compiled import Bits, Ints
from pbnflow.config.control import Explanation
from pbnflow.control.intervention import Intervention, on_or_off
from pbnflow.control.policy import Policy
from pbnflow.control.problem import ControlProblem
from pbnflow.control.question import Question
from pbnflow.control.rollout import roll_out
from pbnflow.errors import InputError
from pbnflow.explanation import background
from pbnflow.explanation.shapley import Explainer

_STEPS_SHOWN = 30
_PRIMED_STATES = 1000
_SAMPLED_EPISODES = 8  # where values are sampled, each state costs a regression
_FEW_EPISODES = 30


@dataclass(frozen=True)
class ShapViews:
    actions: pd.DataFrame
    residual: pd.DataFrame
    trajectory: pd.DataFrame
    question: Question

    def __repr__(self) -> str:
        first = self.trajectory[self.trajectory.step == 1].nlargest(5, "importance")
        shown = first[["gene", "shap", "importance", "action"]].to_string(index=False)
        return f"The genes that weigh most on the first action ({self.question}):\n{shown}"


def trajectory_view(
    problem: ControlProblem, explainer: Explainer, episodes: int, rng: np.random.Generator
) -> tuple[pd.DataFrame, Ints]:
    """Each step's mean SHAP values for the action taken; and how often each action was taken."""
    starts = rng.permutation(problem.origin.draw(episodes, rng))
    turns = list(islice(roll_out(problem, explainer.policy, starts, rng), _STEPS_SHOWN))
    explained = len(starts) if explainer.exact else min(len(starts), _SAMPLED_EPISODES)
    states = np.vstack([turn.states[:explained] for turn in turns])
    actions = np.concatenate([turn.actions[:explained] for turn in turns])
    steps = np.concatenate([np.full(len(turn.actions[:explained]), turn.step) for turn in turns])
    values = explainer.values(states, actions, steps)

    parts, uses = [], np.zeros(len(problem.actions), int)
    for turn in turns:
        here = values[steps == turn.step]
        counts = np.bincount(turn.actions, minlength=len(uses))
        uses += counts
        part = {
            "step": turn.step + 1,
            "gene": problem.network.nodes,
            "shap": here.mean(axis=0).round(6),
            "importance": abs(here).mean(axis=0).round(6),
            "action": problem.actions.names[counts.argmax()],
            "running": len(turn.actions) / len(starts),
            "method": "exact" if explainer.exact else "sampled",
            "episodes": len(here),
            "few": len(here) < min(_FEW_EPISODES, explained),
        }
        parts.append(pd.DataFrame(part))
    return pd.concat(parts, ignore_index=True), uses


def _action_on(problem: ControlProblem, name: str) -> int:
    gene = problem.network.resolve(name, "explain.genes")
    if gene not in problem.actions.levers:
        raise InputError(f"explain.genes: no action touches {gene}. Name one of actions.genes.")
    return 1 + problem.actions.levers.index(gene)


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
    problem: ControlProblem, explainer: Explainer, holds: Sequence[Intervention], seed: int
) -> pd.DataFrame:
    count = _PRIMED_STATES if explainer.exact else _SAMPLED_EPISODES
    policy, rows = explainer.policy, []
    starts = problem.origin.draw(count, np.random.default_rng([seed, 0]))
    for hold in holds:
        steps = hold.duration or problem.horizon
        states, rng = starts, np.random.default_rng([seed, 1])
        for _ in range(steps):
            states = problem.moved(states, rng, hold.pattern)
        states = np.random.default_rng(seed).permutation(states)[:count]
        values = explainer.values(states, policy.act(states, steps), np.full(count, steps))
        name = f"{' and '.join(on_or_off(node, value) for node, value in hold.holds)} for {steps}"
        importances = zip(problem.network.nodes, abs(values).mean(axis=0).round(6), strict=True)
        rows += [(name, node, importance) for node, importance in importances]
    return pd.DataFrame(rows, columns=["priming", "gene", "importance"])


def explain_policy(
    problem: ControlProblem,
    policy: Policy,
    settings: Explanation = Explanation(),
    best_holds: Sequence[Intervention] = (),
    seed: int = 0,
) -> ShapViews:
    """`best_holds` serve for the residual view, unless the settings name others."""
    policy.check_fits(problem)
    named_actions = [_action_on(problem, gene) for gene in settings.genes or ()]
    named_holds = [
        Intervention.of({problem.network.resolve(gene, "explain.primings"): 0}, duration)
        for gene, duration in (settings.primings or {}).items()
    ]
    rng = np.random.default_rng(seed)
    others = background.background_states(problem, settings.background, rng)
    explainer = Explainer(policy, others, seed)
    trajectory, uses = trajectory_view(problem, explainer, settings.episodes, rng)
    compared = named_actions or np.argsort(-uses, kind="stable")[:2].tolist()
    starts = problem.origin.draw(background.SIZE, rng)
    constant = dict(zip(problem.network.nodes, background.constant_nodes(others), strict=True))

    def marked(view: pd.DataFrame) -> pd.DataFrame:
        return view.assign(constant=view.gene.map(constant))

    return ShapViews(
        actions=marked(_actions_view(problem, explainer, starts, compared)),
        residual=marked(_residual_view(problem, explainer, named_holds or best_holds, seed)),
        trajectory=marked(trajectory),
        question=problem.question,
    )
