"""The samples' first two principal components."""

import numpy as np
import pandas as pd


def principal_components(values: pd.DataFrame, samples: pd.DataFrame) -> pd.DataFrame:
    points = values[samples.index].to_numpy().T
    scores, lengths, axes = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)
    # An axis has no sign of its own; its heaviest gene points the positive way.
    signs = np.sign(axes[[0, 1], abs(axes[:2]).argmax(axis=1)])
    first, second = (scores[:, :2] * lengths[:2] * signs).round(8).T
    shares = lengths**2 / ((lengths**2).sum() or 1.0)
    table = samples[["cohort"]].assign(pc1=first, pc2=second)
    return table.assign(pc1_share=shares[0], pc2_share=shares[1]).reset_index()
