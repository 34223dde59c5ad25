"""Tabular Q-learning over (state, step): Algorithms 1 to 4 of the reachability paper.

A dense table is a growing one that starts full.
"""

from decimal import Decimal

import numpy as np

from pbnflow.compiled import Bits, Floats, Ints, Seed, stream_key
from pbnflow.config.control import QLearning
from pbnflow.control.indexing import StateIndex
from pbnflow.control.problem import ControlProblem
from pbnflow.control.qlearning.episodes import REWARD_WINDOW, Regimen, Values, run_episodes
from pbnflow.control.qlearning.simulator import OUTCOMES, new_world, task_of, world_bytes
from pbnflow.control.qlearning.table import QTable
from pbnflow.errors import InputError, TooLargeError
from pbnflow.network.states import FREE
from pbnflow.parallel import progress

_CHUNK = 2**14  # episodes whose schedule is laid out at once
_SPARE_CELLS = 500_000


def table_bytes(problem: ControlProblem, states: int, rows: int) -> int:
    """Values, visit counts, and all that it takes to find a state's row."""
    finding = world_bytes(states, len(problem.network)) + 6 * states * problem.horizon
    return finding + 8 * rows * (len(problem.actions) + 2)


def _state_count(problem: ControlProblem) -> int:
    return 1 << int(np.count_nonzero(problem.rest == FREE))


def dense_bytes(problem: ControlProblem) -> int:
    states = _state_count(problem)
    return table_bytes(problem, states, states * problem.horizon)


def check_table_fits(problem: ControlProblem, settings: QLearning) -> None:
    """Refuse a table that is sure to pass the limit."""
    if settings.table == "dense":
        size, remedy = dense_bytes(problem), "Use q_learning.table: growing"
    else:
        starts = sum(2 ** int(free) for free in (problem.starts == FREE).sum(axis=1))
        least = min(starts, settings.episodes)
        size, remedy = table_bytes(problem, least, least), "Fix more of the start, or use PPO"
    if size > settings.memory_mb * 10**6:
        megabytes = Decimal(size) / 10**6  # it may be too large for a float
        raise TooLargeError(
            f"The {settings.table} Q-table would take {megabytes:,.6g} MB or more, and "
            f"q_learning.memory_mb is {settings.memory_mb:,}. {remedy}."
        )


def _blank_table(problem: ControlProblem) -> QTable:
    return QTable(
        nodes=tuple(problem.network.nodes),
        actions=problem.actions.names,
        states=np.zeros((0, len(problem.network)), np.uint8),
        rows=np.zeros((0, problem.horizon), np.int32),
        values=np.zeros((0, len(problem.actions))),
        visits=np.zeros(0, np.int64),
    )


def _check_continues(table: QTable, problem: ControlProblem) -> None:
    if (table.nodes, table.actions) != (problem.network.nodes, problem.actions.names):
        remedy = problem.actions.mismatch
        raise InputError(f"The Q-table was learned for other nodes or actions. {remedy}")
    if table.horizon != problem.horizon:
        raise InputError(f"The Q-table was learned for another horizon, {table.horizon}.")


def _spare_states(horizon: int) -> int:
    """All that one episode can add, unless the horizon makes each state's rows too costly."""
    return min(1 + (OUTCOMES + 1) * horizon, _SPARE_CELLS // horizon)


class Learner:
    """`earlier` gives starting values, for the problem's own horizon."""

    def __init__(
        self,
        problem: ControlProblem,
        settings: QLearning = QLearning(),
        seed: Seed = 0,
        earlier: QTable | None = None,
    ) -> None:
        check_table_fits(problem, settings)
        self.problem, self.settings, self.episodes = problem, settings, 0
        self._key, self._returns = stream_key(seed), np.zeros(REWARD_WINDOW)
        self._task = task_of(problem)
        self._spare = 0 if settings.table == "dense" else _spare_states(problem.horizon)
        if earlier:
            _check_continues(earlier, problem)
        self._allocate(earlier or _blank_table(problem), 0, 0)

    def _allocate(self, table: QTable, more_states: int, more_rows: int) -> None:
        problem, horizon = self.problem, self.problem.horizon
        fixed = (problem.starts != FREE).all(axis=1)
        known = [table.states, problem.starts[fixed]]
        if self._spare:
            capacity = sum(map(len, known)) + 2 * self._spare + more_states
            rows = len(table.values) + 2 * horizon + more_rows
        else:
            index = StateIndex(np.flatnonzero(problem.rest == FREE), len(problem.rest))
            known.append(index.states(np.arange(len(index))) | (problem.rest == 1))
            # An earlier table may hold states that this problem's resting inputs rule out.
            strays = (problem.rest != FREE) & (table.states != problem.rest)
            capacity = len(index) + int(strays.any(axis=1).sum())
            rows = capacity * horizon
        self._world, numbers = new_world(problem, self._task, capacity, np.vstack(known))
        self._fixed_starts = np.full(len(fixed), -1)
        self._fixed_starts[fixed] = numbers[len(table.states) :][: fixed.sum()]

        used = len(table.values)
        self._table = new = Values(
            rows=np.full((capacity, horizon), -1, np.int32),
            greedy=np.zeros((capacity, horizon), np.uint16),
            rivals=np.full(rows, np.inf),
            values=np.full((rows, len(problem.actions)), self.settings.initial_value),
            visits=np.zeros(rows, np.int64),
            used=np.array([used if self._spare else rows]),
        )
        new.rows[numbers[: len(table.states)]] = table.rows
        new.greedy[numbers[: len(table.states)]] = table.greedy()
        new.values[:used], new.visits[:used] = table.values, table.visits
        if not self._spare:
            new.rows[new.rows < 0] = np.arange(used, rows)

    def _grow(self) -> bool:
        """Make room for half as much again, if the old and the new table fit side by side."""
        states, rows = int(self._world.used[0]), int(self._table.used[0])
        needed = table_bytes(self.problem, len(self._world.states), len(self._table.visits))
        needed += table_bytes(self.problem, states * 3 // 2, rows * 3 // 2)
        if fits := needed <= self.settings.memory_mb * 10**6:
            self._allocate(self.table, states // 2, rows // 2)
        return fits

    def _regimen(self) -> Regimen:
        goal, paid = self.problem.goal, self.problem.rewards
        return Regimen(
            key=self._key,
            hazard=goal.hazard,
            prizes=(paid.success - paid.failure) * goal.credit,
            failure=float(paid.failure),
            initial_value=self.settings.initial_value,
            costs=float(paid.action_cost) * self.problem.actions.sizes,
            fixed_starts=self._fixed_starts,
            spare=self._spare,
            returns=self._returns,
        )

    def train(self, until: int) -> None:
        """Go on to this episode, or until the table reaches its memory limit."""
        settings = self.settings
        while self.episodes < until:
            numbers = np.arange(self.episodes + 1.0, min(until, self.episodes + _CHUNK) + 1)
            decay = np.exp(-settings.omega * np.log(settings.beta * numbers, dtype=np.float32))
            rates = np.minimum(1, settings.scale * decay)
            explorations = 1 - 0.99 / settings.episodes * numbers
            self.episodes = run_episodes(
                self._world,
                self._task,
                self._table,
                self._regimen(),
                self.episodes,
                rates,
                explorations,
            )
            if self.episodes < numbers[-1] and not self._grow():
                return

    @property
    def notes(self) -> list[str]:
        if self.episodes == self.settings.episodes:
            return []
        return [f"The table reached q_learning.memory_mb after {self.episodes:,} episodes."]

    @property
    def table(self) -> QTable:
        """A view of the table, which further training changes."""
        states, rows = self._world.used[0], self._table.used[0]
        return QTable(
            tuple(self.problem.network.nodes),
            self.problem.actions.names,
            self._world.states[:states],
            self._table.rows[:states],
            self._table.values[:rows],
            self._table.visits[:rows],
        )

    @property
    def bytes_used(self) -> int:
        return table_bytes(self.problem, int(self._world.used[0]), int(self._table.used[0]))

    @property
    def recent_reward(self) -> float:
        """The mean return of the latest 1,000 episodes."""
        return float(self._returns[: max(self.episodes, 1)].mean())

    def values_at(self, states: Bits, steps: Ints) -> Floats:
        """The action values of these states at their steps, learned or not."""
        table = self.table
        numbers = table.index.locate(states)
        rows, met = np.full(len(states), -1), numbers >= 0
        rows[met] = table.rows[numbers[met], steps[met]]
        values = np.full((len(rows), len(table.actions)), self.settings.initial_value)
        values[rows >= 0] = table.values[rows[rows >= 0]]
        return values


def learn(
    problem: ControlProblem,
    settings: QLearning = QLearning(),
    seed: Seed = 0,
    earlier: QTable | None = None,
) -> Learner:
    """Train for all the episodes that the settings ask for."""
    learner = Learner(problem, settings, seed, earlier)
    for stretch in progress("Q-learning", 20, iterable=range(1, 21)):
        learner.train(settings.episodes * stretch // 20)
    return learner
