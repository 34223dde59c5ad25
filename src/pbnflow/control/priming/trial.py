"""Interventions beside their shams. Nothing is earned while a brief hold is still on."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from math import inf
from typing import NamedTuple

import numpy as np

from pbnflow.compiled import Floats
from pbnflow.control.exact.choice import full_space, relevant_nodes
from pbnflow.control.goal import Goal
from pbnflow.control.intervention import Intervention
from pbnflow.control.policy import NoAction, Policy
from pbnflow.control.priming.credit import rest_of_goal
from pbnflow.control.priming.runs import ExactRuns, Release, Runs, SimulatedRuns
from pbnflow.control.problem import ControlProblem
from pbnflow.errors import TooLargeError

USUAL_EPISODES = 4000
USUAL_WORK, QUICK_WORK = 5e7, 1e6  # multiply-adds in an exact step
_EXACT_NODES, _EXACT_CELLS = 20, 2**26


@dataclass(frozen=True)
class Effect:
    intervention: Intervention
    success: float
    sham: float
    on_rest: bool  # both are judged without the held genes' own values
    episodes: int | None  # None where exact
    first_step: int  # of those in which success is counted
    last_step: int

    @property
    def gain(self) -> float:
        return round(self.success - self.sham, 12)

    @property
    def margin(self) -> float:
        """Half the width of the gain's 95% interval, or more."""
        variance = sum(abs(share * (1 - share)) for share in (self.success, self.sham))
        return 1.96 * float(np.sqrt(variance / self.episodes)) if self.episodes else 0.0

    @property
    def rank(self) -> tuple[float, ...]:
        """The best measured lead, by gain. A tie goes to fewer genes, then to the shorter hold."""
        hold = self.intervention
        return -(self.episodes or inf), -round(self.gain, 10), len(hold.holds), hold.duration or inf


class Curve(NamedTuple):
    """The share in the target at each step from 0 to the horizon."""

    share: Floats
    sham: Floats


class Trial:
    """Exact if up to 20 nodes bear on the goal and a step takes no more than `exact_work`, and
    otherwise simulated in `episodes`.

    After a brief hold `policy` takes over, by default to do nothing. It has `follow_up_steps`, or
    else what is left of the horizon.
    """

    def __init__(
        self,
        problem: ControlProblem,
        follow_up_steps: int | None = None,
        seed: int = 0,
        episodes: int = USUAL_EPISODES,
        policy: Policy | None = None,
        exact_work: float = USUAL_WORK,
    ) -> None:
        self.problem, self._follow_up_steps = problem, follow_up_steps
        self._policy = policy = policy or NoAction(problem)
        self._bearing = problem.dynamics.bearing_on(problem.goal.nodes)
        self._bearing |= relevant_nodes(problem, policy.reads)
        exact = self._exact_runs(policy, exact_work)
        self._runs = exact or SimulatedRuns(problem, policy, self._bearing, episodes, seed)
        self._success, self._shares = cache(self._measure_success), cache(self._measure_shares)
        self._final_share = cache(self._measure_final_share)

    @property
    def episodes(self) -> int | None:
        return self._runs.episodes

    def effect(self, intervention: Intervention) -> Effect:
        goal, acting = self._judged_on(intervention), self._acting(intervention)
        first_step, last_step = goal.window
        if (release := self._release(acting)) is not None:
            delay = release.time - release.clock
            first_step, last_step = max(first_step, release.clock + 1) + delay, last_step + delay
        return Effect(
            intervention=intervention,
            success=self._success(acting, goal),
            sham=self._success(acting.sham, goal),
            on_rest=goal is not self.problem.goal,
            episodes=self.episodes,
            first_step=first_step,
            last_step=last_step,
        )

    def effects(self, interventions: Iterable[Intervention]) -> list[Effect]:
        """Quickest if the durations of each hold come one after another."""
        return [self.effect(intervention) for intervention in interventions]

    def curve(self, intervention: Intervention) -> Curve:
        """For a trial with no policy."""
        goal, acting = self._judged_on(intervention), self._acting(intervention)
        return Curve(self._shares(acting, goal), self._shares(Intervention(()), goal))

    def final_shares(self, intervention: Intervention) -> tuple[float, float]:
        """The share in the target at the horizon, and the sham's. A policy acts to the end."""
        goal, acting = self._judged_on(intervention), self._acting(intervention)
        return self._final_share(acting, goal), self._final_share(acting.sham, goal)

    def _exact_runs(self, policy: Policy, most_work: float) -> Runs | None:
        problem, nodes = self.problem, len(self._bearing)
        if nodes > _EXACT_NODES or nodes * 2**nodes > most_work:
            return None
        if problem.horizon * 2**nodes <= _EXACT_CELLS:
            with suppress(TooLargeError):
                space = full_space(problem, self._bearing)
                return ExactRuns(problem, policy, space) if space.work <= most_work else None
        return None

    def _acting(self, intervention: Intervention) -> Intervention:
        """Less the holds that cannot matter. One that reaches the deadline is sustained."""
        holds = tuple(hold for hold in intervention.holds if hold[0] in self._bearing)
        brief = (intervention.duration or self.problem.horizon) < self.problem.horizon
        return Intervention(holds, intervention.duration if brief else None)

    def _release(self, intervention: Intervention) -> Release | None:
        if (time := intervention.duration) is None:
            return None
        steps = self._follow_up_steps
        return Release(intervention, time, max(self.problem.horizon - steps, 0) if steps else time)

    def _judged_on(self, intervention: Intervention) -> Goal:
        acting, whole = self._acting(intervention), self.problem.goal
        if (rest := rest_of_goal(self.problem, acting)) is None:
            return whole

        def gain(goal: Goal) -> float:
            return round(self._success(acting, goal) - self._success(acting.sham, goal), 12)

        return min(whole, rest, key=gain)

    def _measure_success(self, intervention: Intervention, goal: Goal) -> float:
        if release := self._release(intervention):
            in_time = 1.0 if self._follow_up_steps else goal.survival[release.time]
            success = self._runs.success_after(release, goal) / goal.most_after(release.clock)
            return min(in_time * success, 1.0)
        goal = goal.given(intervention.pattern)
        path = self._runs.held(intervention, goal.horizon, goal.final)[1:]
        counted = np.flatnonzero(goal.weights)
        shares = [self._runs.share(path[step], goal.wanted) for step in counted]
        return min(float(goal.weights[counted] @ shares), 1.0)

    def _measure_shares(self, intervention: Intervention, goal: Goal) -> Floats:
        release, held = self._release(intervention), goal.given(intervention.pattern)
        path = self._runs.held(intervention, intervention.duration or goal.horizon, held.avoid)
        wanted = goal.wanted if release else held.wanted
        shares = np.array([self._runs.share(cells, wanted) for cells in path])
        return np.append(shares, self._runs.shares_after(release, goal)) if release else shares

    def _measure_final_share(self, intervention: Intervention, goal: Goal) -> float:
        release = self._release(intervention)
        if release and not isinstance(self._policy, NoAction):
            return self._runs.final_share(release, goal)
        return float(self._shares(intervention, goal)[-1])
