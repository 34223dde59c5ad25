"""Holding out and resampling whole subjects, among those that are alike."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from pbnflow.compiled import Flags, Ints
from pbnflow.data.dataset import Dataset, informs_rules


def _kinds(dataset: Dataset) -> pd.DataFrame:
    """By subject, the cohorts that it gives rules data for; a donor may be in both. A subject
    that is not followed has a condition too."""
    samples = dataset.samples
    informs = informs_rules(samples, dataset.timing) if dataset.followed else True
    kinds = pd.DataFrame({c: (samples.cohort == c) & informs for c in ("reference", "source")})
    if not dataset.followed:
        kinds = kinds.join(samples[["held", "treatment", "time"]])
    return kinds.groupby(samples.subject).max()


class Subjects:
    def __init__(self, dataset: Dataset) -> None:
        kinds = _kinds(dataset)
        self._of_sample = kinds.index.get_indexer(dataset.samples.subject)
        numbers = kinds.groupby(list(kinds)).ngroup().to_numpy()
        self._strata = [np.flatnonzero(numbers == number) for number in np.unique(numbers)]

    def folds(self, count: int) -> Iterator[Flags]:
        """The samples held out in each fold. A lone subject leaves none to train on."""
        fold = np.concatenate(self._strata).argsort() % count
        for number in np.unique(fold) if len(fold) > 1 else ():
            yield fold[self._of_sample] == number

    def resampled(self, rng: np.random.Generator) -> Ints:
        """How often each sample is in one bootstrap resample."""
        drawn = np.concatenate([rng.choice(stratum, len(stratum)) for stratum in self._strata])
        return np.bincount(drawn, minlength=len(drawn))[self._of_sample]
