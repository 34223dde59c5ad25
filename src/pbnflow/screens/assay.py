"""One question put to one model, and the arms of the experiment that answers it."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from pbnflow.config.control import Control
from pbnflow.config.screens import Reading, Screen
from pbnflow.dynamics.base import Dynamics
from pbnflow.errors import InputError
from pbnflow.network.model import Network
from pbnflow.screens.preparation import check_time, prepared
from pbnflow.screens.readout import Holds, Readout


class Arm(NamedTuple):
    holds: Holds = ()
    granted: Holds = ()  # values that the read-out sees, while the nodes themselves run on
    duration: int | None = None  # None: never released


class Matchup(NamedTuple):
    """An arm's outcome, less that of a rival in the same run if it has one."""

    arm: Arm
    rival: Arm | None = None


@dataclass(frozen=True)
class Assay:
    dynamics: Dynamics
    readout: Readout
    time: float
    outcome: Reading

    @classmethod
    def of(cls, network: Network, control: Control, screen: Screen) -> Self:
        dynamics = prepared(network, control)
        check_time(dynamics, screen.time)
        outcome = screen.outcome or ("lasting" if dynamics.updates == "synchronous" else "final")
        if outcome == "lasting" and screen.time % 1:
            raise InputError(f"time: a lasting outcome needs a whole number, not {screen.time:g}.")
        return cls(dynamics, Readout.of(network, control, screen), screen.time, outcome)

    @property
    def network(self) -> Network:
        return self.dynamics.network

    def pruned(self) -> Self:
        """Without the nodes that cannot reach the read-out."""
        bearing = self.network.upstream(self.readout.nodes)
        return replace(self, dynamics=self.dynamics.restricted(bearing))

    @property
    def readings(self) -> dict[float, float]:
        """The times at which a run is looked at, in order, and the part of each in its outcome."""
        whole = range(1, math.floor(self.time) + 1)
        looks = dict.fromkeys(map(float, whole if self.readout.avoid else ()), 0.0)
        if self.outcome == "final":
            return looks | {self.time: 1.0}
        last_third = whole[-math.ceil(self.time / 3) :]
        return looks | {float(step): 1 / len(last_third) for step in last_third}
