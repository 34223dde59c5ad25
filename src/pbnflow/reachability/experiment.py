"""Repeated Q-learning runs on one problem, measured against the exact Q*."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pbnflow.config.control import QLearning
from pbnflow.config.workflow import Transfer
from pbnflow.control.evaluation import evaluate
from pbnflow.control.exact.choice import find_space
from pbnflow.control.exact.optimal import optimal_action_values, optimise
from pbnflow.control.problem import ControlProblem
from pbnflow.control.qlearning.learner import Learner, check_table_fits, dense_bytes, learn
from pbnflow.control.qlearning.table import QTable
from pbnflow.control.storage import load_q_table
from pbnflow.errors import InputError
from pbnflow.parallel import map_in_order

_MOST_PILOT_EPISODES = 4_000_000
_EARLY = 0.001  # the share of training over which a head start is measured


@dataclass(frozen=True)
class Results:
    runs: pd.DataFrame
    curves: pd.DataFrame
    table: QTable  # the best of the first repetition


def _earlier_table(
    problem: ControlProblem, settings: QLearning, transfer: Transfer, seed: int
) -> QTable:
    if transfer.from_table:
        return load_q_table(transfer.from_table)
    if transfer.from_horizon and transfer.from_horizon > problem.horizon:
        raise InputError(f"transfer.from_horizon must not exceed the horizon, {problem.horizon}.")
    shorter = problem.changed(horizon=transfer.from_horizon)
    return learn(shorter, settings, np.random.default_rng([seed, 1])).table


class Experiment:
    def __init__(
        self,
        problem: ControlProblem,
        settings: QLearning,
        transfer: Transfer | None,
        least_visits: float,
        seed: int,
    ) -> None:
        check_table_fits(problem, settings)
        self.problem, self.settings, self.seed = problem, settings, seed
        self.starting_tables: dict[str, QTable | None] = {"none": None}
        if transfer:
            earlier = _earlier_table(problem, settings, transfer, seed)
            self.starting_tables = {
                method: None if method == "none" else earlier.transferred(problem.horizon, method)
                for method in transfer.methods
            }
        early = np.geomspace(1, settings.episodes, 50)
        evenly = np.linspace(0, settings.episodes, 51)
        self.checkpoints = np.unique(np.append(early, evenly).round().astype(int))

        self.optimum, self._exact = np.nan, None
        if find_space(problem):
            self.optimum = evaluate(problem, optimise(problem).policy).success
            # One pilot run decides which states are rare, so that all runs are judged on the same.
            episodes = min(settings.episodes, _MOST_PILOT_EPISODES)
            brief = settings.model_copy(update={"episodes": episodes})
            pilot = learn(problem, brief, np.random.default_rng([seed, 2])).table
            often = np.append(pilot.visits, 0)[pilot.rows] > least_visits * episodes
            states, steps = np.nonzero(often)
            if len(steps):
                watched = pilot.states[states], steps
                self._exact = watched, optimal_action_values(problem, *watched)

    def _error(self, learner: Learner) -> float:
        if self._exact is None:
            return np.nan
        watched, values = self._exact
        return float(np.linalg.norm(learner.values_at(*watched) - values))

    def _run(self, case: tuple[int, str]) -> tuple[dict[str, Any], pd.DataFrame, QTable | None]:
        repetition, method = case
        # The methods of one repetition share their random numbers, so they compare as pairs.
        rng = np.random.default_rng([self.seed, 0, repetition])
        learner = Learner(self.problem, self.settings, rng, self.starting_tables[method])
        points = []
        for episode in self.checkpoints:
            learner.train(int(episode))
            points.append((episode, self._error(learner), learner.recent_reward))
        curve = pd.DataFrame(points, columns=["episode", "error", "reward"])

        def mean_error(until: float) -> float:
            part = curve[curve.episode <= max(until, 1)]
            return float(np.trapezoid(part.error, part.episode) / part.episode.iloc[-1])

        result = evaluate(self.problem, learner.table.policy(), seed=self.seed)
        labels = {"repetition": repetition, "method": method}
        run = labels | {
            "success": result.success,
            "optimum": self.optimum,
            "evaluation": "simulated" if result.low < result.high else "exact",
            "early_error": mean_error(_EARLY * self.settings.episodes),
            "mean_error": mean_error(self.settings.episodes),
            "final_error": curve.error.iloc[-1],
            "episodes": learner.episodes,
            "finished": learner.episodes == self.settings.episodes,
            "rows": len(learner.table.values),
            "table_bytes": learner.bytes_used,
            "dense_bytes": float(dense_bytes(self.problem)),
        }
        return run, curve.assign(**labels), learner.table if repetition == self._first else None

    def run(self, repetitions: Sequence[int], threads: int = 1) -> Results:
        self._first = repetitions[0]
        cases = [(number, method) for number in repetitions for method in self.starting_tables]
        runs, curves, tables = zip(
            *map_in_order(self._run, cases, "Q-learning", threads), strict=True
        )
        best = np.argmax([round(run["success"], 9) for run in runs[: len(self.starting_tables)]])
        return Results(pd.DataFrame(runs), pd.concat(curves), tables[best])
