"""The share of time spent in each phenotype in the long run, also under each knock-out."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from pbnflow.compiled import Floats
from pbnflow.dynamics.attractors.limit import limit_distribution, limit_work
from pbnflow.dynamics.base import Dynamics
from pbnflow.dynamics.condition import Condition
from pbnflow.network.states import Pattern
from pbnflow.screens.assay import Arm, Assay, Matchup
from pbnflow.screens.preparation import with_holds
from pbnflow.screens.readout import Readout, Summand
from pbnflow.screens.sampled import sampled_moments

_EXACT_WORK = 5e7  # for the intact network, and as much again for all the knock-outs
_SIMULATED_WORK = 5e8  # updates of a node in the longest simulation
_RUNS, _FIRST_TIME, _GROWTH = 1000, 60, 4
_SLOWEST_EVENTS = 10  # how often the slowest event must have had time to happen

KnockOut = str | None


class _Shares(NamedTuple):
    of_phenotypes: Floats
    method: str


def _exact(dynamics: Dynamics, conditions: Sequence[Condition], node: KnockOut) -> _Shares | None:
    """A knocked-out gene is off from its first update on."""
    off = {node: 0} if node else {}
    held = {**dynamics.network.certain_inputs, **off}
    # Noise would turn a constant on again; it also makes the first update irrelevant.
    dynamics = dynamics.holding({n: v for n, v in held.items() if n != node or dynamics.noise})
    dynamics = replace(dynamics, network=dynamics.network.with_constants(off))
    part = dynamics.restricted(dynamics.bearing_on(n for c in conditions for n in c.nodes))
    if (limit := limit_distribution(part)) is None:
        return None
    shown = (condition.given(held).table(part.network.nodes) for condition in conditions)
    return _Shares(np.array([limit[states].sum() for states in shown]), "exact")


def _least_time(dynamics: Dynamics) -> float:
    """A rare event moves the share too slowly to show, so it has to be waited for."""
    network = dynamics.network
    if network.inferred:  # its rare functions are noise, which the likely ones undo
        return 0
    speeds = np.array([min(network.rule(node).probabilities) for node in network.nodes])
    if dynamics.updates == "asynchronous":
        speeds *= np.minimum(network.up_rates, network.down_rates)
    return _SLOWEST_EVENTS / min(speeds.min(), dynamics.noise or math.inf)


def _longest_time(dynamics: Dynamics) -> float:
    network = dynamics.network
    speeds = np.ones(len(network))
    if dynamics.updates == "asynchronous":
        speeds = np.minimum(network.up_rates, network.down_rates).clip(1, 100)
    return _SIMULATED_WORK / _RUNS / speeds.sum()


def _simulated(
    dynamics: Dynamics, conditions: Sequence[Condition], nodes: Sequence[KnockOut], seed: int
) -> list[_Shares]:
    """Over the last third of ever longer runs, until the shares no longer move."""
    arms = [Matchup(Arm(((node, 0),) if node else ())) for node in nodes]
    readouts = [Readout((Summand(1.0, condition.expression),)) for condition in conditions]

    def moments(time: int) -> Floats:
        assays = (Assay(dynamics, readout, time, "lasting") for readout in readouts)
        return np.array([sampled_moments(assay, arms, _RUNS, seed) for assay in assays]).T

    time, (shares, _) = _FIRST_TIME, moments(_FIRST_TIME)
    while True:
        time, earlier = time * _GROWTH, shares
        shares, squares = moments(time)
        error = np.sqrt((squares - shares**2).clip(min=0) / _RUNS)
        steady = (np.abs(shares - earlier) <= 0.02 + 3 * error).all(axis=1)
        steady &= time >= _least_time(dynamics)
        if steady.all() or time * _GROWTH > _longest_time(dynamics):
            break
    unsettled = f"simulated to time {time:,}, which may be too short"
    return [
        _Shares(row, "simulated" if done else unsettled)
        for row, done in zip(shares, steady, strict=True)
    ]


def _shares(
    dynamics: Dynamics, conditions: Sequence[Condition], seed: int
) -> dict[KnockOut, _Shares]:
    """Of the intact network, and under the knock-out of each of its nodes."""
    arms: list[KnockOut] = [None, *dynamics.network.nodes]
    affordable = _EXACT_WORK / limit_work(dynamics)
    solved = arms if affordable >= len(arms) - 1 else arms[: affordable >= 1]
    found = {arm: shares for arm in solved if (shares := _exact(dynamics, conditions, arm))}
    if rest := [arm for arm in arms if arm not in found]:
        found.update(zip(rest, _simulated(dynamics, conditions, rest, seed), strict=True))
    return found


def long_run_table(
    dynamics: Dynamics,
    phenotypes: Mapping[str, Condition],
    seed: int = 0,
    holds: Pattern | None = None,
) -> pd.DataFrame:
    """One row for each knock-out (or `none`) and phenotype, from a uniformly drawn state."""
    network, rows = dynamics.network, list[tuple[str, str, float, str]]()
    standing = {**network.certain_inputs, **(holds or {})}
    held = replace(dynamics, network=with_holds(replace(network, start_chances={}), standing))
    if read := [node for condition in phenotypes.values() for node in condition.nodes]:
        shares = _shares(held.restricted(held.bearing_on(read)), list(phenotypes.values()), seed)
        for node in (None, *network.nodes):
            values, method = shares.get(node, shares[None])
            named = zip(phenotypes, values.round(10), strict=True)
            rows += [(node or "none", name, share, method) for name, share in named]
    table = pd.DataFrame(rows, columns=["knock_out", "phenotype", "share", "method"])
    return table.assign(updates=dynamics.updates)
