"""Both sides of the jobs on data and dynamics: normalising, ranking and attractors."""

import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd

import pbnflow
from benchmarks.inputs import gse78220, paper_genes
from benchmarks.measure import Timed, best_of, timed
from benchmarks.rscript import rscript
from pbnflow.data.dataset import design_matrix
from pbnflow.inference import ranking
from pbnflow.inference.deseq import wald_tests
from pbnflow.inference.normalise import log_values, log_values_alone

_NETWORKS, _TREES = 1_000_000, 1000


def our_attractors(model: str, method: str) -> Timed:
    network = pbnflow.load(model)
    run = best_of(lambda: pbnflow.attractors(network, method=method, networks=_NETWORKS))
    return run._replace(answer=run.answer.set_index("states").probability)


def boolnet_attractors(model: str) -> Timed:
    drawn = 5000
    with tempfile.TemporaryDirectory() as folder:
        pbnflow.save(pbnflow.load(model), Path(folder, "model.bn"))
        seconds, *lines = rscript("attractors", Path(folder, "model.bn"), drawn)
    found = Counter(" ".join(map(str, sorted(int(s, 2) for s in line.split()))) for line in lines)
    return Timed(
        float(seconds) * _NETWORKS / drawn, pd.Series(found) / drawn, f"{drawn:,} of the networks"
    )


def _r_deseq(counts: pd.DataFrame, *cohorts: str) -> Timed:
    with tempfile.NamedTemporaryFile() as file:
        counts.astype(int).to_csv(file.name, sep="\t")
        seconds, *lines = rscript("deseq", file.name, *cohorts)
    table = pd.DataFrame(line.split("\t") for line in lines).set_index(0)
    return Timed(float(seconds), table.apply(pd.to_numeric, errors="coerce").to_numpy().squeeze())


def our_normalisation() -> Timed:
    dataset = gse78220()
    run = best_of(lambda: log_values(dataset).to_numpy())
    return run._replace(note=f"{len(dataset.values):,} genes")


def r_normalisation() -> Timed:
    return _r_deseq(gse78220().values)


def our_paper_tests() -> Timed:
    dataset = gse78220()
    counts = dataset.values.loc[paper_genes(dataset)]
    design = design_matrix(dataset.samples, dataset.covariates)
    return best_of(lambda: wald_tests(counts, design).log2_fold_change.to_numpy(), runs=2)


def r_paper_tests() -> Timed:
    dataset = gse78220()
    cohorts = "".join(str(int(cohort == "source")) for cohort in dataset.samples.cohort)
    return _r_deseq(dataset.values.loc[paper_genes(dataset)], cohorts)


def _series() -> list[ranking.Series]:
    dataset = gse78220()
    values = log_values_alone(dataset, paper_genes(dataset))
    return [(np.arange(values.shape[1]) * 1.0, values.to_numpy())]


def our_ranking(trees: int) -> Timed:
    series = _series()
    return best_of(lambda: ranking.dyngenie3(series, trees, 1), runs=2)


def scikit_ranking(seed: int) -> Timed:
    """The same method, with scikit-learn growing the trees."""
    from sklearn.ensemble import RandomForestRegressor

    class ScikitForest:
        def __init__(self, inputs: np.ndarray) -> None:
            self.inputs = inputs

        def importances(
            self, output: np.ndarray, used: np.ndarray, trees: int, key: int
        ) -> np.ndarray:
            options = {"max_features": "sqrt", "random_state": int(key) % 2**32}
            forest = RandomForestRegressor(trees, **options).fit(self.inputs[used].T, output)
            return sum(tree.tree_.compute_feature_importances(normalize=False) for tree in forest)

    series, ranking.Forest = _series(), ScikitForest
    return timed(lambda: ranking.dyngenie3(series, _TREES, seed))
