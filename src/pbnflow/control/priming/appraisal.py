"""What the effect of one hold rests on: the hold's going on, self-loops, and the update scheme."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from pbnflow.config.control import Priming
from pbnflow.control.intervention import Intervention
from pbnflow.control.priming.candidates import VISIBLE_GAIN, best_first, preferred, schedules
from pbnflow.control.priming.sweep import Sweep, confirming_trial
from pbnflow.control.priming.trial import Effect
from pbnflow.control.problem import ControlProblem
from pbnflow.control.question import Question
from pbnflow.dynamics.schemes import other_updates
from pbnflow.errors import InputError
from pbnflow.network.expression import given
from pbnflow.network.model import Network
from pbnflow.network.rule import Rule

Lasting = Literal["survives_release", "needs_hold", "fades"]
_KEPT = 0.5  # the part of a gain that must remain for an effect to count as holding
_LARGE_GAIN = 0.1
_UNTREATED_CELLS = 1000


def _keeps(effect: Effect, gain: float) -> bool:
    return effect.gain >= max(_KEPT * gain, VISIBLE_GAIN, effect.margin)


@dataclass(frozen=True)
class Appraisal:
    """`sustained`, `released` and `without_self_loops` are judged on a lasting outcome."""

    question: Question
    effect: Effect
    in_target_at_end: float
    sham_at_end: float
    sustained: Effect
    released: Effect | None  # None if the hold cannot be let go in time
    without_self_loops: Effect | None  # of the released hold, where that leaves a gain
    other_scheme: Effect | None  # None if the network cannot be run under it

    @property
    def lasting(self) -> Lasting:
        """A mere trace of a large first-hit gain is no lasting effect."""
        trace = min(self.effect.gain, _LARGE_GAIN)
        if self.released and _keeps(self.released, max(self.sustained.gain, trace)):
            return "survives_release"
        return "needs_hold" if _keeps(self.sustained, trace) else "fades"

    @property
    def rests_on_self_loop(self) -> bool:
        """Whether most of what survives release goes once no gene reads its own past."""
        if not (self.released and self.without_self_loops and self.lasting != "fades"):
            return False
        return not _keeps(self.without_self_loops, self.released.gain)

    @property
    def holds_under_other_scheme(self) -> bool | None:
        return _keeps(self.other_scheme, self.effect.gain) if self.other_scheme else None


def _untreated_levels(problem: ControlProblem, seed: int) -> dict[str, float]:
    """The share of time for which each node is on."""
    rng = np.random.default_rng(seed)
    states = problem.origin.draw(_UNTREATED_CELLS, rng)
    total = np.zeros(len(problem.network))
    for _ in range(problem.horizon):
        total += states.mean(axis=0)
        states = problem.moved(states, rng)
    return dict(zip(problem.network.nodes, (total / problem.horizon).tolist(), strict=True))


def _without_self_loops(network: Network, levels: dict[str, float]) -> Network:
    """Where a gene would read its own past, it reads that of an untreated cell."""
    rules = dict(network.rules)
    for gene, rule in network.rules.items():
        if gene in rule.regulators:
            pasts = {1: levels[gene], 0: 1 - levels[gene]}
            rules[gene] = Rule.of(
                (given(function, {gene: past}), probability * chance)
                for function, probability in rule.choices
                for past, chance in pasts.items()
                if chance > 0
            )
    return replace(network, rules=rules)


def _other(problem: ControlProblem) -> ControlProblem:
    return problem.on(problem.network, other_updates(problem.dynamics.updates))


def _under_other_scheme(
    problem: ControlProblem, hold: Intervention, settings: Priming, seed: int
) -> Effect | None:
    with suppress(InputError):  # its noise is no chance, or its rates are too fast
        return confirming_trial(_other(problem), settings.follow_up_steps, seed).effect(hold)
    return None


def best_under_other_scheme(problem: ControlProblem, settings: Priming, seed: int) -> Effect | None:
    """The single hold to prefer there, if any helps."""
    with suppress(InputError):
        return preferred(Sweep(_other(problem), settings, seed).singles)
    return None


def appraise(
    problem: ControlProblem, hold: Intervention, settings: Priming = Priming(), seed: int = 0
) -> Appraisal:
    """A sustained hold is released after whichever of the settings' durations leaves most."""
    lasting = problem.judged_as("lasting")
    trial = confirming_trial(lasting, None, seed)
    is_same = lasting is problem and settings.follow_up_steps is None
    asked = trial if is_same else confirming_trial(problem, settings.follow_up_steps, seed)
    tried = schedules(lasting, settings, [hold.holds]) if hold.sustained else [hold]
    brief = best_first(trial.effect(one) for one in tried if not one.sustained)
    released, without_self_loops = next(iter(brief), None), None
    if released and _keeps(released, 0):
        cut = lasting.on(_without_self_loops(problem.network, _untreated_levels(problem, seed)))
        without_self_loops = confirming_trial(cut, None, seed).effect(released.intervention)
    in_target_at_end, sham_at_end = asked.final_shares(hold)
    return Appraisal(
        question=problem.question,
        effect=asked.effect(hold),
        in_target_at_end=in_target_at_end,
        sham_at_end=sham_at_end,
        sustained=trial.effect(replace(hold, duration=None)),
        released=released,
        without_self_loops=without_self_loops,
        other_scheme=_under_other_scheme(problem, hold, settings, seed),
    )
