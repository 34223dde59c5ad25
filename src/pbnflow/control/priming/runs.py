"""A population of cells under a hold and after it, computed exactly or by simulation."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pbnflow.compiled import Bits, Flags, Floats
from pbnflow.control.exact.full import FullSpace
from pbnflow.control.exact.payoff import laws_by_step, success_by_step
from pbnflow.control.goal import Goal
from pbnflow.control.intervention import Intervention
from pbnflow.control.policy import NoAction, Policy
from pbnflow.control.problem import ControlProblem
from pbnflow.dynamics.condition import Condition
from pbnflow.network.states import Pattern


class Cells(NamedTuple):
    """The mass on each state of an exact space, or on each of some simulated states."""

    mass: Floats
    states: Bits


class Release(NamedTuple):
    """The moment at which a brief hold ends and the policy takes over."""

    hold: Intervention
    time: int
    clock: int  # the step at which the policy believes itself to be


Stepper = Callable[[Cells, int], Cells]


class Runs(ABC):
    """Holds on one problem, each followed by one policy."""

    episodes: int | None = None  # None where exact

    def __init__(self, problem: ControlProblem, policy: Policy, start: Cells) -> None:
        self.problem, self.policy, self._start = problem, policy, start
        # Durations of one hold share a path, and they come in turn with their shams.
        self._path = lru_cache(maxsize=4)(self._new_path)

    @abstractmethod
    def _holding(self, held: Pattern) -> Stepper:
        """What a numbered step does to the cells while these nodes are held."""

    @abstractmethod
    def _meets(self, cells: Cells, condition: Condition) -> Flags: ...

    @abstractmethod
    def success_after(self, release: Release, goal: Goal) -> float:
        """What is still to be earned, if the deadline has not yet passed."""

    @abstractmethod
    def shares_after(self, release: Release, goal: Goal) -> Floats:
        """The share in the target after each further step, up to the horizon."""

    def final_share(self, release: Release, goal: Goal) -> float:
        return float(self.shares_after(release, goal)[-1])

    def share(self, cells: Cells, condition: Condition) -> float:
        return float(cells.mass @ self._meets(cells, condition))

    def without(self, cells: Cells, condition: Condition) -> Cells:
        if condition.expression is False:
            return cells
        return cells._replace(mass=cells.mass * ~self._meets(cells, condition))

    def held(self, hold: Intervention, steps: int, stopping: Condition) -> list[Cells]:
        """The cells at the start, and those that arrive after each step of holding.

        A cell that has arrived in a `stopping` state goes no further.
        """
        stepper, path = self._path(hold.holds, stopping)
        while len(path) <= steps:
            cells = self.without(path[-1], stopping) if len(path) > 1 else path[-1]
            path.append(stepper(cells, len(path)))
        return path[: steps + 1]

    def released(self, release: Release, goal: Goal) -> Cells:
        avoided = goal.avoid.given(release.hold.pattern)
        return self.without(self.held(release.hold, release.time, avoided)[-1], avoided)

    def _new_path(
        self, holds: tuple[tuple[str, int], ...], stopping: Condition
    ) -> tuple[Stepper, list[Cells]]:
        return self._holding(dict(holds)), [self._start]


class ExactRuns(Runs):
    """What follows a release is worked out once for all states, from the deadline back."""

    def __init__(self, problem: ControlProblem, policy: Policy, space: FullSpace) -> None:
        start = Cells(space.spread(problem.origin), np.zeros(0, np.uint8))
        super().__init__(problem, policy.over(space.index), start)
        self._space = space
        self._meeting = lru_cache(maxsize=64)(space.index.meeting)
        self._success = lru_cache(maxsize=3)(self._success_by_clock)
        self._occupancy = lru_cache(maxsize=3)(self._occupancy_by_steps)
        self._final = lru_cache(maxsize=16)(self._final_share_by_state)

    def _holding(self, held: Pattern) -> Stepper:
        advance = self._space.holding(held)
        return lambda cells, _: Cells(advance(cells.mass), cells.states)

    def _meets(self, cells: Cells, condition: Condition) -> Flags:
        return self._meeting(condition)

    def success_after(self, release: Release, goal: Goal) -> float:
        return float(self.released(release, goal).mass @ self._success(goal)[release.clock])

    def shares_after(self, release: Release, goal: Goal) -> Floats:
        steps = goal.horizon - release.time
        return self._occupancy(goal)[:steps] @ self.released(release, goal).mass

    def final_share(self, release: Release, goal: Goal) -> float:
        chances = self._final(goal, release.time, release.clock)
        return float(self.released(release, goal).mass @ chances)

    def _success_by_clock(self, goal: Goal) -> dict[int, Floats]:
        return dict(success_by_step(self._space, goal, self.policy))

    def _looking_back(self, goal: Goal, clocks: range) -> Floats:
        """Row k has each state's chance of being in the target after the last k + 1 `clocks`."""
        space, safe = self._space, ~self._meeting(goal.avoid)
        chances, rows = self._meeting(goal.target).astype(float), []
        for _, laws in laws_by_step(space, self.policy, clocks[::-1]):
            chances = space.backward(chances * safe)[laws]
            rows.append(chances)
        return np.array(rows)

    def _occupancy_by_steps(self, goal: Goal) -> Floats:
        assert self.policy.stationary
        return self._looking_back(goal, range(goal.horizon))

    def _final_share_by_state(self, goal: Goal, time: int, clock: int) -> Floats:
        return self._looking_back(goal, range(clock, clock + goal.horizon - time))[-1].copy()


class SimulatedRuns(Runs):
    """Every hold meets the same random numbers, which steadies the comparison. Only the nodes in
    `bearing` need to move, and only they may be held."""

    def __init__(
        self,
        problem: ControlProblem,
        policy: Policy,
        bearing: Collection[str],
        episodes: int,
        seed: int,
    ) -> None:
        states = problem.origin.draw(episodes, np.random.default_rng([seed, 0]))
        super().__init__(problem, policy, Cells(np.full(len(states), 1 / len(states)), states))
        self.episodes, self._seed = len(states), seed
        self._course = lru_cache(maxsize=2)(self._follow)
        # Picking the part out of each state has a cost, so it must be worth it.
        is_small = 0 < len(bearing) < len(problem.network) / 2
        self._part = problem.dynamics.restricted(bearing) if is_small else None

    def _moved(self, states: Bits, time: int, held: Pattern | None = None) -> Bits:
        rng = np.random.default_rng([self._seed, 1, time])
        return self.problem.moved(states, rng, held, self._part)

    def _holding(self, held: Pattern) -> Stepper:
        def step(cells: Cells, time: int) -> Cells:
            return Cells(cells.mass, self._moved(cells.states, time, held))

        return step

    def _meets(self, cells: Cells, condition: Condition) -> Flags:
        return condition.met_by(cells.states)

    def success_after(self, release: Release, goal: Goal) -> float:
        clock = release.clock
        shares = self._shares(release, goal, goal.final)[: goal.horizon - clock]
        return float(shares @ goal.weights[clock:]) / goal.survival[clock]

    def shares_after(self, release: Release, goal: Goal) -> Floats:
        return self._shares(release, goal, goal.avoid)[: goal.horizon - release.time]

    def _shares(self, release: Release, goal: Goal, stopping: Condition) -> Floats:
        cells, shares = self.released(release, goal), []
        for states in self._course(release, goal.avoid):
            cells = Cells(cells.mass, states)
            shares.append(self.share(cells, goal.wanted))
            cells = self.without(cells, stopping)
        return np.array(shares)

    def _follow(self, release: Release, avoid: Condition) -> list[Bits]:
        """The states after each step under the policy, which goes on whatever it meets."""
        problem = self.problem
        avoided = avoid.given(release.hold.pattern)
        states, course = self.held(release.hold, release.time, avoided)[-1].states, []
        for passed in range(problem.horizon - min(release.time, release.clock)):
            if not isinstance(self.policy, NoAction):
                actions = self.policy.act(states, release.clock + passed)
                states = problem.actions.apply(states, actions)
            states = self._moved(states, release.time + passed + 1)
            course.append(states)
        return course
