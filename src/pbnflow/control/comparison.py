"""Policies side by side: their scores, the actions they use, and their course from each start."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pbnflow.control.evaluation import Evaluation, evaluate
from pbnflow.control.policy import NoAction, Policy
from pbnflow.control.problem import ControlProblem
from pbnflow.control.rollout import roll_out
from pbnflow.network.states import keys_of

_RUNS_A_START = 200
_MOST_RUNS = 20_000


@dataclass(frozen=True)
class Comparison:
    policies: pd.DataFrame
    actions: pd.DataFrame
    starts: pd.DataFrame


def _two_commonest(courses: Counter[str]) -> str:
    shares = (f"{text} ({count / courses.total():.0%})" for text, count in courses.most_common(2))
    return "; or ".join(shares) or "no hit seen"


def commonest_courses(problem: ControlProblem, policy: Policy, seed: int) -> list[str]:
    """For each start, in words, the actions most often taken in episodes that earn anything.

    A policy reacts to the state, so it has several courses; each comes with its share.
    """
    rng, count = np.random.default_rng(seed), len(problem.starts)
    starts = problem.origin.draw(min(_RUNS_A_START * count, _MOST_RUNS), rng)
    taken: list[list[str]] = [[] for _ in starts]
    earned = np.zeros(len(starts))
    for turn in roll_out(problem, policy, starts, rng):
        earned[turn.episodes] += turn.arrival.earned
        for action in np.unique(turn.actions[turn.actions > 0]):
            rows = np.flatnonzero(turn.actions == action)
            touched = keys_of(turn.states[rows] & problem.actions.toggle[action])
            _, first, kinds = np.unique(touched, return_index=True, return_inverse=True)
            words = [
                problem.actions.worded(problem.network, turn.states[k], action) for k in rows[first]
            ]
            for episode, kind in zip(turn.episodes[rows], kinds, strict=True):
                taken[episode].append(f"step {turn.step + 1}: {words[kind]}")
    courses: list[Counter[str]] = [Counter() for _ in range(count)]
    for episode in np.flatnonzero(earned):
        courses[episode % count][", ".join(taken[episode]) or "no action"] += 1
    return list(map(_two_commonest, courses))


def _scores(policy: str, result: Evaluation) -> dict[str, Any]:
    return {
        "policy": policy,
        "success": result.success,
        "low": np.nan if result.exact else result.low,
        "high": np.nan if result.exact else result.high,
        "steps": result.steps,
        "interventions": result.interventions,
        "reward": result.reward,
        "method": result.method,
    }


def compare(
    problem: ControlProblem, policies: Mapping[str, Policy], missing: Mapping[str, str], seed: int
) -> Comparison:
    """No action comes first. A `missing` policy gets a row with its reason for a method."""
    scores, actions, starts = [], [], []
    for name, policy in {"uncontrolled": NoAction(problem), **policies}.items():
        result = evaluate(problem, policy, seed=seed)
        scores.append(_scores(name, result))
        uses = zip(problem.actions.names, result.action_uses, strict=True)
        actions += [(name, action, count) for action, count in uses if count > 1e-9]
        courses = commonest_courses(problem, policy, seed)
        by_start = zip(problem.start_names, result.start_success, courses, strict=True)
        starts += [(name, *row) for row in by_start]
    scores += [{"policy": name, "method": why} for name, why in missing.items()]
    question = problem.question
    return Comparison(
        pd.DataFrame(scores).assign(
            updates=question.updates,
            outcome=question.outcome,
            actions=question.actions,
            first_step=question.first_step,
            last_step=question.last_step,
        ),
        pd.DataFrame(actions, columns=["policy", "action", "uses"]),
        pd.DataFrame(starts, columns=["policy", "start", "success", "course"]),
    )
