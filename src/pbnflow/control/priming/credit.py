"""Why a held gene earns nothing by its own place in the target.

Holding a target gene at its target value would seem to work even if it moved nothing else. So
such a hold is also judged on the rest of the goal, beside a sham that is judged alike, and the
smaller of its two gains counts.
"""

from dataclasses import replace

from pbnflow.control.goal import Goal
from pbnflow.control.intervention import Intervention
from pbnflow.control.problem import ControlProblem
from pbnflow.network.expression import Expression, given
from pbnflow.network.minimise import from_truth_table


def _is_classic(problem: ControlProblem, intervention: Intervention) -> bool:
    """The melanoma paper's priming: after release, each gene has been updated by its own rule."""
    first_hit = problem.goal.stops_at_hit
    return first_hit and problem.dynamics.rewrites_every_gene and not intervention.sustained


def _by_rule(problem: ControlProblem, node: str, value: int) -> Expression:
    """Where its regulators would more likely than not turn the node on, had it not been held."""
    rule = problem.dynamics.network.rule(node)
    likely = rule.functions[0]
    if len(rule.functions) > 1:
        likely = from_truth_table(rule.chances.round(9) > 0.5, rule.regulators)
    return given(likely, {**problem.actions.resting, node: 1 - value})


def rest_of_goal(problem: ControlProblem, intervention: Intervention) -> Goal | None:
    """The second goal on which a hold is judged, or None if it needs none."""
    goal = problem.goal
    inside = {node: value for node, value in intervention.holds if node in goal.nodes}
    if not inside or _is_classic(problem, intervention):
        return None
    rest = goal.granting(inside)
    if rest.wanted.expression is not True:
        return rest
    # Nothing else is asked for, so the held genes are judged by what their rules would make them.
    rules = {node: _by_rule(problem, node, value) for node, value in inside.items()}
    return replace(goal, target=goal.target.reading(rules), avoid=goal.avoid.reading(rules))
