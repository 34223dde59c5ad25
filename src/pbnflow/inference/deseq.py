"""The melanoma paper's normalisation: PyDESeq2 on a few genes alone."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd


@contextmanager
def _dataset(counts: pd.DataFrame, design: pd.DataFrame) -> Iterator[Any]:
    from pydeseq2.dds import DeseqDataSet

    with warnings.catch_warnings():
        # It warns of fall-backs that are routine for few genes or few samples.
        warnings.simplefilter("ignore")
        yield DeseqDataSet(
            counts=counts.T.astype(int),
            metadata=design,
            design=design,
            size_factors_fit_type="ratio" if (counts > 0).all(axis=1).any() else "poscounts",
            quiet=True,
            n_cpus=1,
        )


def stabilised_alone(counts: pd.DataFrame, design: pd.DataFrame) -> pd.DataFrame:
    """The VST, blind to the design."""
    with _dataset(counts, design) as dataset:
        dataset.vst()
        return pd.DataFrame(dataset.layers["vst_counts"].T, counts.index, counts.columns)


def wald_tests(counts: pd.DataFrame, design: pd.DataFrame) -> pd.DataFrame:
    """Of the design's last column. An outlier's p-value is missing."""
    from pydeseq2.ds import DeseqStats

    with _dataset(counts, design) as dataset:
        dataset.deseq2()
        contrast = np.eye(design.shape[1])[-1]
        tests = DeseqStats(dataset, contrast, independent_filter=False, quiet=True, n_cpus=1)
        tests.summary()
    names = {"log2FoldChange": "log2_fold_change", "pvalue": "p_value"}
    return tests.results_df[list(names)].rename(columns=names)
