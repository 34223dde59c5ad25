"""Holding genes and then letting go, computed exactly or by simulation."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pbnflow.compiled import Bits, Floats
from pbnflow.control.evaluation import success_by_step
from pbnflow.control.exact.full import FullSpace
from pbnflow.control.policy import Policy
from pbnflow.control.problem import ControlProblem
from pbnflow.control.rollout import draw_starts, roll_out
from pbnflow.network.states import FREE, matches

Population = NDArray[Any]  # a distribution over states, or a sample of states


class Runs(ABC):
    """Primings of one problem, each followed by one policy."""

    episodes: int | None = None  # None where exact

    def __init__(self, problem: ControlProblem, policy: Policy) -> None:
        self.problem, self.policy = problem, policy

    @abstractmethod
    def holding(self, held: Bits, steps: int) -> Iterator[Population]:
        """The population at the start, and after each step with the pattern row held."""

    @abstractmethod
    def success(self, population: Population, step: int) -> float:
        """The chance of a hit, if the policy takes over with `step` steps gone."""

    @abstractmethod
    def in_target(self, population: Population, steps: int) -> Floats:
        """The share in the target now, and after each of these steps left alone."""


class ExactRuns(Runs):
    def __init__(
        self, problem: ControlProblem, policy: Policy, space: FullSpace, releases: Sequence[int]
    ) -> None:
        super().__init__(problem, policy)
        self._space, self._start = space, space.spread(problem.starts)
        values = success_by_step(problem, space, policy)
        self._success = {step: chances for step, chances in values if step in releases}

    @cached_property
    def _occupancy(self) -> Floats:
        """For each number of free steps (row) and state, the chance of being in the target."""
        space = self._space
        laws = space.laws_holding(np.full(len(self.problem.network), FREE, np.uint8))
        chances = np.zeros((self.problem.horizon + 1, len(space.index)))
        chances[0, space.index.members(self.problem.target)] = 1
        for step in range(self.problem.horizon):
            chances[step + 1] = space.backward(chances[step])[laws]
        return chances

    def holding(self, held: Bits, steps: int) -> Iterator[Population]:
        laws, distribution = self._space.laws_holding(held), self._start
        yield distribution
        for _ in range(steps):
            distribution = self._space.advance(laws, distribution)
            yield distribution

    def success(self, population: Population, step: int) -> float:
        return float(population @ self._success[step])

    def in_target(self, population: Population, steps: int) -> Floats:
        return self._occupancy[: steps + 1] @ population


class SimulatedRuns(Runs):
    """Every priming meets the same random numbers, which steadies the comparison."""

    def __init__(self, problem: ControlProblem, policy: Policy, episodes: int, seed: int) -> None:
        super().__init__(problem, policy)
        self._seed = seed
        self._start = draw_starts(problem, episodes, np.random.default_rng([seed, 0]))
        self.episodes = len(self._start)

    def holding(self, held: Bits, steps: int) -> Iterator[Population]:
        states, rng = self._start, np.random.default_rng([self._seed, 1])
        yield states
        for _ in range(steps):
            states = self.problem.dynamics.step(np.where(held == FREE, states, held), rng)
            yield states

    def success(self, population: Population, step: int) -> float:
        rng = np.random.default_rng([self._seed, 2])
        moves = roll_out(self.problem, self.policy, population, rng, step)
        return sum(int(move.outcome.hit.sum()) for move in moves) / len(population)

    def in_target(self, population: Population, steps: int) -> Floats:
        rng = np.random.default_rng([self._seed, 3])
        path = self.problem.dynamics.simulate(population, steps, rng)
        return matches(path, self.problem.target).mean(axis=1)
