"""The model as each sample has it, and the same screen of each."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import pandas as pd

from pbnflow.config.control import Control
from pbnflow.config.screens import Screen
from pbnflow.data.sheets import Sheet, folded
from pbnflow.errors import InputError, TooLargeError
from pbnflow.network.model import Network, Rates
from pbnflow.parallel import map_in_order
from pbnflow.patients.profiles import Profiles
from pbnflow.screens.assay import Assay
from pbnflow.screens.effects import Measurement, effects_table
from pbnflow.screens.preparation import with_holds
from pbnflow.screens.protocol import Protocol, planned_treatments, suited_method
from pbnflow.screens.readout import Readout
from pbnflow.screens.treatments import Drug, Treatment

MOST_ROWS = 2_000_000
_SIZE, _RUNS = 1, 1_000
_FASTEST = 100.0  # how much faster a node turns on, and slower off, at a level of 1


@dataclass(frozen=True, eq=False)
class Tailor:
    """Fits an assay to a sample. What the settings hold or start by name stays as they have it."""

    assay: Assay
    control: Control
    profiles: Profiles

    @cached_property
    def _by_sample(self) -> dict[str, pd.DataFrame]:
        settings = self.profiles.settings
        held = self.assay.network.pattern(self.assay.network.row(self.control.hold, "hold"))
        return dict(list(settings[~settings.node.isin(held)].groupby("sample")))

    @cached_property
    def _started(self) -> set[str]:
        named = self.control.start if isinstance(self.control.start, dict) else {}
        return {self.assay.network.resolve(name, "start") for name in named if name != "*"}

    def assay_for(self, sample: str) -> Assay:
        if sample not in self._by_sample:
            return self.assay
        network, settings = self.assay.network, self._by_sample[sample].set_index("node")
        rates, chances = dict(network.rates), dict(network.start_chances)
        for node, level in settings.level.dropna().items():
            up, down = rates.get(node, Rates())
            factor = _FASTEST ** (2 * level - 1)
            rates[node] = Rates(up * factor, down / factor)
            if node not in self._started:
                chances[node] = level
        network = replace(network, rates=rates, start_chances=chances)
        network = with_holds(network, settings.held.dropna().astype(int).to_dict())
        return replace(self.assay, dynamics=replace(self.assay.dynamics, network=network))


@dataclass(frozen=True, eq=False, repr=False)
class CohortScreen:
    tailor: Tailor
    treatments: Sequence[Treatment]  # none first
    given: Treatment  # what the samples had when their response was measured
    measurement: Measurement
    protocol: Protocol

    @classmethod
    def of(
        cls,
        network: Network,
        profiles: Profiles,
        control: Control,
        screen: Screen,
        drugs: Sheet | None = None,
        given: str = "none",
        seed: int = 0,
    ) -> Self:
        if not control.updates and profiles.settings.level.notna().any():
            control = control.model_copy(update={"updates": "asynchronous"})  # for rates to count
        tailor = Tailor(Assay.of(network, control, screen), control, profiles)
        treatments = planned_treatments(network, screen, drugs, screen.size or _SIZE)
        tested = _treatment_named(given, network, treatments)
        if tested not in treatments:
            treatments.append(tested)
        samples = profiles.names
        if len(samples) * len(treatments) > MOST_ROWS:
            raise TooLargeError(
                f"{len(samples):,} samples by {len(treatments):,} treatments make over "
                f"{MOST_ROWS:,} rows. Lower screen.size, or name the nodes or drugs to try."
            )
        method = screen.method or suited_method(map(tailor.assay_for, samples), treatments)
        measurement = Measurement(method, screen.runs or _RUNS, seed)
        protocol = Protocol.of(tailor.assay, control, screen, treatments, measurement)
        return cls(tailor, treatments, tested, measurement, protocol)

    @property
    def profiles(self) -> Profiles:
        return self.tailor.profiles

    @property
    def readout(self) -> Readout:
        return self.tailor.assay.readout

    def measure(self, numbers: Sequence[int] | None = None, threads: int = 1) -> pd.DataFrame:
        """The rows of these samples, or of all: for each, the treatments in order."""
        samples = self.profiles.names
        chosen = samples if numbers is None else [samples[k] for k in numbers]
        if not chosen:
            return self._rows(samples[0]).head(0)
        tables = map_in_order(self._rows, chosen, "Screening samples", threads)
        return pd.concat(tables, ignore_index=True)

    def _rows(self, sample: str) -> pd.DataFrame:
        # Samples get random numbers of their own, so that intervals over them cover that error.
        seed = self.measurement.seed << 32 | zlib.crc32(sample.encode())
        measurement = replace(self.measurement, seed=seed)
        table = effects_table(self.tailor.assay_for(sample), self.treatments, measurement)
        table.insert(0, "sample", sample)
        table.insert(3, "untreated", table.share[0])
        return table


def _treatment_named(text: str, network: Network, treatments: Sequence[Treatment]) -> Treatment:
    """`none`, holds such as A=0,B=1, or drugs such as x + y."""
    if folded(text) == "none":
        return Treatment()
    drugs = {folded(drug.name): drug for known in treatments for drug in known.drugs if drug.name}
    names = [folded(text)] if folded(text) in drugs else list(map(folded, text.split("+")))
    if all(name in drugs for name in names):
        chosen = {drugs[name] for name in names}
    elif "=" in text:
        pattern = network.parse_pattern(text, "response.treatment")
        chosen = {Drug("", (hold,)) for hold in network.pattern(network.row(pattern)).items()}
    else:
        raise InputError(
            f"response.treatment: {text!r} is none of the drugs of screen.drugs. Name one of them, "
            "or give holds such as BRAF=0."
        )
    if not (named := Treatment(tuple(sorted(chosen)))).consistent:
        raise InputError(f"response.treatment: {text} holds one node both off and on.")
    return next((known for known in treatments if set(known.holds) == set(named.holds)), named)
