"""The two groups that a study compares, with each subject counted once in each."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from pbnflow.compiled import Flags, Floats, Ints
from pbnflow.data.dataset import Dataset
from pbnflow.inference.linear import Effects, effects
from pbnflow.inference.normalise import covariate_columns

ContrastKind = Literal["cohorts", "time"]


@dataclass(frozen=True)
class Contrast:
    """A unit is one subject in one group. Its samples are averaged."""

    kind: ContrastKind
    samples: pd.Index  # unit by unit
    firsts: Ints  # where each unit's samples begin
    subjects: Ints  # of each unit, in increasing order
    healthy: Flags
    covariates: pd.DataFrame  # one column a sample

    def means(self, values: pd.DataFrame) -> Floats:
        """Each row's mean in each unit (column)."""
        sums = np.add.reduceat(values[self.samples].to_numpy(float), self.firsts, axis=1)
        return sums / np.diff(self.firsts, append=len(self.samples))

    @property
    def in_both(self) -> Flags:
        """Which units' subjects are in the other group too."""
        return np.bincount(self.subjects)[self.subjects] > 1

    def background(self) -> Floats:
        """What a difference must be more than: the covariates, and the subjects if all are in
        both groups."""
        blocks = self.subjects if self.in_both.all() else np.zeros(len(self.subjects), int)
        return np.hstack([np.eye(blocks.max() + 1)[blocks], self.means(self.covariates).T])

    def differences(self, values: pd.DataFrame) -> Effects:
        """The group to be steered, less the healthy one."""
        return effects(self.means(values), np.column_stack([self.background(), ~self.healthy]))

    def shuffled(self, rng: np.random.Generator) -> Flags:
        """Labels as likely as the true ones if the groups do not differ."""
        swapped = rng.random(self.subjects.max() + 1)[self.subjects] < 0.5
        labels = self.healthy ^ swapped
        labels[~self.in_both] = rng.permutation(self.healthy[~self.in_both])
        return labels


def _is_latest(times: Floats, series: Ints, used: Flags) -> Flags:
    latest = np.full(series.max() + 1, -np.inf)
    np.maximum.at(latest, series[used], times[used])
    return times == latest[series]


def contrast_of(dataset: Dataset, outcome_only: bool = False) -> Contrast | None:
    """The cohorts; or for one group in time, its later samples against its first.

    `outcome_only` leaves out the samples on the way to each series' last. Samples in which an
    experiment held a gene take no part. None where there is nothing to compare.
    """
    samples = dataset.samples
    subjects = pd.factorize(samples.subject, sort=True)[0]
    reference, times = samples.cohort.to_numpy() == "reference", samples.time.to_numpy(float)
    used = samples.held.to_numpy() == ""
    series = 2 * subjects * dataset.followed + reference
    kind: ContrastKind = "cohorts" if reference.any() else "time"
    first = _is_latest(-times, series, used) & (kind == "time")
    healthy = first | reference
    if outcome_only:
        used &= first | _is_latest(times, series, used)
    if healthy[used].all() or not healthy[used].any():
        return None
    units = 2 * subjects + healthy
    order = np.flatnonzero(used)[np.argsort(units[used], kind="stable")]
    firsts = np.flatnonzero(np.diff(units[order], prepend=-1))
    return Contrast(
        kind=kind,
        samples=samples.index[order],
        firsts=firsts,
        subjects=pd.factorize(subjects[order[firsts]])[0],
        healthy=healthy[order[firsts]],
        covariates=covariate_columns(dataset).T,
    )
