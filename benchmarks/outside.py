"""Experiments that the fit never saw, predicted through `pbnflow.fit` at its defaults.

python -m benchmarks.outside [simulated|dream4|seeds|cells]. All but the first read the folder
`experiments` under PBNFLOW_TEST_DATA. Seeds below 1,000 are for development.
"""

import os
from collections.abc import Iterable
from pathlib import Path

import pandas as pd
import typer

from benchmarks.outside_cells import inhibitor, our_auroc, read_mtor, yeast_strains
from benchmarks.outside_kinetics import Challenge, simulate_challenge
from benchmarks.outside_knockouts import by_pbnflow, compare, fit_challenge, read_dream4, scores
from benchmarks.outside_signalling import simulate_screen

app = typer.Typer()
_SEEDS = range(1, 21)  # of the fit


def _experiments(name: str) -> Path:
    folder = Path(os.environ.get("PBNFLOW_TEST_DATA", ""), "experiments", name)
    if not folder.is_dir():
        print(f"Not measured: PBNFLOW_TEST_DATA has no folder experiments/{name}.")
        raise typer.Exit
    return folder


def _show(title: str, table: pd.DataFrame | pd.Series) -> None:
    print(title, table.round(3).to_string(na_rep=""), "", sep="\n", flush=True)


def _knockouts(title: str, challenges: Iterable[Challenge]) -> None:
    fit_challenge(simulate_challenge(10, 0))  # so that no time includes loading the kernels
    _show(title, pd.concat(map(compare, challenges)).groupby(level=0, sort=False).mean())


@app.command()
def simulated(first_seed: int = 1000, networks: int = 20) -> None:
    """Knock-outs in kinetic models of genes, and inhibitors in signalling cascades."""
    seeds = range(first_seed, first_seed + networks)
    _knockouts("Simulated, 10 genes", (simulate_challenge(10, seed) for seed in seeds))
    screens = (simulate_screen(seed) for seed in seeds)
    aurocs = [inhibitor(screen.wells, screen.calls) for screen in screens if screen.calls]
    _show("Simulated inhibitors, AUROC", pd.DataFrame(aurocs).mean())


@app.command()
def dream4() -> None:
    """Edges and knock-outs, as means over the networks of each size."""
    for genes in (10, 100):
        folders = sorted(_experiments("dream4").glob(f"size{genes}_*"))
        _knockouts(f"DREAM4, {genes} genes, {len(folders)} networks", map(read_dream4, folders))


@app.command()
def seeds() -> None:
    """How far the figures for DREAM4's small networks depend on the seed of the fit."""
    challenges = [read_dream4(folder) for folder in sorted(_experiments("dream4").glob("size10_*"))]

    def mean_scores(seed: int) -> pd.Series:
        found = (scores(by_pbnflow(fit_challenge(c, seed=seed), c), c) for c in challenges)
        return pd.DataFrame(found).mean()

    by_seed = pd.DataFrame(map(mean_scores, _SEEDS))
    _show("DREAM4, 10 genes, over the seeds", by_seed.agg(["min", "mean", "max"]))


@app.command()
def cells() -> None:
    """The mTOR inhibitor in each cell line, and held-out yeast strains."""
    folder = _experiments("inhibitors")
    lines = {path.stem: read_mtor(folder, path.stem) for path in sorted(folder.glob("*.tsv"))}
    _show("mTOR inhibitor, AUROC", pd.DataFrame({k: inhibitor(*line) for k, line in lines.items()}))
    by_seed = {k: [our_auroc(*line, seed) for seed in _SEEDS] for k, line in lines.items()}
    _show("pbnflow's, over the seeds", pd.DataFrame(by_seed).agg(["min", "mean", "max"]))
    _show("Yeast, relative squared error", yeast_strains(_experiments("yeast_rapamycin")))


if __name__ == "__main__":
    app()
