"""The methods paragraph, written from the settings, and the run's provenance."""

import hashlib
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

import pandas as pd

from pbnflow.config.workflow import Analysis
from pbnflow.errors import listing
from pbnflow.report.parts import Section
from pbnflow.report.results import AnalysisResults
from pbnflow.report.table import Table

_PACKAGES = (
    "pbnflow snakemake numpy pandas numba scikit-learn pydeseq2 stable-baselines3 torch shap"
)


def _inference(settings: Analysis, genes: pd.DataFrame) -> list[str]:
    scope = "the whole table" if settings.normalisation.genome_wide else "the chosen genes alone"
    if settings.values in ("counts", "estimated"):
        values = (
            "Counts were variance-stabilised and tested with PyDESeq2, with size factors "
            f"and the dispersion trend from {scope}."
        )
    else:
        values = (
            f"Values declared as {settings.values} were tested on a log scale with a "
            "moderated linear model."
        )
    if settings.covariates:
        values += f" {', '.join(settings.covariates)} entered the design and were regressed out."
    ranker = "GENIE3, taking each sample as a steady state"
    if settings.time or settings.ranking.columns_as_time:
        ranker = "dynGENIE3, on " + (
            "each subject's visits" if settings.time else "the samples in file order"
        )
    bits, rules = settings.binarisation, settings.rules
    classes = {
        "split": (
            f"the least-variance split that leaves {bits.smallest_class:.0%} of samples on "
            "each side"
        ),
        "mixture": "a two-component Gaussian mixture with one variance",
    }
    search = {
        "penalised": (
            "mutual information less the rule's description length, averaged over regulator subsets"
        ),
        "best_functions": (
            f"keeping the {rules.functions} functions with the highest mutual information"
        ),
    }
    return [
        values,
        f"Regulators were ranked by {ranker} ({settings.ranking.trees:,} trees a gene), and "
        f"{genes.selected.sum()} of {len(genes)} candidates were kept.",
        "Each gene was binarised "
        f"{'in each cohort' if bits.per_cohort else 'across both cohorts'} by "
        f"{classes[bits.method]}.",
        f"Rules of up to {rules.max_regulators} regulators were fitted on "
        f"{'transitions' if settings.time else 'snapshots'} by {search[rules.method]}; "
        f"edges of the prior were {rules.prior_edges}.",
        f"Rules were scored on held-out subjects, and {settings.evidence.resamples:,} bootstrap "
        "resamples of the subjects were carried through thresholds, rules, control and priming.",
    ]


def methods_section(results: AnalysisResults, seed: int, sources: Sequence[str]) -> Section:
    settings, size = results.settings, results.json("problem")["size"]
    optimal = results.table("policies").set_index("policy").loc["optimal"]
    release, durations = settings.priming.follow_up_steps, listing(settings.priming.durations)
    sentences = [
        *(
            _inference(settings, results.table("genes"))
            if results.from_data
            else [f"The network of {size['nodes']} nodes was read from {Path(sources[0]).name}."]
        ),
        f"Control had {size['actions']} actions and a horizon of up to {size['horizon']} steps; "
        + (
            "no exact solution fitted."
            if pd.isna(optimal.success)
            else f"the optimum is {optimal.method}."
        ),
        f"PPO (Stable-Baselines3) was trained for {settings.ppo.steps:,} steps with "
        f"{settings.ppo.seeds} seed(s).",
        f"Genes were primed for {durations} steps, each beside a sham, and followed for "
        + (f"{release} steps." if release else "the rest of the horizon."),
        f"The seed was {seed}.",
    ]
    digests = [
        (Path(path).name, hashlib.sha256(Path(path).read_bytes()).hexdigest()) for path in sources
    ]
    versions = [(name, version(name)) for name in _PACKAGES.split()]
    return Section(
        "Methods",
        [
            " ".join(sentences),
            Table(
                "Inputs",
                "The files that the analysis read.",
                pd.DataFrame(digests, columns=["file", "SHA-256"]),
                folded=True,
            ),
            Table(
                "Packages",
                "The versions that drew this page.",
                pd.DataFrame(versions, columns=["package", "version"]),
                folded=True,
            ),
        ],
    )
