"""Followed subjects, grouped so that all that is left to compare is how they differ."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pbnflow.compiled import Floats, Ints

_FEWEST_ALIKE = 4  # subjects; fewer leave too little once their mean is taken off


@dataclass(frozen=True)
class Stretch:
    """Subjects that were treated alike between the same two visits, less their means."""

    subjects: Ints
    before: Floats  # subject by gene
    after: Floats
    history: Floats  # subject by visit by gene, for every visit but the last


def _centred(values: Floats) -> Floats:
    """Less the mean over subjects; what is missing becomes 0."""
    present = np.maximum((~np.isnan(values)).sum(axis=0), 1)
    return np.nan_to_num(values - np.nansum(values, axis=0) / present)


def _steps(visits: pd.DataFrame) -> pd.DataFrame:
    """The visits that have a next one, numbered by `series` and by the `interval` that follows."""
    series = visits.groupby(["subject", "held"])
    steps = visits.assign(
        series=series.ngroup(),
        number=series.cumcount(),
        until=series.time.shift(-1),
        treated=(visits.treatment + "|").groupby(series.ngroup()).transform(pd.Series.cumsum),
    ).dropna(subset="until")
    # Where each subject has dates of its own, the visit's number stands in for them.
    rare = steps.groupby(["time", "until"]).time.transform("size") < _FEWEST_ALIKE
    ends = [steps.time.mask(rare, steps.number), steps.until.mask(rare, -np.inf)]
    return steps.assign(interval=steps.groupby(ends).ngroup())


def stretches(values: pd.DataFrame, samples: pd.DataFrame) -> list[Stretch]:
    """Replicates of one subject and time are averaged, so they count once."""
    samples, keys = samples[np.isfinite(samples.time)], ["subject", "held", "time"]
    visits = samples.groupby(keys).treatment.first().reset_index()
    means = values[samples.index].T.groupby([samples[key] for key in keys]).mean().to_numpy()
    steps = _steps(visits)
    if steps.empty:
        return []
    history = np.full((steps.series.max() + 1, steps.interval.nunique(), len(values)), np.nan)
    history[steps.series, steps.interval] = means[steps.index]
    subjects = pd.factorize(visits.subject)[0]
    return [
        Stretch(
            subjects=subjects[alike.index],
            before=_centred(means[alike.index]),
            after=_centred(means[alike.index + 1]),
            history=_centred(history[alike.series]),
        )
        for _, alike in steps.groupby(["interval", "held", "treated"])
        if len(alike) >= _FEWEST_ALIKE
    ]
