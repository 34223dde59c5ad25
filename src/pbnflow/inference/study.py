"""The core genes' data, and the one path from them to bits and networks.

Cross-validation and resampling take the same path with other weights on the subjects.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from pbnflow.compiled import Bits, Flags, Floats, Ints
from pbnflow.config.learning import Binarisation, Rules
from pbnflow.data.samples import transitions
from pbnflow.inference.binarise import bimodality, thresholds
from pbnflow.inference.rules_best import best_functions
from pbnflow.inference.rules_penalised import PREFERENCE, penalised_rule
from pbnflow.network.model import Network

COHORTS = ("source", "reference")


class Cases(NamedTuple):
    """What rules are fitted on: the sample that predicts, and the sample that is predicted."""

    before: Ints
    after: Ints


class Study:
    """Weights count how often each sample is used; by default, once."""

    def __init__(
        self, values: pd.DataFrame, samples: pd.DataFrame, binarisation: Binarisation
    ) -> None:
        self.values = values.sort_index()[samples.index]
        self.genes: list[str] = list(self.values.index)
        self.samples, self.binarisation = samples, binarisation
        self.members = {cohort: (samples.cohort == cohort).to_numpy() for cohort in COHORTS}
        pairs = transitions(samples)
        self.paired = len(pairs) > 0
        everyone = np.arange(len(samples))
        ends = pairs[["before", "after"]].to_numpy().T if self.paired else (everyone, everyone)
        self._cases = Cases(*ends)
        self.once = np.ones(len(samples), np.int64)

    def _groups(self) -> dict[str, Flags]:
        return self.members if self.binarisation.per_cohort else {"both": self.once > 0}

    def cuts(self, weights: Ints) -> Floats:
        """The threshold that applies to each gene (row) in each sample (column)."""
        values, cuts = self.values.to_numpy(), np.zeros(self.values.shape)
        for members in self._groups().values():
            used = np.repeat(values, weights * members, axis=1)
            cuts[:, members] = thresholds(used, self.binarisation)[:, None]
        return cuts

    def bits(self, weights: Ints) -> Bits:
        return (self.values.to_numpy() > self.cuts(weights)).astype(np.uint8)

    def threshold_table(self) -> pd.DataFrame:
        values, cuts, parts = self.values.to_numpy(), self.cuts(self.once), []
        for cohort, members in self._groups().items():
            columns = {
                "threshold": cuts[:, members][:, 0],
                "share_on": (values > cuts)[:, members].mean(axis=1),
                "bimodality": bimodality(values[:, members]),
            }
            parts.append(pd.DataFrame({"gene": self.genes, "cohort": cohort, **columns}))
        return pd.concat(parts).assign(bimodal=lambda table: table.bimodality > 0)

    def cases(self, cohort: str, weights: Ints) -> Cases:
        """The cohort's cases whose subject has any weight."""
        used = (weights * self.members[cohort])[self._cases.before] > 0
        return Cases(*(end[used] for end in self._cases))


class RuleFitter:
    """`core` lists each ordered pair of genes with its ranking `weight` and `in_prior`."""

    def __init__(self, study: Study, core: pd.DataFrame, settings: Rules) -> None:
        self.study, self.settings = study, settings
        self._pools: list[tuple[Ints, Floats]] = []
        for gene in study.genes:
            edges = core[core.gene == gene].set_index("regulator").loc[study.genes]
            own = edges.index == gene
            favoured = edges.in_prior & (settings.prior_edges != "ignored")
            allowed = np.where(own, study.paired, favoured | (settings.prior_edges != "required"))
            order = np.lexsort((-edges.weight, ~favoured, ~own))
            pool = order[allowed[order]][: settings.pool]
            self._pools.append((pool, np.where(favoured, PREFERENCE, 1.0)[pool]))

    def fit(self, bits: Bits, cohort: str, weights: Ints) -> Network:
        cases, genes, settings = self.study.cases(cohort, weights), self.study.genes, self.settings
        copies, most, rules = weights[cases.before], settings.max_regulators, {}
        before, after = bits[:, cases.before], bits[:, cases.after]
        for gene, outcome, (pool, odds) in zip(genes, after, self._pools, strict=True):
            names = [genes[k] for k in pool]
            if settings.method == "penalised":
                rules[gene] = penalised_rule(before[pool], names, outcome, most, odds, copies)
            else:
                inputs, output = before[pool].repeat(copies, axis=1), outcome.repeat(copies)
                rules[gene] = best_functions(inputs, names, output, most, settings.functions)
        return Network(rules, genes)
