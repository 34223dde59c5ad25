"""The genes that may enter the network, and how much each differs between the groups."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pbnflow.data.dataset import Dataset, held_genes
from pbnflow.data.genes import find_genes
from pbnflow.data.priors import Prior
from pbnflow.errors import InputError, listing
from pbnflow.inference.contrast import contrast_of
from pbnflow.inference.normalise import holds_counts
from pbnflow.inference.observations import input_name

_SCREENED_MEAN = 10  # counts; weaker genes are too noisy to be worth a place
_FOR_REGULATORS = 0.25  # of the places, where a prior knows regulators of the leading genes
_LEADING = 20
_LEAST_SPAN = 1e-6


@dataclass(frozen=True)
class GenePool:
    """What the settings, the prior and the experiments allow, before any test."""

    required: pd.Index
    optional: pd.Index
    weak: pd.Series  # by optional gene
    edges: pd.DataFrame  # of the prior, where they count
    notes: tuple[str, ...]

    @property
    def genes(self) -> pd.Index:
        return self.required.union(self.optional)


def gene_pool(
    dataset: Dataset, logs: pd.DataFrame, prior: Prior, named: Sequence[str], use_edges: bool
) -> GenePool:
    """`logs` are the dataset's values once they are normalised."""
    table = dataset.values
    held = {gene for cell in dataset.samples.held.unique() for gene in held_genes(cell)}
    treatments = {input_name(name, tuple(table.index)) for name in set(dataset.samples.treatment)}
    genes = find_genes([name for name in named if name not in treatments], table.index)
    required = pd.Index(sorted({*genes, *held}), object)
    spans = np.minimum(np.ptp(table.to_numpy(), axis=1), np.ptp(logs.to_numpy(), axis=1))
    varies = pd.Series(spans > _LEAST_SPAN, table.index)
    if len(flat := required[~varies[required]]):
        raise InputError(
            f"{listing(flat)} has one value in every sample, so it has no off and on. "
            "Remove it from the config."
        )
    optional, notes = pd.Index(prior.genes or table.index).difference(required), []
    if len(flat := optional[~varies[optional]]):
        notes.append(f"{len(flat):,} constant gene(s) cannot be candidates: {listing(flat)}.")
    optional = optional[varies[optional]]
    if len(optional) + len(required) < 2:
        raise InputError(
            "Fewer than two of the candidate genes vary, once sequencing depth and covariates are "
            "allowed for. Check the table, or widen the prior."
        )
    weak = holds_counts(dataset) & (table.mean(axis=1)[optional] < _SCREENED_MEAN)
    edges = prior.edges if use_edges else prior.edges.head(0)
    return GenePool(required, optional, weak, edges, tuple(notes))


def differences(dataset: Dataset, values: pd.DataFrame) -> pd.DataFrame:
    """Each gene's test, with the subject as the unit. With no groups, only `spread` is filled."""
    spread = values[dataset.samples.index].to_numpy().std(axis=1)
    tests = pd.DataFrame(
        {"log2_fold_change": np.nan, "p_value": np.nan, "spread": spread}, values.index
    )
    if contrast := contrast_of(dataset):
        found = contrast.differences(values)
        tests["log2_fold_change"], tests["p_value"] = found.size, found.p_values(found.error)
    return tests


def best_first(pool: GenePool, tests: pd.DataFrame) -> pd.Index:
    """The optional genes."""
    tests = tests.loc[pool.optional]
    return pool.optional[np.lexsort((-tests.spread, tests.p_value, pool.weak))]


def screen(pool: GenePool, tests: pd.DataFrame, most: int) -> list[str]:
    """The required genes and the `most` best of the others. Regulators differ less than their
    targets do, so those that the prior gives to the leading genes get places of their own."""
    ordered = best_first(pool, tests)
    leading = pool.edges.gene.isin([*pool.required, *ordered[:_LEADING]])
    regulates = ordered.isin(pool.edges.regulator[leading]) & ~pool.weak[ordered]
    favoured = ordered[regulates][: round(_FOR_REGULATORS * most)]
    chosen = favoured.append(ordered).unique()[:most]
    return sorted([*pool.required, *chosen])


def with_adjustment(tests: pd.DataFrame, tested: int) -> pd.DataFrame:
    """Benjamini-Hochberg. Genes that were looked at but are not among the rows count as tests."""
    from scipy.stats import false_discovery_control

    known = tests.p_value.dropna()
    padded = np.pad(known, (0, tested - len(tests)), constant_values=1)
    adjusted = pd.Series(false_discovery_control(padded)[: len(known)], known.index)
    return tests[["log2_fold_change", "p_value"]].assign(p_adjusted=adjusted)
