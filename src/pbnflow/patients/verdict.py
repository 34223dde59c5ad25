"""A personalised model's results. What the model predicts is kept apart from what data confirm."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from pbnflow.patients.agreement import Agreement, PredictorScore
from pbnflow.patients.comparisons import Comparisons
from pbnflow.patients.holds import best_holds, cohort_holds, patients_table
from pbnflow.patients.profiles import Profiles
from pbnflow.patients.screening import CohortScreen
from pbnflow.screens.effects import has_passenger
from pbnflow.screens.protocol import Protocol


class CohortHold(NamedTuple):
    hold: str
    drugs: str
    share: float
    untreated: float
    effect: float
    effect_low: float
    effect_high: float
    helped: float
    helped_low: float
    helped_high: float
    subjects: int


@dataclass(frozen=True)
class PatientVerdict:
    predicted: CohortHold | None
    """The hold that does most for the cohort, if the model is right."""
    agreements: tuple[Agreement, ...]
    """What the data say of the model."""

    @property
    def supported(self) -> bool | None:
        """Whether the model passed every comparison with the data; None if there was none."""
        return all(each.confirmed for each in self.agreements) if self.agreements else None


@dataclass(frozen=True, eq=False, repr=False)
class Personalised:
    screen: CohortScreen
    measured: pd.DataFrame
    observed: pd.DataFrame  # the measured responses

    @property
    def protocol(self) -> Protocol:
        return self.screen.protocol

    @property
    def profiles(self) -> Profiles:
        return self.screen.profiles

    @cached_property
    def patients(self) -> pd.DataFrame:
        """Every sample under every treatment."""
        return self.protocol.labelled(patients_table(self.measured, self.screen.readout))

    @property
    def best(self) -> pd.DataFrame:
        """Each sample's best holds."""
        return best_holds(self.patients)

    @cached_property
    def holds(self) -> pd.DataFrame:
        """Each treatment's mean effect in the cohort, and the share of it that is helped."""
        return cohort_holds(self.patients, self.profiles.samples, self.screen.readout)

    @property
    def useful(self) -> pd.DataFrame:
        """Those of the holds that help somebody and the mean, and in which every member counts."""
        holds, sign = self.holds, self.protocol.sign
        return holds[(holds.helped > 0) & (sign * holds.effect > 0) & ~has_passenger(holds, sign)]

    @cached_property
    def responses(self) -> pd.DataFrame:
        """Each measured response beside the `predicted` distance from the aim. Where it is
        relative, that is the part of the untreated distance that remains."""
        rows = self._under(self.screen.given.text).loc[self.observed["sample"]]
        distances = self.screen.readout.distance(rows.share)
        predicted = np.where(self.observed.relative, rows.remaining, distances)
        return self.observed.assign(predicted=predicted)

    @property
    def agreement(self) -> pd.DataFrame:
        """How well the model, and simpler predictors, agree with the cohorts and responses."""
        tables = [each.table() for each in self.verdict.agreements]
        columns = ["about", "assay", "hold", "statistic", *PredictorScore._fields]
        return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame(columns=columns)

    @cached_property
    def verdict(self) -> PatientVerdict:
        comparisons = Comparisons(self.profiles, self.screen.measurement.seed)
        agreements, given = [], self.screen.given.text
        if self.profiles.samples.cohort.nunique() > 1:
            nearness = self.protocol.sign * self._under("none").share
            agreements.append(comparisons.with_cohorts(nearness))
        for _, rows in self.responses.groupby("assay"):
            agreements.append(comparisons.with_response(given, rows))
        best = self.useful[list(CohortHold._fields)].head(1).to_dict("records")
        return PatientVerdict(CohortHold(**best[0]) if best else None, tuple(agreements))

    def _under(self, hold: str) -> pd.DataFrame:
        rows = self.patients[self.patients.hold == hold]
        return rows.drop_duplicates("sample").set_index("sample")

    def __repr__(self) -> str:
        holds = self.holds.head(10)[["hold", "share", "untreated", "effect", "helped"]]
        scores = self.agreement[["assay", "predictor", "name", "statistic", "value", "p_value"]]
        tables = (table for table in (holds, scores) if len(table))
        texts = (table.to_string(index=False, float_format="{:.3f}".format) for table in tables)
        return "\n\n".join([f"{len(self.profiles.names):,} samples; {self.protocol}", *texts])
