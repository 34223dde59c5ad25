"""Real cells: the proteins that an inhibitor moves, and the next sample of unseen yeast strains."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

import pbnflow
from pbnflow.config.analysis import Study
from pbnflow.data.gene_ids import Annotation
from pbnflow.data.loading import dataset_of
from pbnflow.data.priors import load_prior
from pbnflow.inference.forest import Forest
from pbnflow.inference.ranking import dyngenie3
from pbnflow.pipeline import Inference

_DESIGN = ["inhibitor", "stimulus", "minutes", "replicate"]


def inhibitor(wells: pd.DataFrame, calls: pd.DataFrame, protein: str) -> pd.Series:
    """Each method's mean AUROC over the stimuli, for the proteins that move when one is inhibited.

    `wells` had no inhibitor. `calls` are 1 for a moved protein, by protein and stimulus.
    """
    wells = wells.rename(index="well{}".format)
    table = wells.drop(columns=_DESIGN).T
    fitted = pbnflow.fit(
        table,
        wells[_DESIGN],
        values="log",
        time={"column": "minutes"},
        treatment="stimulus",
        genes={"top": len(table)},
    )
    means = table.T.groupby([wells.stimulus, wells.minutes]).mean()
    courses = [means.loc[stimulus] for stimulus in calls]
    series = [(course.index.to_numpy(float), course.to_numpy().T) for course in courses]
    weights = pd.DataFrame(dyngenie3(series, trees=1000, seed=1), table.index, table.index)

    def scores(stimulus: str) -> dict[str, float]:
        moved = calls[stimulus].drop(protein).dropna()
        rankings = {
            "correlation": table.T.corr()[protein],
            "correlation of the means": means.corr()[protein],
            "dynGENIE3": weights.loc[protein],
            "pbnflow": fitted.predict({protein: 0}, treatment=stimulus).change,
        }
        return {name: roc_auc_score(moved, abs(by[moved.index])) for name, by in rankings.items()}

    return pd.DataFrame(map(scores, calls)).mean()


def mtor_inhibitor(folder: Path, line: str) -> pd.Series:
    wells = pd.read_csv(folder / f"{line}.tsv", sep="\t").query("inhibitor == 'DMSO'")
    calls = pd.read_csv(folder / "moved_AZD8055.csv", index_col=0).filter(like=f"{line}_")
    calls.columns = calls.columns.str.removeprefix(f"{line}_")
    return inhibitor(wells, calls, "mTOR_pS2448")
