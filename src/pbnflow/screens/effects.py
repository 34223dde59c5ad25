"""The share, effect and synergy of each treatment, with their intervals."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from pbnflow.compiled import Ints
from pbnflow.config.screens import Method
from pbnflow.screens.assay import Arm, Assay, Matchup
from pbnflow.screens.exact import exact_differences
from pbnflow.screens.intervals import Estimates
from pbnflow.screens.sampled import sampled_moments
from pbnflow.screens.treatments import Treatment

# Exact answers show differences that no experiment would.
_NEGLIGIBLE = 1e-4
_LEAST_PART = 0.01  # of a set's effect, which each member must add


@dataclass(frozen=True)
class Measurement:
    """How an assay is carried out."""

    method: Method
    runs: int
    seed: int
    threads: int = 1

    def estimates(self, assay: Assay, matchups: Sequence[Matchup]) -> Estimates:
        if self.method == "exact":
            return Estimates.exact(exact_differences(assay, matchups, self.threads))
        mean, mean_square = sampled_moments(assay, matchups, self.runs, self.seed, self.threads).T
        lowest, highest = assay.readout.lowest, assay.readout.highest
        alone = [matchup.rival is None for matchup in matchups]
        ends = np.where(alone, [[lowest], [highest]], [[lowest - highest], [highest - lowest]])
        ends = ends * [matchup.arm != matchup.rival for matchup in matchups]
        return Estimates.sampled(mean.round(12) + 0.0, mean_square, self.runs, ends)


class _Matchups:
    """The distinct matchups that the treatments need, numbered as they are asked for."""

    def __init__(self, assay: Assay) -> None:
        self.numbers: dict[Matchup, int] = {}
        self._index = assay.network.index
        self._grants = cache(assay.readout.granted_by)
        self._arm = cache(self._arm_of)

    def _arm_of(self, treatment: Treatment) -> Arm:
        """Holds that cannot reach the read-out make no arm of their own."""
        return Arm(tuple(hold for hold in treatment.holds if hold[0] in self._index))

    def _number(self, matchup: Matchup) -> int:
        return self.numbers.setdefault(matchup, len(self.numbers))

    def share(self, treatment: Treatment) -> list[int]:
        return [self._number(Matchup(self._arm(treatment)))]

    def gains(self, treatment: Treatment, others: Sequence[Treatment]) -> list[int]:
        """Over each of the others: as it is, and granted what the treatment's further holds
        give the read-out for nothing. The least gain counts, so no hold is its own reward."""
        arm, numbers = self._arm(treatment), []
        granting = [hold for hold in treatment.holds if self._grants(*hold)]
        for other in others:
            rival = self._arm(other)
            numbers.append(self._number(Matchup(arm, rival)))
            if further := [hold for hold in granting if hold not in other.holds]:
                granted = tuple(grant for hold in further for grant in self._grants(*hold))
                numbers.append(self._number(Matchup(arm, rival._replace(granted=granted))))
        return numbers


def _padded(rows: Sequence[list[int]]) -> Ints:
    """Lists of numbers as a table, in which -1 fills the gaps."""
    width = max(1, *map(len, rows))
    return np.array([row + [-1] * (width - len(row)) for row in rows])


def effects_table(
    assay: Assay, treatments: Sequence[Treatment], measurement: Measurement
) -> pd.DataFrame:
    """One row a treatment. A row does not depend on which others are measured with it."""
    if not treatments:
        return effects_table(assay, [Treatment()], measurement).head(0)
    assay = assay.pruned()
    matchups = _Matchups(assay)
    wanted: dict[str, list[list[int]]] = {"share": [], "effect": [], "synergy": []}
    for treatment in treatments:
        wanted["share"].append(matchups.share(treatment))
        wanted["effect"].append(matchups.gains(treatment, [Treatment()]))
        wanted["synergy"].append(matchups.gains(treatment, treatment.parts()))
    estimates = measurement.estimates(assay, list(matchups.numbers))
    least_favourable = np.fmin if assay.readout.sign > 0 else np.fmax
    means, bounds = {}, {}
    for column, numbers in wanted.items():
        places = _padded(numbers)
        means[column], bounds[f"{column}_low"], bounds[f"{column}_high"] = (
            least_favourable.reduce(np.append(values, np.nan)[places], axis=1)
            for values in estimates
        )
    holds = [treatment.text for treatment in treatments]
    names = [treatment.name for treatment in treatments]
    return pd.DataFrame({"hold": holds, **means, **bounds, "drugs": names})


def assured(table: pd.DataFrame, column: str, sign: int) -> pd.Series:
    """The unfavourable end of a column's interval, turned so that more is better."""
    return table[f"{column}_low"] if sign > 0 else -table[f"{column}_high"]


def has_passenger(table: pd.DataFrame, sign: int) -> pd.Series:
    """Which sets may do hardly better than one of their own parts."""
    least = np.maximum(_LEAST_PART * table.effect.abs(), _NEGLIGIBLE)
    return assured(table, "synergy", sign) <= least


def earned(table: pd.DataFrame, sign: int) -> pd.Series:
    """Which treatments surely beat no treatment, and each of their own parts."""
    return (assured(table, "effect", sign) > _NEGLIGIBLE) & ~has_passenger(table, sign)
