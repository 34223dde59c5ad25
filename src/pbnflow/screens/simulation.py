"""One simulation: each node's chance of being on at a given time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pbnflow.compiled import Floats, stream_key
from pbnflow.config.control import Control, Updates
from pbnflow.config.screens import Forecast, Method
from pbnflow.control.intervention import Intervention
from pbnflow.dynamics.base import Dynamics
from pbnflow.network.model import Network
from pbnflow.screens.exact import distribution_at, exact_seconds
from pbnflow.screens.intervals import Estimates
from pbnflow.screens.preparation import check_time, prepared, start_of
from pbnflow.screens.trajectories import count_on

_EXACT_SECONDS = 20  # enough for 20 nodes at unit rates, to time 50
_BATCH = 4096


@dataclass(frozen=True, eq=False)
class Fates:
    on: pd.Series  # by node
    low: pd.Series
    high: pd.Series
    hold: str
    time: float
    updates: Updates
    noise: float
    method: Method
    runs: int | None  # None where exact

    def table(self) -> pd.DataFrame:
        columns = {"on": self.on, "low": self.low, "high": self.high}
        return pd.DataFrame(columns).reset_index(names="node")

    def figures(self) -> dict[str, Any]:
        by_node = {name: getattr(self, name).to_dict() for name in ("on", "low", "high")}
        return vars(self) | by_node

    def __repr__(self) -> str:
        how = f"{self.runs:,} runs, with 95% intervals" if self.runs else "exact"
        table = self.table() if self.runs else self.table()[["node", "on"]]
        return (
            f"Chance of being on at time {self.time:g} "
            f"(hold: {self.hold}; {self.updates} updates; {how})\n"
            + table.to_string(index=False, float_format="{:.4f}".format)
        )


def _exact(dynamics: Dynamics, time: float, nodes: Sequence[str]) -> Estimates:
    certain = dynamics.network.certain_inputs
    law = distribution_at(dynamics, time, nodes, certain)
    chances = [certain[node] if node in certain else law.on(node) for node in nodes]
    return Estimates.exact(np.clip(chances, 0.0, 1.0))


def _synchronous_counts(dynamics: Dynamics, steps: int, runs: int, seed: int) -> Floats:
    rng, start = np.random.default_rng(seed), start_of(dynamics.network)
    counts = np.zeros(len(start))
    for done in range(0, runs, _BATCH):
        states = (rng.random((min(_BATCH, runs - done), len(start))) < start).astype(np.uint8)
        for _ in range(steps):
            states = dynamics.sample(states, rng)
        counts += states.sum(axis=0)
    return counts


def _sampled(dynamics: Dynamics, settings: Forecast, nodes: Sequence[str], seed: int) -> Estimates:
    dynamics, runs = dynamics.restricted(dynamics.network.upstream(nodes)), settings.runs
    if dynamics.updates == "asynchronous":
        shares = count_on(dynamics, settings.time, runs, stream_key(seed)) / runs
    else:
        shares = _synchronous_counts(dynamics, int(settings.time), runs, seed) / runs
    shares = shares[[dynamics.network.index[node] for node in nodes]]
    return Estimates.sampled(shares, shares, runs, np.array([0.0, 1.0]))


def fates(network: Network, control: Control, settings: Forecast, seed: int) -> Fates:
    dynamics, time = prepared(network, control), settings.time
    check_time(dynamics, time)
    named = dict.fromkeys(network.resolve(name, "nodes") for name in settings.nodes)
    nodes = list(named or network.nodes)
    quick = exact_seconds(dynamics, nodes, time) <= _EXACT_SECONDS
    method = settings.method or ("exact" if quick else "simulated")
    exact = method == "exact"
    estimates = (
        _exact(dynamics, time, nodes) if exact else _sampled(dynamics, settings, nodes, seed)
    )
    on, low, high = (pd.Series(values, nodes) for values in estimates)
    return Fates(
        on=on,
        low=low,
        high=high,
        hold=Intervention.of(network.pattern(network.row(control.hold))).text,
        time=time,
        updates=dynamics.updates,
        noise=dynamics.noise,
        method=method,
        runs=None if exact else settings.runs,
    )
