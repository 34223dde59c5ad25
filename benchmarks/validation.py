"""The verdict on simulated studies, through `pbnflow.fit` at its defaults.

python -m benchmarks.validation [negative|edges|levers|tests|rules]. Seeds below 1,000 are for
development; the documented figures use those from 1,000 on.
"""

from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
import typer

from benchmarks.boolnet import best_fit
from benchmarks.negative_controls import COURSES, GENES, Kind
from benchmarks.studies import NEGATIVE_CONTROLS, Handed, planted, real_times
from pbnflow.config.analysis import Study
from pbnflow.data.simulated import SimulatedStudy
from pbnflow.evidence.recovery import recovered_rules, true_gains
from pbnflow.network.model import Network

NEARLY = 0.9  # of the best single hold's true gain
LEVERS = {
    "60 pairs": {},
    "60 pairs and a hidden trait": {"trait": 0.7},
}
Row = dict[str, Any]
app = typer.Typer(add_completion=False)


def _table(work: Callable[..., Row], cases: Iterable[tuple[Any, ...]], cores: int) -> pd.DataFrame:
    with ProcessPoolExecutor(cores) as pool:
        return pd.DataFrame(pool.map(work, *zip(*cases, strict=True)))


def _negative(kind: str, subjects: int, seed: int) -> Row:
    supported = NEGATIVE_CONTROLS[kind](subjects, seed).fit().verdict().supported
    return {"kind": kind, "subjects": subjects, "supported": supported}


@app.command()
def negative(first_seed: int = 1000, cohorts: int = 100, kind: str = "", cores: int = 2) -> None:
    """How many studies with no regulation get a recommendation."""
    seeds = range(first_seed, first_seed + cohorts)
    for name in [kind] if kind else NEGATIVE_CONTROLS:
        table = _table(_negative, product([name], (30, 60, 200), seeds), cores)
        print(name, table.groupby("subjects").supported.sum().to_dict(), flush=True)


def _false_edges(kind: Kind, subjects: int, seed: int) -> Row:
    edges = real_times(subjects, seed, kind).fit(genes={"top": GENES}).edges
    return {"kind": kind.__name__, "subjects": subjects, "share": (edges.probability > 0.5).mean()}


@app.command()
def edges(first_seed: int = 1000, cohorts: int = 10, cores: int = 2) -> None:
    """The share of pairs that get a probable edge, in time courses with no regulation."""
    cases = product(COURSES, (6, 30, 100), range(first_seed, first_seed + cohorts))
    table = _table(_false_edges, cases, cores)
    print(table.pivot_table("share", "kind", "subjects", sort=False).round(3))


def _true_starts(handed: Handed, study: SimulatedStudy) -> pd.DataFrame:
    first_visits = handed.samples.query("condition == 'diseased' and visit == 'first'")
    return study.states[first_visits.index].T


def _lever(design: str, seed: int) -> Row:
    handed, study = planted(seed, **LEVERS[design])
    fitted = handed.fit()
    hold = fitted.verdict().recommendation
    if hold is None or fitted.target is None:
        return {"supported": False, "lever": False, "best": False, "covered": False}
    starts, settings = _true_starts(handed, study), Study.checked(handed.settings)
    true = true_gains(
        study.truth, settings, fitted.target.pattern, starts, hold.effect.intervention
    )
    return {
        "supported": True,
        "lever": any(hold.effect.intervention.pattern.get(gene) == 0 for gene in study.drivers),
        "best": true.candidate >= NEARLY * true.best > 0,
        "covered": hold.spread.low <= true.candidate <= hold.spread.high,
    }


@app.command()
def levers(first_seed: int = 3000, cohorts: int = 100, design: str = "", cores: int = 2) -> None:
    """How many planted levers are found, and how many intervals cover the true gain."""
    for name in [design] if design else LEVERS:
        table = _table(_lever, product([name], range(first_seed, first_seed + cohorts)), cores)
        print(name, table.sum().to_dict(), flush=True)


def _null_genes(visits: int, seed: int) -> Row:
    rng, subjects, genes = np.random.default_rng(seed), 20, 500
    own_levels = rng.normal(0, 0.8, (genes, subjects)).repeat(visits, axis=1)
    means = 2 ** (rng.uniform(5, 11, (genes, 1)) + own_levels)
    counts = rng.poisson(rng.gamma(20, means / 20))
    subject, visit = np.divmod(np.arange(subjects * visits), visits)
    names = [f"s{k}" for k in range(len(subject))]
    samples = pd.DataFrame({"subject": subject, "visit": visit, "group": subject % 2}, names)
    settings = {
        "cohorts": {"column": "group", "source": 0, "reference": 1},
        "subject": "subject",
        "time": {"column": "visit", "order": list(range(visits))},
        "genes": {"candidates": genes},
        "ranking": {"trees": 1},
    }
    table = pd.DataFrame(counts, [f"gene{k}" for k in range(genes)], names)
    tests = Handed(table, samples, settings).fit().tests
    return {"visits": visits, "below 0.05": (tests.p_value < 0.05).mean()}


@app.command()
def tests(first_seed: int = 1000, cohorts: int = 20, cores: int = 2) -> None:
    """The share of genes that do not differ, yet have a raw p-value below 0.05."""
    cases = product((2, 4), range(first_seed, first_seed + cohorts))
    print(_table(_null_genes, cases, cores).groupby("visits").mean().round(4))


def _network_by(method: str, handed: Handed, genes: list[str]) -> Network:
    only_these = {"include": genes, "top": len(genes), "top_counts_included": True}
    if method == "paper preset":
        return handed.fit(preset="paper", genes=only_these | {"candidates": 2}).network
    fitted = handed.fit(genes=only_these | {"candidates": 2})
    if method == "default":
        return fitted.network
    source = handed.samples[handed.samples.condition == "diseased"]
    bits = (fitted.levels.loc[genes] > 0.5).astype(np.uint8)
    before, after = (bits[source.index[source.visit == visit]].T for visit in ("first", "second"))
    return best_fit(before, after)


def _rules(subjects: int, method: str, seed: int) -> Row:
    handed, study = planted(seed, subjects=subjects, background=60)
    table = recovered_rules(_network_by(method, handed, list(study.truth.nodes)), study.truth)
    found, missed, false = table[["edges_found", "edges_missed", "edges_false"]].sum()
    return {
        "pairs": subjects,
        "method": method,
        "error": table.squared_error.mean(),
        "recall": found / (found + missed),
        "precision": found / (found + false) if found + false else np.nan,
    }


@app.command()
def rules(first_seed: int = 1000, cohorts: int = 10, cores: int = 2) -> None:
    """The planted rules, as three methods recover them from counts of the planted genes."""
    methods = "default", "paper preset", "BoolNet"
    cases = product((15, 30, 60), methods, range(first_seed, first_seed + cohorts))
    print(_table(_rules, cases, cores).groupby(["pairs", "method"], sort=False).mean().round(3))


if __name__ == "__main__":
    app()
