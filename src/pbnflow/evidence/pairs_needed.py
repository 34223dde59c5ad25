"""How many subjects, each seen twice, would show a route if the fitted network were true."""

from collections.abc import Sequence
from math import perm

import numpy as np
import pandas as pd

from pbnflow.control.intervention import Intervention
from pbnflow.control.problem import ControlProblem
from pbnflow.evidence.links import routes
from pbnflow.evidence.precedence import links_in_stretches
from pbnflow.evidence.stretches import Stretch

SIZES = (15, 30, 60, 120, 250, 500)
POWER = 0.8
_STUDIES = 10


def _simulated_pairs(problem: ControlProblem, subjects: int, rng: np.random.Generator) -> Stretch:
    origin = problem.origin
    before = origin.completed(rng.choice(origin.patterns, subjects), rng)
    after = problem.moved(before, rng)
    before, after = before - before.mean(axis=0), after - after.mean(axis=0)
    return Stretch(np.arange(subjects), before, after, history=before[:, None])


def pairs_needed(
    problem: ControlProblem,
    holds: Sequence[Intervention],
    candidates: int,
    more_than: int,
    seed: int,
) -> int | None:
    """The first of `SIZES` at which `POWER` of simulated studies find a route for one of the
    holds, allowing for the number of candidate genes."""
    nodes, rng = pd.Index(problem.network.nodes), np.random.default_rng(seed)
    settings = {setting for hold in holds for setting in hold.holds}
    genes = list(problem.network.rules)

    def finds_route(subjects: int) -> bool:
        pairs = [_simulated_pairs(problem, subjects, rng)]
        links = links_in_stretches(pairs, nodes, genes, perm(candidates, 2))
        return not settings.isdisjoint(routes(links, problem.goal.target.expression))

    def suffices(subjects: int) -> bool:
        return np.mean([finds_route(subjects) for _ in range(_STUDIES)]).item() >= POWER

    return next((size for size in SIZES if size > more_than and suffices(size)), None)
