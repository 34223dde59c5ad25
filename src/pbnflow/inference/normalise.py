"""From a table of any kind to log-scale values, free of the covariates."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from pbnflow.data.dataset import Dataset, design_matrix
from pbnflow.inference import deseq
from pbnflow.inference.linear import without_covariates
from pbnflow.inference.stabilise import size_factors, stabilise

_DECIMALS = 8  # so that a saved table gives back the very values


def holds_counts(dataset: Dataset) -> bool:
    return dataset.kind in ("counts", "estimated")


def pseudocount(dataset: Dataset) -> float:
    """What `normalised` values get before their log: 1, or less for values that are all small."""
    if dataset.kind != "normalised":
        return 0.0
    values = dataset.values.to_numpy()
    return min(1.0, float(np.median(values[values > 0])))


def covariate_columns(dataset: Dataset) -> pd.DataFrame:
    """The covariates' part of the design."""
    if dataset.covariates.columns.empty:
        return pd.DataFrame(index=dataset.samples.index)
    one_group = dataset.samples.assign(cohort="source")
    return design_matrix(one_group, dataset.covariates).iloc[:, 1:]


def _adjusted(values: pd.DataFrame, dataset: Dataset) -> pd.DataFrame:
    if len(covariates := covariate_columns(dataset).columns):
        design = design_matrix(dataset.samples, dataset.covariates)
        values = without_covariates(values, design, covariates)
    return values.round(_DECIMALS)


def log_values(dataset: Dataset) -> pd.DataFrame:
    """Every gene's values. Counts are variance-stabilised; `log` and `levels` keep their scale."""
    values = dataset.values.to_numpy()
    if holds_counts(dataset):
        values = stabilise(values, size_factors(values))
    elif dataset.kind == "normalised":
        values = np.log2(values + pseudocount(dataset))
    return _adjusted(pd.DataFrame(values, dataset.values.index, dataset.values.columns), dataset)


def log_values_alone(dataset: Dataset, genes: Sequence[str]) -> pd.DataFrame:
    """As the melanoma paper has them: with size factors and trend from these genes' counts."""
    design = design_matrix(dataset.samples, dataset.covariates)
    return _adjusted(deseq.stabilised_alone(dataset.values.loc[list(genes)], design), dataset)
