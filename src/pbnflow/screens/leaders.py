"""The best treatments, measured afresh, and how briefly each can be given."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from pbnflow.screens.assay import Arm, Assay, Matchup
from pbnflow.screens.effects import Measurement, effects_table
from pbnflow.screens.treatments import Treatment

_MOST_DURATIONS = 50
_KEPT = 0.5  # of the effect of a treatment that goes on
_RELEASE_COLUMNS = ("shortest", "released", "released_low", "released_high")


def _durations(time: float) -> list[int]:
    spaced = np.linspace(1, math.ceil(time), _MOST_DURATIONS)
    return np.unique(spaced.round().astype(int)).tolist()


def _release(
    assay: Assay, treatments: Sequence[Treatment], measurement: Measurement
) -> pd.DataFrame:
    """Each treatment is given for up to the screen's time, and judged at twice that time."""
    durations, sign = _durations(assay.time), assay.readout.sign
    longer = replace(assay, time=2 * durations[-1]).pruned()
    matchups = []
    for treatment in treatments:
        holds = tuple(hold for hold in treatment.holds if hold[0] in longer.network.index)
        matchups += [Matchup(Arm(holds, duration=d), Arm()) for d in [*durations, None]]
    estimates = replace(measurement, method="simulated").estimates(longer, matchups)
    by_treatment = np.reshape(estimates, (3, len(treatments), -1)).swapaxes(0, 1)
    rows = []
    for mean, low, high in by_treatment:
        least_effect = np.minimum(sign * low, sign * high)[:-1]
        surviving = np.flatnonzero(least_effect > _KEPT * max(sign * mean[-1], 0))
        shown = surviving[0] if len(surviving) else len(durations) - 1
        shortest = durations[shown] if len(surviving) else np.nan
        rows.append((shortest, mean[shown], low[shown], high[shown]))
    return pd.DataFrame(rows, columns=_RELEASE_COLUMNS)


def leaders_table(
    assay: Assay, treatments: Sequence[Treatment], measurement: Measurement
) -> pd.DataFrame:
    """New random numbers leave behind the luck that helped these treatments to the top."""
    afresh = replace(measurement, seed=measurement.seed + 1)
    table = effects_table(assay, treatments, afresh)
    if not treatments:
        return table.reindex(columns=[*table.columns, *_RELEASE_COLUMNS])
    return table.join(_release(assay, treatments, afresh))
