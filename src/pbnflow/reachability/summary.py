"""An experiment's runs, summed up over repetitions."""

from collections import Counter
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from pbnflow.config.control import RandomHorizon
from pbnflow.control.exact.choice import find_space
from pbnflow.control.exact.optimal import optimise
from pbnflow.control.policy import Policy
from pbnflow.control.problem import ControlProblem
from pbnflow.control.rollout import roll_out

_EPISODES = 1000
_HORIZONS_SHOWN = 20


def _margin(values: pd.Series) -> float:
    """Half the width of the mean's 95% interval; missing for one repetition."""
    return float(stdtrit(len(values) - 1, 0.975) * values.sem()) if len(values) > 1 else np.nan


def _horizon_label(problem: ControlProblem) -> str:
    horizon = problem.settings.horizon
    if isinstance(horizon, RandomHorizon):
        parameters = ",".join(f"{value:g}" for value in horizon.parameters.values())
        return f"{horizon.distribution}({parameters}) on {horizon.shortest}..{horizon.longest}"
    return f"{min(horizon)}..{max(horizon)}" if isinstance(horizon, dict) else str(horizon)


def by_method(
    problem: ControlProblem, runs: pd.DataFrame, experiment: str, network: str
) -> pd.DataFrame:
    groups = runs.groupby("method", sort=False)
    table = groups.mean(numeric_only=True).drop(columns=["repetition", "finished"])
    extras = {"worst_success": groups.success.min(), "evaluation": groups.evaluation.first()}
    table = table.assign(**extras, repetitions=groups.size()).reset_index()
    names = {"experiment": experiment, "network": network, "horizon": _horizon_label(problem)}
    question = problem.question
    table = table.assign(updates=question.updates, outcome=question.outcome)
    return pd.DataFrame(names, table.index).join(table).assign(actions=question.actions)


def notes(problem: ControlProblem, runs: pd.DataFrame) -> list[str]:
    findings = {
        f"No actions reach the target within {problem.horizon} step(s).": runs.optimum == 0,
        "No exact method fits, so there is no optimum or error curve.": runs.optimum.isna(),
        "No state is met often enough for an error curve. Lower least_visits.": (
            runs.optimum.notna() & runs.final_error.isna()
        ),
        "The table reached q_learning.memory_mb, and training stopped early.": ~runs.finished,
    }
    return problem.notes + [finding for finding, holds in findings.items() if holds.any()]


def mean_curves(curves: pd.DataFrame) -> pd.DataFrame:
    groups = curves.groupby(["method", "episode"], sort=False)
    return groups[["error", "reward"]].mean().assign(margin=groups.error.agg(_margin)).reset_index()


def contrasts(runs: pd.DataFrame) -> pd.DataFrame:
    """By how much each method lowers the error of each earlier one, paired by repetition."""
    rows = []
    for measure in ("early_error", "mean_error"):
        errors = runs.pivot(index="repetition", columns="method", values=measure)
        for against, method in combinations(runs.method.unique(), 2):
            saved = errors[against] - errors[method]
            mean, margin = saved.mean(), _margin(saved)
            rows.append((measure, method, against, mean, mean - margin, mean + margin))
    return pd.DataFrame(rows, columns=["measure", "method", "against", "lower_by", "low", "high"])


def optimum_by_horizon(problem: ControlProblem) -> pd.DataFrame:
    """The greatest chance of success for each fixed horizon up to the problem's."""
    horizons = np.unique(np.linspace(1, problem.horizon, _HORIZONS_SHOWN).round().astype(int))
    rows = [
        (steps, round(optimise(problem.changed(horizon=steps, objective="success")).value, 9))
        for steps in (horizons.tolist() if find_space(problem) else [])
    ]
    return pd.DataFrame(rows, columns=["horizon", "optimum"])


def commonest_path(problem: ControlProblem, policy: Policy, seed: int) -> pd.DataFrame:
    """The states of the commonest episode that ends in the target, with each action applied."""
    rng = np.random.default_rng(seed)
    starts = problem.origin.draw(_EPISODES, rng)
    paths, finished = [b""] * len(starts), Counter[bytes]()
    for turn in roll_out(problem, policy, starts, rng):
        acted = problem.actions.apply(turn.states, turn.actions)
        for episode, state in zip(turn.episodes, acted, strict=True):
            paths[episode] += state.tobytes()
        hit = turn.arrival.done & (turn.arrival.earned > 0)
        ends = zip(turn.episodes[hit], turn.arrival.states[hit], strict=True)
        finished.update(paths[episode] + state.tobytes() for episode, state in ends)
    nodes, rows = problem.network.nodes, []
    inputs = set(problem.network.inputs).intersection(problem.actions.levers)
    for path, times in finished.most_common(1):
        states = np.frombuffer(path, np.uint8).reshape(-1, len(nodes))
        for (step, column), bit in np.ndenumerate(states):
            rows.append((step, nodes[column], bit, nodes[column] in inputs, times / len(starts)))
    return pd.DataFrame(rows, columns=["step", "gene", "value", "is_input", "share"])
