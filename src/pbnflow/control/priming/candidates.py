"""Which holds are tried, and the order of their effects."""

from collections.abc import Iterable
from itertools import combinations

from pbnflow.config.control import Priming
from pbnflow.control.intervention import Intervention
from pbnflow.control.priming.trial import Effect
from pbnflow.control.problem import ControlProblem
from pbnflow.errors import listing

VISIBLE_GAIN = 0.01
_NEARLY = 0.9  # of the best gain


def _too_long(problem: ControlProblem, settings: Priming) -> list[int]:
    """The durations that the user asked for, and that leave no step before the deadline."""
    asked = settings.durations != Priming.model_fields["durations"].default
    return sorted({steps for steps in settings.durations if asked and steps >= problem.horizon})


def durations(problem: ControlProblem, settings: Priming) -> list[int | None]:
    """None stands for a sustained hold."""
    brief = sorted({steps for steps in settings.durations if steps < problem.horizon})
    by_default = not problem.goal.stops_at_hit
    wanted = by_default if settings.sustained is None else settings.sustained
    return [*brief, None] if wanted or _too_long(problem, settings) else [*brief]


def duration_notes(problem: ControlProblem, settings: Priming) -> list[str]:
    if too_long := _too_long(problem, settings):
        return [
            f"A hold of {listing(too_long)} steps reaches the horizon, {problem.horizon}, so it "
            "was tried as a sustained hold."
        ]
    if not durations(problem, settings):
        return ["No hold is shorter than the horizon. Lengthen it, or set priming.sustained."]
    return []


def _can_let_go(problem: ControlProblem, intervention: Intervention) -> bool:
    """An input that does not rest would keep a held value for good."""
    stuck = set(problem.network.inputs) - problem.actions.resting.keys()
    return intervention.sustained or stuck.isdisjoint(intervention.nodes)


def schedules(
    problem: ControlProblem, settings: Priming, holds: Iterable[tuple[tuple[str, int], ...]]
) -> list[Intervention]:
    """Each hold for each duration."""
    lengths = durations(problem, settings)
    everything = [Intervention(hold, duration) for hold in holds for duration in lengths]
    return [one for one in everything if _can_let_go(problem, one)]


def candidates(problem: ControlProblem, settings: Priming) -> list[Intervention]:
    """Every single hold that the actions allow."""
    actions = problem.actions
    nodes = actions.levers if problem.settings.actions.genes else problem.network.nodes
    values = {"inhibit": [0], "activate": [1]}.get(actions.kind, [0, 1])
    holds = [((node, value),) for node in nodes if node not in problem.held for value in values]
    return schedules(problem, settings, holds)


def every_pair(problem: ControlProblem, singles: Iterable[Intervention]) -> list[Intervention]:
    """Of those that bear on the goal, each for as long as both can be held."""
    bearing = problem.dynamics.bearing_on(problem.goal.nodes)
    longest = {one.holds: one for one in singles if bearing.issuperset(one.nodes)}
    return [
        Intervention(first.holds + second.holds, first.duration or second.duration)
        for first, second in combinations(longest.values(), 2)
        if first.nodes != second.nodes
    ]


def best_first(effects: Iterable[Effect]) -> list[Effect]:
    return sorted(effects, key=lambda effect: effect.rank)


def preferred(effects: Iterable[Effect]) -> Effect | None:
    """The best, unless one gene, or else a brief hold, does nearly as well.

    None if no gain is visible.
    """
    ranked = best_first(effects)
    if not ranked or ranked[0].gain < max(VISIBLE_GAIN, ranked[0].margin):
        return None
    best = ranked[0]
    near = [e for e in ranked if e.episodes == best.episodes and e.gain >= _NEARLY * best.gain]
    return min(near, key=lambda e: (len(e.intervention.holds), e.intervention.sustained))


def leaders(effects: Iterable[Effect], count: int) -> list[Intervention]:
    """The best intervention on each of the best genes."""
    best: dict[tuple[str, ...], Intervention] = {}
    for effect in best_first(effects):
        best.setdefault(effect.intervention.nodes, effect.intervention)
    return list(best.values())[:count]


def finalists(effects: list[Effect], count: int) -> list[Intervention]:
    """For each of the best genes, its sustained hold and its best brief one."""
    best: dict[tuple[object, bool], Intervention] = {}
    for leader in leaders(effects, count):
        for effect in best_first(e for e in effects if e.intervention.holds == leader.holds):
            best.setdefault((leader.holds, effect.intervention.sustained), effect.intervention)
    return list(best.values())


def pairs_of(
    problem: ControlProblem, settings: Priming, singles: Iterable[Effect]
) -> list[Intervention]:
    """The pairs among the best single genes."""
    pairs = combinations(leaders(singles, settings.pairs), 2)
    return schedules(problem, settings, [first.holds + second.holds for first, second in pairs])
