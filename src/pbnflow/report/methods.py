"""The methods, written from the settings, and the run's provenance."""

from collections.abc import Mapping
from importlib.metadata import version

import pandas as pd

from pbnflow.config.analysis import Analysis
from pbnflow.report.parts import Section
from pbnflow.report.results import AnalysisResults
from pbnflow.report.table import Table
from pbnflow.report.words import counted, joined

_PACKAGES = (
    "pbnflow snakemake numpy scipy pandas numba clingo pydeseq2 stable-baselines3 torch shap"
)


def _values(settings: Analysis) -> str:
    if settings.values not in ("counts", "estimated"):
        logged = "put on a log scale" if settings.values == "normalised" else "used as they are"
        words = f"Values declared as “{settings.values}” were {logged}."
    elif settings.normalisation.genome_wide:
        words = "Counts were variance-stabilised by DESeq2's method, fitted on the whole table."
    else:
        words = "Counts were variance-stabilised and tested by PyDESeq2, on the chosen genes alone."
    if settings.covariates:
        words += f" The effects of {joined(list(settings.covariates))} were regressed out."
    return words


def _choice(settings: Analysis, genes: pd.DataFrame) -> str:
    data = "the changes in time" if settings.time else "the samples as steady states"
    if settings.ranking.columns_as_time and not settings.time:
        data = "the samples as one time series, in file order"
    return (
        f"{genes.selected.sum()} of {len(genes)} candidate genes were kept, by their differential "
        f"expression and their weight in random forests ({settings.ranking.trees:,} trees per "
        f"gene) fitted on {data}."
    )


def _thresholds(settings: Analysis) -> str:
    bits = settings.binarisation
    method = "a mixture of two Gaussians with one variance"
    if bits.method == "split":
        method = f"the least-variance split with {bits.smallest_class:.0%} or more on each side"
    scope = "in each cohort" if bits.per_cohort else "over all samples"
    return f"Each gene's threshold between off and on came from {method}, {scope}."


def _rules(settings: Analysis) -> str:
    rules = settings.rules
    method = "averaging over sets of regulators, each weighted by its evidence"
    if rules.method == "best_functions":
        method = f"keeping the {rules.functions} functions with the highest mutual information"
    words = f"Rules of up to {counted(rules.max_regulators, 'regulator')} were fitted by {method}."
    if settings.genes.pathway or settings.genes.prior:
        words += f" Edges of the prior were {rules.prior_edges}."
    return words


def _inference(results: AnalysisResults) -> str:
    settings, evidence = results.settings, results.settings.evidence
    sentences = [
        _values(settings),
        _choice(settings, results.table("genes")),
        "" if settings.values == "levels" else _thresholds(settings),
        _rules(settings),
        f"They were scored on subjects held out in up to {evidence.folds} groups, and intervals "
        f"come from {evidence.resamples:,} resamples.",
    ]
    return " ".join(filter(None, sentences))


def _control(results: AnalysisResults) -> str:
    settings, size = results.settings, results.json("problem")["size"]
    optimal = results.table("policies").set_index("policy").loc["optimal"]
    optimum = "too large to find" if pd.isna(optimal.success) else optimal.method
    return (
        f"The network has {counted(size['nodes'], 'node')}, updated {results.question.updates}ly. "
        f"{counted(len(results.table('holds')), 'combination')} of a hold and its length were "
        f"each set beside no treatment. Policies had {counted(size['actions'], 'action')} and a "
        f"horizon of {counted(size['horizon'], 'step')}; the optimum is {optimum}. PPO "
        f"(Stable-Baselines3) was trained for {settings.ppo.steps:,} steps, from "
        f"{counted(settings.ppo.seeds, 'seed')}."
    )


def methods_section(results: AnalysisResults, seed: int, digests: Mapping[str, str]) -> Section:
    """`digests` has the SHA-256 of each input, by its name."""
    inputs = pd.DataFrame(digests.items(), columns=["file", "SHA-256"])
    versions = [(name, version(name)) for name in _PACKAGES.split()]
    packages = pd.DataFrame(versions, columns=["package", "version"])
    return Section(
        "Methods",
        [
            _inference(results) if results.from_data else None,
            _control(results) if results.settings.steered else None,
            f"The random seed was {seed}.",
            Table("Inputs", "The files that the analysis read.", inputs, folded=True),
            Table("Packages", "The versions that were installed.", packages, folded=True),
        ],
        folded=True,
    )
