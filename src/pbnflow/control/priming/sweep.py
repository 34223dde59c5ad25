"""Every single hold, and the pairs among the best, each beside its sham."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from pbnflow.config.control import Priming
from pbnflow.control.intervention import Intervention
from pbnflow.control.policy import Policy, TablePolicy
from pbnflow.control.priming import tables
from pbnflow.control.priming.candidates import (
    best_first,
    candidates,
    duration_notes,
    every_pair,
    finalists,
    leaders,
    pairs_of,
    preferred,
    schedules,
)
from pbnflow.control.priming.trial import USUAL_EPISODES, Curve, Effect, Trial
from pbnflow.control.problem import ControlProblem
from pbnflow.control.question import Question
from pbnflow.parallel import progress

_EXACT_WORK = 2e10  # multiply-adds in an exact sweep
_SIMULATED_WORK = 10**9  # node updates in a simulated one
_FEWEST_EPISODES = 100
_CONFIRMING_EPISODES, _CONFIRMED = 10_000, 5
_MOST_PAIRS = 1000


@dataclass(frozen=True)
class PrimingResult:
    singles: pd.DataFrame
    pairs: pd.DataFrame
    curves: pd.DataFrame  # the share in the target at each step, with no follow-up
    question: Question
    notes: list[str]

    def __repr__(self) -> str:
        best = tables.ranked(self.singles).head(5)
        shown = best[["gene", "value", "duration", "success", "sham", "gain"]]
        shown = shown.assign(duration=shown.duration.astype("string").fillna("sustained"))
        heading = f"The best holds with no follow-up ({self.question}):"
        return "\n".join([heading, shown.to_string(index=False), *self.notes])


class _Reading(NamedTuple):
    effect: Effect
    curve: Curve


class Sweep:
    """Exact where that is quick enough. Otherwise all are simulated, and the leaders are measured
    afresh, because the best of many noisy estimates is too high.
    """

    def __init__(self, problem: ControlProblem, settings: Priming = Priming(), seed: int = 0):
        self.problem, self._settings, self._seed = problem, settings, seed
        self._candidates = candidates(problem, settings)
        self._screening = self._trial_for(self._candidates)
        self._readings: dict[Intervention, _Reading] = {}

    @cached_property
    def singles(self) -> list[Effect]:
        return self._measured(self._candidates)

    @cached_property
    def pairs(self) -> list[Effect]:
        """In a logical model two genes may do together what neither does at all."""
        pairs = pairs_of(self.problem, self._settings, self.singles)
        if pairs and self.problem.network.deterministic and not preferred(self.singles):
            pairs = self._best_of_every_pair() or pairs
        return self._measured(pairs)

    @property
    def effects(self) -> list[Effect]:
        """Of singles and pairs, best first."""
        return best_first([*self.singles, *self.pairs])

    @property
    def notes(self) -> list[str]:
        return duration_notes(self.problem, self._settings)

    def table(self) -> pd.DataFrame:
        """A row for each single hold, and then for each pair."""
        rows = []
        for effect in [*self.singles, *self.pairs]:
            curve = self._readings[effect.intervention].curve
            rows.append(tables.row(effect, curve.share[-1], curve.sham[-1]))
        return tables.holds_table(rows, self.problem.question)

    def curves(self, effects: list[Effect]) -> pd.DataFrame:
        holds = [effect.intervention for effect in effects]
        return tables.curves_table({hold: self._readings[hold].curve for hold in holds})

    def single_curves(self) -> pd.DataFrame:
        """The shams' curves, and those of the single holds."""
        holds = [effect.intervention for effect in self.singles]
        shams = {hold.sham: self._screening.curve(hold.sham) for hold in holds}
        curves = {hold: self._readings[hold].curve for hold in holds}
        return tables.curves_by_gene(shams | curves)

    def followed_by(self, policy: Policy, holds: list[Intervention]) -> pd.DataFrame:
        """The brief ones among these holds, with a policy that takes over at release."""
        policy.check_fits(self.problem)
        trial = self._trial_for(self._candidates, policy)
        brief = [hold for hold in holds if not hold.sustained]
        rows = [tables.row(trial.effect(hold), *trial.final_shares(hold)) for hold in brief]
        return tables.holds_table(rows, self.problem.question)

    def _best_of_every_pair(self) -> list[Intervention]:
        pairs = every_pair(self.problem, self._candidates)
        if len(pairs) > _MOST_PAIRS:
            return []
        best = leaders(self._trial_for(pairs).effects(pairs), _CONFIRMED)
        return schedules(self.problem, self._settings, [pair.holds for pair in best])

    def _trial_for(self, holds: list[Intervention], policy: Policy | None = None) -> Trial:
        """As precise a one as will get through so many holds in seconds."""
        problem = self.problem
        steps = max(len(holds), 1) * problem.horizon
        updates = steps * len(problem.network) * problem.dynamics.sampling_cost
        episodes = int(np.clip(_SIMULATED_WORK // updates, _FEWEST_EPISODES, USUAL_EPISODES))
        # The durations of one hold share an exact path.
        paths = max(len({hold.holds for hold in holds}), 1)
        return Trial(
            problem,
            self._settings.follow_up_steps,
            self._seed,
            episodes,
            policy,
            exact_work=_EXACT_WORK / (paths * problem.horizon),
        )

    @cached_property
    def _confirming(self) -> Trial:
        follow_up_steps = self._settings.follow_up_steps
        return confirming_trial(self.problem, follow_up_steps, self._seed)

    def _measured(self, holds: list[Intervention]) -> list[Effect]:
        effects = self._read(holds, self._screening)
        if self._screening.episodes:
            self._read(finalists(effects, _CONFIRMED), self._confirming)
        return [self._readings[hold].effect for hold in holds]

    def _read(self, holds: list[Intervention], trial: Trial) -> list[Effect]:
        for hold in progress("holding", len(holds), iterable=holds):
            self._readings[hold] = _Reading(trial.effect(hold), trial.curve(hold))
        return [self._readings[hold].effect for hold in holds]


def confirming_trial(problem: ControlProblem, follow_up_steps: int | None, seed: int) -> Trial:
    """For a few holds: exact, or else with many episodes that the sweep has not seen."""
    return Trial(problem, follow_up_steps, seed + 1, _CONFIRMING_EPISODES)


def policy_notes(policies: Mapping[str, Policy]) -> list[str]:
    return [
        f"The {name} policy knows only states that are met without a hold. Where a hold leads to "
        "another, it does nothing."
        for name, policy in policies.items()
        if isinstance(policy, TablePolicy) and policy.index.listed is not None
    ]


def follow_up(sweep: Sweep, holds: pd.DataFrame, policies: Mapping[str, Policy]) -> pd.DataFrame:
    """The sweep's table of `holds`, with a further row for each policy that follows a hold."""
    tried = tables.interventions(holds)
    parts = {name: sweep.followed_by(policy, tried) for name, policy in policies.items()}
    return tables.by_follow_up({"uncontrolled": holds, **parts})


def prime(
    problem: ControlProblem,
    policies: Mapping[str, Policy] | None = None,
    settings: Priming = Priming(),
    seed: int = 0,
) -> PrimingResult:
    """Sweep single genes and the best pairs, each followed by no action and by each policy."""
    sweep, policies = Sweep(problem, settings, seed), policies or {}
    singles, pairs = tables.singles_and_pairs(follow_up(sweep, sweep.table(), policies))
    notes = [*sweep.notes, *policy_notes(policies)]
    return PrimingResult(singles, pairs, sweep.single_curves(), problem.question, notes)
