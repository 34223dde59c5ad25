"""Repeated Q-learning runs on one problem, measured against the exact Q*."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from pbnflow.compiled import Bits, Floats, Ints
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
class LearningResults:
    runs: pd.DataFrame
    curves: pd.DataFrame
    table: QTable  # the best of the first repetition


class _Yardstick(NamedTuple):
    """Q* in the states on which errors are measured, each at its step."""

    states: Bits
    steps: Ints
    values: Floats


class _Case(NamedTuple):
    repetition: int
    method: str
    keeps_table: bool


class _RunScores(NamedTuple):
    repetition: int
    method: str
    success: float
    optimum: float
    evaluation: str
    early_error: float
    mean_error: float
    final_error: float
    episodes: int
    finished: bool
    rows: int
    table_bytes: int
    dense_bytes: float


class _Repetition(NamedTuple):
    scores: _RunScores
    curve: pd.DataFrame
    table: QTable | None


def _earlier_table(
    problem: ControlProblem, settings: QLearning, transfer: Transfer, seed: int
) -> QTable:
    if transfer.from_table:
        return load_q_table(transfer.from_table)
    if transfer.from_horizon and transfer.from_horizon > problem.horizon:
        raise InputError(f"transfer.from_horizon must not exceed the horizon, {problem.horizon}.")
    shorter = problem.changed(horizon=transfer.from_horizon)
    return learn(shorter, settings, np.random.default_rng([seed, 1])).table


def _yardstick(
    problem: ControlProblem, settings: QLearning, least_visits: float, seed: int
) -> _Yardstick | None:
    """One pilot run decides which states are rare, so that all runs are judged on the same."""
    episodes = min(settings.episodes, _MOST_PILOT_EPISODES)
    brief = settings.model_copy(update={"episodes": episodes})
    pilot = learn(problem, brief, np.random.default_rng([seed, 2])).table
    often = np.append(pilot.visits, 0)[pilot.rows] > least_visits * episodes
    numbers, steps = np.nonzero(often)
    if not len(steps):
        return None
    states = pilot.states[numbers]
    return _Yardstick(states, steps, optimal_action_values(problem, states, steps))


def _mean_error(curve: pd.DataFrame, until: float) -> float:
    part = curve[curve.episode <= max(until, 1)]
    return float(np.trapezoid(part.error, part.episode) / part.episode.iloc[-1])


class Repetitions:
    """Each repetition trains once for each method of transfer."""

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

        self.optimum, self._yardstick = np.nan, None
        if find_space(problem):
            self.optimum = evaluate(problem, optimise(problem).policy).success
            self._yardstick = _yardstick(problem, settings, least_visits, seed)

    def run(self, numbers: Sequence[int], threads: int = 1) -> LearningResults:
        cases = [
            _Case(number, method, keeps_table=number == numbers[0])
            for number in numbers
            for method in self.starting_tables
        ]
        done = map_in_order(self._train, cases, "Q-learning", threads)
        first = done[: len(self.starting_tables)]
        best = max(first, key=lambda repetition: round(repetition.scores.success, 9))
        assert best.table is not None
        return LearningResults(
            runs=pd.DataFrame([repetition.scores for repetition in done]),
            curves=pd.concat(repetition.curve for repetition in done),
            table=best.table,
        )

    def _error(self, learner: Learner) -> float:
        if (exact := self._yardstick) is None:
            return np.nan
        return float(np.linalg.norm(learner.values_at(exact.states, exact.steps) - exact.values))

    def _train(self, case: _Case) -> _Repetition:
        # The methods of one repetition share their random numbers, so they compare as pairs.
        rng = np.random.default_rng([self.seed, 0, case.repetition])
        learner = Learner(self.problem, self.settings, rng, self.starting_tables[case.method])
        points = []
        for episode in self.checkpoints:
            learner.train(int(episode))
            points.append((episode, self._error(learner), learner.recent_reward))
        curve = pd.DataFrame(points, columns=["episode", "error", "reward"])
        result = evaluate(self.problem, learner.table.policy(), seed=self.seed)
        scores = _RunScores(
            repetition=case.repetition,
            method=case.method,
            success=result.success,
            optimum=self.optimum,
            evaluation="exact" if result.exact else "simulated",
            early_error=_mean_error(curve, _EARLY * self.settings.episodes),
            mean_error=_mean_error(curve, self.settings.episodes),
            final_error=curve.error.iloc[-1],
            episodes=learner.episodes,
            finished=learner.episodes == self.settings.episodes,
            rows=len(learner.table.values),
            table_bytes=learner.bytes_used,
            dense_bytes=float(min(dense_bytes(self.problem), sys.float_info.max)),
        )
        labelled = curve.assign(repetition=case.repetition, method=case.method)
        return _Repetition(scores, labelled, learner.table if case.keeps_table else None)
