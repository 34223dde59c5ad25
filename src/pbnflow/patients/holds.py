"""The holds that help each patient, and those that help most of the cohort."""

import numpy as np
import pandas as pd

from pbnflow.screens.effects import earned
from pbnflow.screens.intervals import Estimates
from pbnflow.screens.readout import Readout

LEAST_GAIN = 0.05  # of the way from the read-out's worst value to its best
_BEST_FEW = 3
_FLOOR = 0.01  # under both distances, so that a sample already at the aim divides by no zero
_TREATMENT = ["hold", "drugs"]


def patients_table(measured: pd.DataFrame, readout: Readout) -> pd.DataFrame:
    """For each sample no treatment, then the others, best first."""
    gain = readout.sign * measured.effect
    enough = gain >= LEAST_GAIN * readout.span
    before, after = readout.distance(measured.untreated), readout.distance(measured.share)
    table = measured.assign(
        remaining=((after + _FLOOR) / (before + _FLOOR)).round(10),
        helps=enough & earned(measured, readout.sign),
    )
    order = table.assign(gain=gain.mask(table.hold == "none", np.inf))
    order = order.sort_values(["sample", "gain"], ascending=[True, False], kind="stable")
    return table.loc[order.index].reset_index(drop=True)


def best_holds(patients: pd.DataFrame) -> pd.DataFrame:
    """The first few that help each sample, or no treatment where none does."""
    unhelped = ~patients.groupby("sample").helps.transform("any")
    rows = patients[patients.helps | (unhelped & (patients.hold == "none"))]
    return rows.groupby("sample").head(_BEST_FEW).reset_index(drop=True)


def cohort_holds(patients: pd.DataFrame, samples: pd.DataFrame, readout: Readout) -> pd.DataFrame:
    """Means over the subjects, best first. Where there are cohorts, over the source's alone."""
    from scipy.special import stdtrit

    treated = patients[patients.hold != "none"].merge(samples[samples.cohort == "source"])
    columns = ["share", "untreated", "effect", "synergy", "helps"]
    by_subject = treated.groupby([*_TREATMENT, "subject"])[columns].mean()
    grouped, subjects = by_subject.groupby(_TREATMENT), treated.subject.nunique()
    table = grouped.mean().rename(columns={"helps": "helped"})
    for column in ("effect", "synergy"):
        margin = stdtrit(subjects - 1, 0.975) * grouped[column].sem()
        table[f"{column}_low"] = (table[column] - margin).clip(lower=-readout.span)
        table[f"{column}_high"] = (table[column] + margin).clip(upper=readout.span)
    helped = table.helped.to_numpy()
    bounds = Estimates.sampled(helped, helped, subjects, np.array([0.0, 1.0]))
    table = table.assign(helped_low=bounds.low, helped_high=bounds.high, subjects=subjects)
    table = (
        table.round(10)
        .sort_values("effect", ascending=readout.sign < 0, kind="stable")
        .reset_index()
    )
    return table[[*table.columns.drop("drugs"), "drugs"]]
