"""A whole screen: every treatment measured, ranked, and its leaders followed up."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import pandas as pd

from pbnflow.config.control import Control
from pbnflow.config.screens import Screen
from pbnflow.data.sheets import Sheet
from pbnflow.network.model import Network
from pbnflow.screens.assay import Assay
from pbnflow.screens.effects import Measurement, assured, earned, effects_table
from pbnflow.screens.leaders import leaders_table
from pbnflow.screens.protocol import Protocol, planned_treatments, suited_method
from pbnflow.screens.treatments import Treatment

_SIZE, _RUNS = 2, 10_000


@dataclass(frozen=True, eq=False, repr=False)
class Campaign:
    assay: Assay
    treatments: Sequence[Treatment]  # none first, and smaller sets before larger ones
    measurement: Measurement
    settings: Screen
    protocol: Protocol

    @classmethod
    def of(
        cls,
        network: Network,
        control: Control,
        screen: Screen,
        drugs: Sheet | None = None,
        seed: int = 0,
        threads: int = 1,
    ) -> Self:
        assay = Assay.of(network, control, screen)
        treatments = planned_treatments(network, screen, drugs, screen.size or _SIZE)
        method = screen.method or suited_method([assay], treatments)
        measurement = Measurement(method, screen.runs or _RUNS, seed, threads)
        protocol = Protocol.of(assay, control, screen, treatments, measurement)
        return cls(assay, treatments, measurement, screen, protocol)

    def measure(self, numbers: Sequence[int] | None = None) -> pd.DataFrame:
        """The rows of these treatments, or of all."""
        chosen = self.treatments if numbers is None else [self.treatments[k] for k in numbers]
        return effects_table(self.assay, chosen, self.measurement)


@dataclass(frozen=True, eq=False, repr=False)
class Screened:
    """A screen's results."""

    campaign: Campaign
    measured: pd.DataFrame  # in the order of the treatments

    @property
    def protocol(self) -> Protocol:
        return self.campaign.protocol

    @cached_property
    def table(self) -> pd.DataFrame:
        """No treatment, then all the others, best first."""
        table = self.measured.assign(smallest=self._smallest())
        return self.protocol.labelled(table.loc[[0, *self._ranked()]])

    @property
    def smallest(self) -> pd.DataFrame:
        """The treatments that reach the target, and of which no part does."""
        return self.table[self.table.smallest]

    @cached_property
    def leaders(self) -> pd.DataFrame:
        """The best treatments in which every member counts, measured afresh and released."""
        campaign, ranked = self.campaign, self._ranked()
        best = ranked[earned(self.measured, self.protocol.sign)[ranked]][
            : campaign.settings.leaders
        ]
        treatments = [campaign.treatments[number] for number in best]
        return self.protocol.labelled(
            leaders_table(campaign.assay, treatments, campaign.measurement)
        )

    def __repr__(self) -> str:
        shown = self.table.head(11)[["hold", "share", "effect", "synergy"]]
        return f"{self.protocol}\n{shown.to_string(index=False, na_rep='')}"

    def _ranked(self) -> pd.Index:
        gains = self.protocol.sign * self.measured.effect.iloc[1:]
        return gains.sort_values(ascending=False, kind="stable").index

    def _smallest(self) -> list[bool]:
        readout, treatments = self.campaign.assay.readout, self.campaign.treatments
        least_share = readout.sign * assured(self.measured, "share", readout.sign)
        reaches = readout.distance(least_share) <= 1 - self.campaign.settings.enough + 1e-9
        if reaches[0]:
            return [number == 0 for number in range(len(treatments))]
        found: set[Treatment] = set()
        for number in self.measured.index[reaches & earned(self.measured, self.protocol.sign)]:
            if found.isdisjoint(treatments[number].parts()):
                found.add(treatments[number])
        return [treatment in found for treatment in treatments]
