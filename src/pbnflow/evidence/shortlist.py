"""The holds that are worth resampling."""

from collections.abc import Collection

from pbnflow.config.analysis import Study
from pbnflow.control.intervention import Intervention
from pbnflow.control.priming.candidates import best_first, candidates, pairs_of
from pbnflow.control.problem import ControlProblem
from pbnflow.evidence.links import Setting
from pbnflow.evidence.resampling import quick_trial


def routed_holds(
    problem: ControlProblem, settings: Study, routed: Collection[Setting]
) -> list[Intervention]:
    """The single holds that the settings allow, and that have a route to the target."""
    return [one for one in candidates(problem, settings.priming) if one.holds[0] in routed]


def shortlist(
    problem: ControlProblem, settings: Study, routed: Collection[Setting], seed: int
) -> list[Intervention]:
    """The best holds that have a route, and their pairs. Where none has, the best of the rest."""
    if settings.evidence.holds is None:
        return candidates(problem, settings.priming)
    singles = routed_holds(problem, settings, routed)
    trial = quick_trial(problem, settings.priming.follow_up_steps, seed)
    effects = best_first(trial.effects(singles or candidates(problem, settings.priming)))
    holds = list(dict.fromkeys(effect.intervention.holds for effect in effects))
    leading = holds[: settings.evidence.holds]
    kept = [effect for effect in effects if effect.intervention.holds in leading]
    with_pairs = singles and settings.priming.recommend_pairs
    pairs = pairs_of(problem, settings.priming, kept) if with_pairs else []
    by_hold = sorted(kept, key=lambda effect: leading.index(effect.intervention.holds))
    return [effect.intervention for effect in by_hold] + pairs
