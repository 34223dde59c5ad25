"""Linear models on log-scale values, for all genes at once."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import chdtri, stdtr

from pbnflow.compiled import Floats

_BORROWED = 4  # degrees of freedom that each gene's variance borrows from genes of its size
_GENES_A_BAND, _MOST_BANDS = 100, 30


class Effects(NamedTuple):
    """Of a design's last column, on each gene."""

    size: Floats
    error: Floats  # its standard error, moderated
    own_error: Floats  # the same from the gene's residuals alone
    free: int

    def p_values(self, error: Floats) -> Floats:
        return 2 * stdtr(self.free, -abs(self.size) / error)


def _usual_variance(variances: Floats, means: Floats, free: int) -> Floats:
    """For each gene, the variance that is typical of genes with about its mean."""
    bands = np.clip(len(means) // _GENES_A_BAND, 1, _MOST_BANDS)
    usual = np.empty(len(means))
    for band in np.array_split(np.argsort(means, kind="stable"), bands):
        usual[band] = np.median(variances[band])
    return usual * free / chdtri(free, 0.5)


def effects(values: Floats, design: Floats) -> Effects:
    """`values` has a row a gene, and a column for each row of the design."""
    inverse = np.linalg.pinv(design)
    slopes = values @ inverse.T
    free = max(len(design) - int(np.linalg.matrix_rank(design)), 1)
    variances = ((values - slopes @ design.T) ** 2).sum(axis=1) / free + 1e-12
    usual = _usual_variance(variances, values.mean(axis=1), free)
    moderated = (free * variances + _BORROWED * usual) / (free + _BORROWED)
    leverage = (inverse[-1] ** 2).sum()
    errors = np.sqrt(leverage * np.array([moderated, variances]))
    return Effects(slopes[:, -1], errors[0], errors[1], free + _BORROWED)


def without_covariates(
    values: pd.DataFrame, design: pd.DataFrame, covariates: pd.Index
) -> pd.DataFrame:
    """Remove what these columns of the design explain, and keep what its others do."""
    slopes = pd.DataFrame(
        values.to_numpy() @ np.linalg.pinv(design).T, values.index, design.columns
    )
    return values - slopes[covariates] @ (design - design.mean())[covariates].T
