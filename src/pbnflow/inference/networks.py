"""One network for each cohort, fitted on the levels of the chosen genes."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from pbnflow.compiled import Ints
from pbnflow.config.analysis import Study
from pbnflow.data.dataset import Dataset
from pbnflow.inference.choice import scale_of
from pbnflow.inference.learning import learn
from pbnflow.inference.observations import Observations, observe
from pbnflow.inference.posterior import Posterior
from pbnflow.inference.scale import Scale
from pbnflow.network.model import Network


@dataclass(frozen=True)
class Core:
    """What is known of the network's genes."""

    values: pd.DataFrame
    prior_edges: pd.DataFrame
    ranking: pd.DataFrame | None  # only the paper's rules need it


@dataclass(frozen=True)
class CohortFit:
    """Fitted on the dataset's samples, each counted `copies` times; it can transform others."""

    dataset: Dataset
    core: Core
    settings: Study
    seed: int
    copies: Ints | int = 1

    @property
    def cohorts(self) -> list[str]:
        return sorted(self.dataset.samples.cohort.unique(), reverse=True)

    @cached_property
    def scales(self) -> Mapping[str, Scale]:
        """By cohort."""
        samples = self.dataset.samples
        counted = samples.loc[samples.index.repeat(self.copies)]

        def fitted_on(rows: pd.DataFrame) -> Scale:
            return scale_of(self.core.values, replace(self.dataset, samples=rows), self.settings)

        if self.settings.binarisation.per_cohort:
            return {cohort: fitted_on(counted[counted.cohort == cohort]) for cohort in self.cohorts}
        return dict.fromkeys(self.cohorts, fitted_on(counted))

    def levels(self, samples: pd.DataFrame) -> pd.DataFrame:
        """The chance that each gene is on in these samples."""
        groups = samples.groupby("cohort").groups.items()
        parts = [self.scales[cohort].levels(self.core.values[names]) for cohort, names in groups]
        return pd.concat(parts, axis=1)[samples.index]

    def observe(self, samples: pd.DataFrame) -> Observations:
        levels, dataset = self.levels(samples), self.dataset
        if self.settings.rules.method == "best_functions":
            levels = (levels > 0.5).astype(float)
        units = samples.assign(subject=self._units(samples))
        return observe(levels, units, dataset.timing, dataset.followed, dataset.time_unit)

    @cached_property
    def observations(self) -> Observations:
        samples = self.dataset.samples
        seen = self.observe(samples)
        if isinstance(self.copies, int):
            return seen
        return seen.weighted(dict(zip(self._units(samples), self.copies.tolist(), strict=True)))

    @cached_property
    def posteriors(self) -> Mapping[str, Posterior]:
        """By cohort."""
        rules, core = self.settings.rules, self.core
        return {
            cohort: learn(
                self.observations.of_cohort(cohort),
                self.scales[cohort],
                rules,
                core.prior_edges,
                core.ranking,
                self.seed,
            )
            for cohort in self.cohorts
        }

    @property
    def network(self) -> Network:
        """That of the cohort to be steered."""
        return self.posteriors["source"].network

    @cached_property
    def starts(self) -> pd.DataFrame:
        """The state in which each series of the source cohort sets out: by subject, or for wells
        by treatment."""
        seen = self.observations.of_cohort("source")
        first = seen.opens_series
        unheld = first & ~seen.held.any(axis=1)
        seen = seen.where(unheld if unheld.any() else first)
        states = np.hstack([seen.before, seen.treated]) > 0.5
        names = seen.subject
        if seen.timing != "snapshots" and not self.dataset.followed:
            treatments = np.array(["untreated", *seen.treatments])
            names = treatments[seen.treated.astype(int) @ np.arange(1, len(treatments))]
        table = pd.DataFrame(states.astype(int), names, [*seen.genes, *seen.treatments])
        table = table.iloc[np.arange(len(table)).repeat(seen.weight.astype(int))]
        return table[list(self.network.nodes)].rename_axis("start")

    def threshold_table(self) -> pd.DataFrame:
        samples, values = self.dataset.samples, self.core.values
        if self.settings.binarisation.per_cohort:
            parts = {
                c: self.scales[c].table(values.loc[:, samples.cohort == c]) for c in self.cohorts
            }
        else:
            parts = {"both": self.scales["source"].table(values)}
        table = pd.concat(part.assign(cohort=cohort) for cohort, part in parts.items())
        return table[["gene", "cohort", *table.columns.drop(["gene", "cohort"])]]

    def _units(self, samples: pd.DataFrame) -> pd.Series:
        """Whose replicates count once. The melanoma paper counts every biopsy."""
        by_sample = self.settings.rules.method == "best_functions" and not self.dataset.followed
        return samples.index.to_series() if by_sample else samples.subject
