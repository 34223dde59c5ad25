"""Real cells: the proteins that an inhibitor moves, and the next sample of unseen yeast strains."""

from collections import defaultdict
from collections.abc import Callable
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
from pbnflow.inference.ranking import dyngenie3
from pbnflow.pipeline import Inference

_DESIGN = ["inhibitor", "stimulus", "minutes", "replicate"]
Calls = dict[str, pd.DataFrame]  # by inhibited protein: 1 if moved, by protein and stimulus


def _mean_auroc(calls: Calls, ranking: Callable[[str, str], pd.Series]) -> float:
    def auroc(protein: str, stimulus: str) -> float:
        moved = calls[protein][stimulus].drop(protein).dropna()
        return roc_auc_score(moved, abs(ranking(protein, stimulus)[moved.index]))

    return np.mean([auroc(protein, stimulus) for protein in calls for stimulus in calls[protein]])


def our_auroc(wells: pd.DataFrame, calls: Calls, seed: int = 1) -> float:
    wells = wells.rename(index="well{}".format)
    table = wells.drop(columns=_DESIGN).T
    fitted = pbnflow.fit(
        table,
        wells[_DESIGN],
        seed=seed,
        values="log",
        time={"column": "minutes"},
        treatment="stimulus",
        genes={"top": len(table)},
    )
    return _mean_auroc(calls, lambda held, stimulus: fitted.predict({held: 0}, stimulus).change)


def inhibitor(wells: pd.DataFrame, calls: Calls) -> pd.Series:
    """Each method's mean AUROC for the proteins that an inhibitor moves, from wells with none."""
    means = wells.drop(columns=_DESIGN).groupby([wells.stimulus, wells.minutes]).mean()
    courses = [means.loc[stimulus] for stimulus in wells.stimulus.unique()]
    series = [(course.index.to_numpy(float), course.to_numpy().T) for course in courses]
    weights = pd.DataFrame(dyngenie3(series, trees=1000, seed=1), means.columns, means.columns)
    correlations = means.corr()
    return pd.Series(
        {
            "correlation": _mean_auroc(calls, lambda held, _: correlations[held]),
            "dynGENIE3": _mean_auroc(calls, lambda held, _: weights.loc[held]),
            "pbnflow": our_auroc(wells, calls),
        }
    )


def read_mtor(folder: Path, line: str) -> tuple[pd.DataFrame, Calls]:
    wells = pd.read_csv(folder / f"{line}.tsv", sep="\t").query("inhibitor == 'DMSO'")
    calls = pd.read_csv(folder / "moved_AZD8055.csv", index_col=0).filter(like=f"{line}_")
    calls.columns = calls.columns.str.removeprefix(f"{line}_")
    return wells, {"mTOR_pS2448": calls}


def _own_past(trained: np.ndarray, before: np.ndarray) -> np.ndarray:
    """Each gene's mean at the visit, and its regression on its own last value. Arrays are by
    subject, visit and gene."""
    means = trained.mean(axis=0)
    earlier, later = (trained - means)[:, :-1], (trained - means)[:, 1:]
    slopes = (earlier * later).sum(axis=(0, 1)) / (earlier**2).sum(axis=(0, 1))
    return means[1:] + slopes * (before - means[:-1])


def unseen_subjects(visits: pd.DataFrame, folds: int = 5) -> pd.Series:
    """Each method's squared error in a held-out subject's next sample, as a share of the error
    of the visit's mean, averaged over the genes. Rows are indexed by subject and time."""
    visits = visits.sort_index()
    sheet = visits.index.to_frame(index=False, name=["subject", "time"])
    sheet.index = [f"s{number:05}" for number in range(len(sheet))]
    table = visits.set_axis(sheet.index).T.sort_index()
    settings = {"subject": "subject", "time": {"column": "time"}, "genes": {"top": len(table)}}
    study, annotation = Study.checked(settings | {"values": "log"}), Annotation("downloads")
    dataset = dataset_of(table, sheet, study, annotation)
    prior = load_prior([], table.index, annotation)

    def by_subject(samples: pd.DataFrame) -> np.ndarray:
        values = table[samples.sort_values(["subject", "time"]).index].to_numpy().T
        return values.reshape(samples.subject.nunique(), -1, len(table))

    errors: dict[str, np.ndarray] = defaultdict(float)
    fold_of = pd.factorize(dataset.samples.subject)[0] % folds
    for fold in range(folds):
        seen, unseen = dataset.samples[fold_of != fold], dataset.samples[fold_of == fold]
        fit = Inference(replace(dataset, samples=seen), prior, study, seed=1).fit
        levels = fit.posteriors["source"].expected(fit.observe(unseen))
        trained, tested = by_subject(seen), by_subject(unseen)
        forecasts = {
            "the visit's mean": trained.mean(axis=0)[1:],
            "own past and the visit's mean": _own_past(trained, tested[:, :-1]),
            "pbnflow": fit.scales["source"].values_at(levels).reshape(tested[:, 1:].shape),
        }
        for method, forecast in forecasts.items():
            errors[method] += ((forecast - tested[:, 1:]) ** 2).sum(axis=(0, 1))
    by_gene = pd.DataFrame(errors)
    return by_gene.div(by_gene.pop("the visit's mean"), axis=0).mean()


def yeast_strains(folder: Path) -> pd.Series:
    return unseen_subjects(pd.read_csv(folder / "timeseries.tsv", sep="\t", index_col=[0, 1]))
