"""The inputs that both sides of a comparison get."""

from itertools import count

import numpy as np

import pbnflow
from pbnflow.config.file import read_config
from pbnflow.config.workflow import Config
from pbnflow.data import sources
from pbnflow.data.dataset import Dataset
from pbnflow.data.download import fetch
from pbnflow.data.gene_ids import Annotation
from pbnflow.data.loading import DataFiles, load_dataset
from pbnflow.data.priors import load_prior
from pbnflow.files import BUNDLE
from pbnflow.network.minimise import from_truth_table
from pbnflow.network.rule import Rule

PAPERS = Config.checked(read_config(BUNDLE / "config/config.yaml"))
_POSED = ("start", "target", "horizon", "rewards")


def paper_problem(name: str) -> pbnflow.ControlProblem:
    settings = (PAPERS.analyses | PAPERS.reachability)[name]
    return pbnflow.ControlProblem(pbnflow.load(settings.model), **settings.plain(*_POSED))


def random_problem(genes: int, seed: int, horizon: int = 15) -> pbnflow.ControlProblem:
    """Two functions a gene over 2 to 4 regulators, differing in a quarter of the rows.

    One regulator is the gene before, so every gene bears on the target and none can be left out.
    """
    rng, names = np.random.default_rng([genes, seed]), [f"g{k}" for k in range(genes)]
    rules = {}
    while len(rules) < genes:
        before = names[len(rules) - 1]
        others = rng.choice([n for n in names if n != before], rng.integers(1, 4), replace=False)
        regulators, share = [before, *others.tolist()], round(rng.uniform(0.1, 0.9), 2)
        table = rng.integers(2, size=2 ** len(regulators))
        tables = table, table ^ (rng.random(len(table)) < 0.25)
        rule = Rule.of(
            zip((from_truth_table(t, regulators) for t in tables), (share, 1 - share), strict=True)
        )
        if len(rule.regulators) == len(regulators):
            rules[names[len(rules)]] = rule
    # A state that the network does visit, on enough genes to make hitting it uncertain.
    network = pbnflow.Network(rules)
    visited = network.simulate(np.ones(genes, np.uint8), 20, rng)[-1, 0]
    target = dict(zip(names[: genes * 3 // 4], visited.tolist(), strict=False))
    start = {"*": 0, "g0": 1 - target["g0"]}
    return pbnflow.ControlProblem(network, start=start, target=target, horizon=horizon)


def hard_problem() -> pbnflow.ControlProblem:
    """The first random network of 12 genes where doing nothing fails and control can succeed."""
    for seed in count():
        solution = pbnflow.solve(problem := random_problem(12, seed))
        if solution.uncontrolled.success < 0.05 and solution.optimal.success > 0.8:
            break
    return problem


def gse78220() -> Dataset:
    names = sources.counts_name("GSE78220"), sources.soft_name("GSE78220")
    files = DataFiles(*(str(fetch(name, PAPERS.downloads)) for name in names))
    return load_dataset(files, PAPERS.analyses["melanoma"], Annotation(PAPERS.downloads))


def paper_genes(dataset: Dataset) -> list[str]:
    """The melanoma paper's candidates: a pathway, and five more genes."""
    pathway = fetch(sources.kgml_name("hsa05235"), PAPERS.downloads)
    prior = load_prior([pathway], dataset.values.index, Annotation(PAPERS.downloads))
    return sorted({*prior.genes, *PAPERS.analyses["melanoma"].genes.include})
