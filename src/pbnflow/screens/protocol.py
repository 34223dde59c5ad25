"""What a screen asks and how it is answered, settled before any part of it is run."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import pandas as pd

from pbnflow.config.control import Control, Updates
from pbnflow.config.screens import Method, Reading, Screen
from pbnflow.control.intervention import Intervention
from pbnflow.data.sheets import Sheet
from pbnflow.errors import InputError
from pbnflow.network.expression import to_text
from pbnflow.network.model import Network
from pbnflow.screens.assay import Assay
from pbnflow.screens.drugs import drugs_in
from pbnflow.screens.effects import Measurement
from pbnflow.screens.exact import exact_seconds
from pbnflow.screens.treatments import Treatment, single_holds, treatments_of

_EXACT_SECONDS = 10


@dataclass(frozen=True)
class Protocol:
    """What was done, in words and numbers, for the record."""

    readout: str
    weighted: bool
    aim: str
    avoid: str | None
    hold: str
    updates: Updates
    noise: float
    outcome: Reading
    time: float
    treatments: int
    method: Method
    runs: int | None  # None where exact

    @classmethod
    def of(
        cls,
        assay: Assay,
        control: Control,
        screen: Screen,
        treatments: Sequence[Treatment],
        measurement: Measurement,
    ) -> Self:
        network, readout = assay.network, assay.readout
        return cls(
            readout=str(readout),
            weighted=bool(screen.readout),
            aim=screen.aim,
            avoid=to_text(readout.avoid) if readout.avoid else None,
            hold=Intervention.of(network.pattern(network.row(control.hold))).text,
            updates=assay.dynamics.updates,
            noise=assay.dynamics.noise,
            outcome=assay.outcome,
            time=assay.time,
            treatments=len(treatments) - 1,
            method=measurement.method,
            runs=measurement.runs if measurement.method == "simulated" else None,
        )

    @property
    def sign(self) -> int:
        return 1 if self.aim == "raise" else -1

    def labelled(self, table: pd.DataFrame) -> pd.DataFrame:
        """The table, with columns that say how it was made."""
        how = {"updates": self.updates, "outcome": self.outcome, "method": self.method}
        return table.reset_index(drop=True).assign(**how)

    def __str__(self) -> str:
        when = "at" if self.outcome == "final" else "over the last third of the run to"
        how = f"{self.runs:,} runs each" if self.runs else "exact"
        return (
            f"{self.treatments:,} treatments to {self.aim} {self.readout} {when} time "
            f"{self.time:g} ({self.updates} updates; {how})"
        )


def planned_treatments(
    network: Network, screen: Screen, drugs: Sheet | None, size: int
) -> list[Treatment]:
    if drugs and (screen.nodes or screen.direction != "both"):
        raise InputError("drugs: the table says what is held, so drop nodes and direction.")
    return treatments_of(drugs_in(drugs, network) if drugs else single_holds(network, screen), size)


def suited_method(assays: Iterable[Assay], treatments: Sequence[Treatment]) -> Method:
    """Exact, if that is quick for all of these assays together."""
    seconds = 0.0
    for assay in assays:
        bearing = assay.network.upstream(assay.readout.nodes)
        arms = sum(bearing.issuperset(dict(treatment.holds)) for treatment in treatments)
        seconds += arms * exact_seconds(assay.dynamics, assay.readout.nodes, assay.time)
        if seconds > _EXACT_SECONDS:
            return "simulated"
    return "exact"
