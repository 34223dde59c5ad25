"""Exact outcomes, and whether they are worth their time."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from pbnflow.compiled import Floats
from pbnflow.dynamics.base import Dynamics
from pbnflow.dynamics.distribution import MOST_NODES, Distribution, exact_distribution
from pbnflow.network.expression import given, truth_table
from pbnflow.network.states import Pattern
from pbnflow.parallel import map_in_order
from pbnflow.screens.assay import Arm, Assay, Matchup
from pbnflow.screens.preparation import start_of

_SECONDS_A_CELL = 0.5e-9  # one node's part of a step, in one state
_SECONDS_A_STEP = 2e-5
_SECONDS_TO_SET_UP = 2e-3


def exact_seconds(dynamics: Dynamics, nodes: Iterable[str], time: float) -> float:
    """Roughly how long one exact answer takes. It is reckoned, not timed, so that the same
    question gets the same method on every machine."""
    certain = dynamics.network.certain_inputs
    bearing = dynamics.holding(certain).bearing_on(set(nodes) - set(certain))
    if len(bearing) > MOST_NODES:
        return math.inf
    steps = time
    if dynamics.updates == "asynchronous":
        part = dynamics.network.restricted(bearing)
        rates = np.maximum(part.up_rates, part.down_rates) + dynamics.noise
        flips = sum(rates.tolist()) * time
        steps = flips + 7 * math.sqrt(flips)
    cells = len(bearing) * 2 ** len(bearing)
    return _SECONDS_TO_SET_UP + steps * (_SECONDS_A_STEP + cells * _SECONDS_A_CELL)


def distribution_at(
    dynamics: Dynamics, time: float, nodes: Iterable[str], fixed: Pattern
) -> Distribution:
    """Over what bears on those of the nodes that are not fixed."""
    nodes = list(nodes)
    free = [node for node in nodes if node not in fixed] or nodes[:1]  # a state needs some node
    return exact_distribution(dynamics, start_of(dynamics.network), time, free, fixed)


def exact_outcome(assay: Assay, arm: Arm) -> float:
    readout = assay.readout
    fixed = assay.dynamics.network.certain_inputs | dict(arm.holds)
    seen = fixed | dict(arm.granted)
    times = list(assay.readings)
    law = distribution_at(assay.dynamics, times[0], readout.nodes, fixed)
    allowed = 1 - truth_table(given(readout.avoid, seen), law.nodes)
    values = sum(
        weight * truth_table(given(formula, seen), law.nodes) for weight, formula in readout.terms
    )
    outcome, now = 0.0, times[0]
    for time, part in assay.readings.items():
        if time > now:
            law, now = law.after(time - now), time
        law = replace(law, mass=law.mass * allowed)
        outcome += part * float(np.dot(law.mass, values))
    return outcome


def exact_differences(assay: Assay, matchups: Sequence[Matchup], threads: int = 1) -> Floats:
    arms = list(dict.fromkeys(arm for matchup in matchups for arm in matchup if arm))
    found = map_in_order(lambda arm: exact_outcome(assay, arm), arms, "Solving", threads)
    outcomes: dict[Arm | None, float] = {None: 0.0, **dict(zip(arms, found, strict=True))}
    differences = np.array([outcomes[arm] - outcomes[rival] for arm, rival in matchups])
    return differences.round(11) + 0.0  # so that rounding error is never taken for an effect
