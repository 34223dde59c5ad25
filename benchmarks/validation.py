"""Inference scored on planted networks: python -m benchmarks.validation [bits|verdict|grid].

Seeds below 1,000 are for development; the documented figures use those from 1,000 on.
"""

import tempfile
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
import typer
from threadpoolctl import threadpool_limits

from benchmarks.rscript import rscript
from pbnflow.compiled import Bits
from pbnflow.config.control import Priming
from pbnflow.config.workflow import Analysis
from pbnflow.control.priming.sweep import prime, ranked
from pbnflow.control.problem import ControlProblem
from pbnflow.data.planted import random_rule
from pbnflow.data.samples import assign, in_use
from pbnflow.data.simulated import simulate_study
from pbnflow.evidence.recovery import recovered_rules, true_gains
from pbnflow.evidence.resampling import edge_frequencies, intervention_table, resample
from pbnflow.evidence.rule_fit import rule_fit
from pbnflow.evidence.verdict import data_verdict
from pbnflow.inference.normalise import normalise
from pbnflow.inference.ranking import dyngenie3, rank_regulators
from pbnflow.inference.rules_best import best_functions
from pbnflow.inference.rules_penalised import penalised_rule
from pbnflow.inference.selection import core_network, select_genes
from pbnflow.inference.study import RuleFitter, Study
from pbnflow.inference.target import choose_target, sample_starts
from pbnflow.network.minimise import from_truth_table
from pbnflow.network.model import Network
from pbnflow.network.rule import Rule

REAL_LEVER = 0.2  # the true gain from which a planted network counts as having a lever
app = typer.Typer(add_completion=False)


def boolnet_best_fit(genes: list[str], before: Bits, after: Bits, limit: int) -> Network:
    """Its equally good functions share the probability, and an unseen row is a coin."""
    with tempfile.NamedTemporaryFile("w") as file:
        rows = (
            "\t".join("".join(map(str, s)) for s in pair)
            for pair in zip(before, after, strict=True)
        )
        print("before\tafter", *rows, sep="\n", file=file, flush=True)
        lines = rscript("best_fit", file.name, limit)
    found: dict[str, list[Any]] = {gene: [] for gene in genes}
    for gene, inputs, values in (line.split("\t") for line in lines):
        names = [genes[int(k)] for k in inputs.split() if k != "-1"]
        table = np.array(values.split(), int)
        found[genes[int(gene)]] += [
            from_truth_table(table > 0, names),
            from_truth_table(table != 0, names),
        ]
    return Network({g: Rule.of((f, 1 / len(fs)) for f in fs) for g, fs in found.items()}, genes)


def _scores(fitted: Network, truth: Network) -> dict[str, float]:
    table = recovered_rules(fitted, truth)
    found, missed, false = table[["edges_found", "edges_missed", "edges_false"]].sum()
    return {
        "error": table.squared_error.mean(),
        "recall": found / max(found + missed, 1),
        "precision": found / (found + false) if found + false else np.nan,
    }


def from_true_bits(seed: int) -> list[dict[str, Any]]:
    """30 transitions of 8 genes with one or two regulators each, at 5% noise."""
    rng, genes = np.random.default_rng(seed), [f"g{k}" for k in range(8)]
    truth = Network({gene: random_rule(genes, 0.05, rng) for gene in genes}, genes)
    before = rng.integers(2, size=(30, 8), dtype=np.uint8)
    after = truth.step(before, rng)
    series = [
        (np.arange(2.0), np.column_stack(pair) * 1.0) for pair in zip(before, after, strict=True)
    ]
    # As in the workflow, a gene that is fitted on transitions heads its own pool.
    pools = np.argsort(-(dyngenie3(series, 1000, seed, decay=1) + 2 * np.eye(8)), axis=0).T

    def fitted(rule: Any) -> Network:
        return Network({gene: rule(k) for k, gene in enumerate(genes)}, genes)

    networks = {
        "default": fitted(lambda k: penalised_rule(before.T, genes, after[:, k])),
        "paper preset": fitted(
            lambda k: best_functions(
                before.T[pools[k]], [genes[j] for j in pools[k]], after[:, k], 4, 4
            )
        ),
        "BoolNet": boolnet_best_fit(genes, before, after, 4),
        "BoolNet told 2": boolnet_best_fit(genes, before, after, 2),
    }
    return [{"method": name, **_scores(network, truth)} for name, network in networks.items()]


def from_counts(seed: int, simulate: dict[str, Any], method: str) -> dict[str, Any]:
    """One cohort through the workflow's stages. Its planted genes are the candidates."""
    preset = {"preset": "paper"} if method == "paper preset" else {}
    settings = Analysis.checked({"simulate": {"background": 60, **simulate}, **preset})
    assert settings.simulate
    data = simulate_study(settings.simulate, seed)
    samples, genes = in_use(assign(data.sheet, "", settings)), list(data.truth.nodes)
    samples["position"] = data.counts.columns.get_indexer(samples.index)
    wide = settings.normalisation.genome_wide
    candidates = normalise(data.counts[samples.index], samples, genes, genes, genome_wide=wide)
    weights = rank_regulators(candidates.values, samples, settings.ranking, seed)
    no_prior = pd.DataFrame(columns=["regulator", "gene", "sign"])
    core = core_network(
        select_genes(candidates.tests, weights, len(genes), True), weights, no_prior
    )
    study = Study(candidates.values, samples, settings.binarisation)
    fitter, bits = RuleFitter(study, core, settings.rules), study.bits(study.once)
    if method == "BoolNet":
        network = boolnet_best_fit(
            genes, *(bits[:, end].T for end in study.cases("source", study.once)), 4
        )
    else:
        network = fitter.fit(bits, "source", study.once)

    # Every method faces the same question: the target from the true bits, and the default budget.
    true_starts = sample_starts(data.states, samples)
    named = pd.DataFrame(bits, genes, samples.index)
    target = choose_target(data.states, samples, None).pattern
    problem = ControlProblem(network, target=target, start=sample_starts(named, samples))
    priming = Priming(pairs=0)
    best_first = ranked(prime(problem, settings=priming).singles)
    candidate, supported = best_first.iloc[0].to_dict(), np.nan
    if method == "default":
        numbers = range(settings.evidence.resamples)
        resamples = resample(fitter, problem.resolved(), True, priming, numbers, seed)
        table = intervention_table(best_first, resamples, settings.evidence.confidence)
        evidence = table, rule_fit(fitter), edge_frequencies(resamples), core
        verdict = data_verdict(*evidence, target, study.paired, settings.evidence)
        candidate, supported = verdict["best_candidate"], verdict["supported"]
    gains = true_gains(data.truth, problem.resolved(), true_starts, priming, candidate)
    return {
        **simulate,
        "method": method,
        **_scores(network, data.truth),
        "true_gain": gains["candidate"],
        "best_gain": gains["best"],
        "supported": float(supported),
        "supported_and_right": supported * (gains["candidate"] >= 0.9 * gains["best"]),
    }


def _run(work: Any, cases: list[tuple[Any, ...]]) -> list[Any]:
    with ProcessPoolExecutor(initializer=threadpool_limits, initargs=(1,)) as pool:
        return list(pool.map(work, *zip(*cases, strict=True)))


def _show(rows: list[dict[str, Any]], by: list[str]) -> None:
    groups = pd.DataFrame(rows).groupby(by, sort=False)
    print(groups.mean().assign(cohorts=groups.size()).round(4).to_string())


@app.command()
def bits(first_seed: int = 1000, cohorts: int = 200) -> None:
    """Rule fitting alone, from the true bits."""
    results = _run(from_true_bits, [(first_seed + k,) for k in range(cohorts)])
    _show([row for rows in results for row in rows], ["method"])


@app.command()
def verdict(first_seed: int = 1000, cohorts: int = 100) -> None:
    """How often the verdict is wrongly, and rightly, `supported`."""
    kinds = [(True, True, 60), (False, True, 60), (True, False, 30)]
    designs = [dict(zip(("independent", "paired", "subjects"), k, strict=True)) for k in kinds]
    cases = product(designs, range(first_seed, first_seed + cohorts))
    rows = _run(from_counts, [(seed, design, "default") for design, seed in cases])
    for row in rows:
        row["lever"] = not row["independent"] and row["best_gain"] >= REAL_LEVER
    _show(rows, ["method", "independent", "paired", "subjects", "lever"])


@app.command()
def grid(first_seed: int = 2000, cohorts: int = 10) -> None:
    """Three methods over designs, sample sizes and noise levels."""
    keys = ("paired", "subjects", "noise")
    designs = [
        dict(zip(keys, k, strict=True)) for k in product((True, False), (15, 30, 60), (0.05, 0.15))
    ]
    cases = product(
        designs, ("default", "paper preset", "BoolNet"), range(first_seed, first_seed + cohorts)
    )
    _show(
        _run(from_counts, [(seed, design, method) for design, method, seed in cases]),
        [*keys, "method"],
    )


if __name__ == "__main__":
    app()
