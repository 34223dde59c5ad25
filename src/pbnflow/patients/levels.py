"""From expression to levels: the chance, from 0 to 1, that a gene is on in a sample."""

from collections.abc import Sequence

import pandas as pd

from pbnflow.config.learning import Binarisation
from pbnflow.data.dataset import Dataset
from pbnflow.errors import InputError
from pbnflow.inference.normalise import log_values
from pbnflow.inference.scale import fit_scale

_FEWEST_SAMPLES = 4
_LEAST_RANGE = 0.5  # on the log scale; stretching less than this from 0 to 1 would amplify noise


def levels_of(dataset: Dataset, genes: Sequence[str]) -> pd.DataFrame:
    """Samples by those of the genes that vary. No sample's cohort has any part in them."""
    if dataset.kind == "levels":
        return dataset.values.loc[list(genes)].T
    if len(dataset.samples) < _FEWEST_SAMPLES:
        raise InputError(
            f"A gene's level comes from comparing the samples, which takes {_FEWEST_SAMPLES} or "
            f"more; there are {len(dataset.samples)}. Add samples, or give `values: levels`."
        )
    values = log_values(dataset).loc[list(genes)]
    values = values[values.max(axis=1) - values.min(axis=1) >= _LEAST_RANGE]
    if values.empty:
        return values.T
    return fit_scale(values, Binarisation()).levels(values).T
