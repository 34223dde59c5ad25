"""Everything that the data choose before any rule is fitted: candidates, target and genes.

It is one function of the samples, so that it can be repeated without some of them.
"""

from dataclasses import dataclass
from functools import partial

import pandas as pd

from pbnflow.config.analysis import Study
from pbnflow.data.dataset import Dataset, design_matrix
from pbnflow.inference import deseq
from pbnflow.inference.candidates import (
    GenePool,
    best_first,
    differences,
    screen,
    with_adjustment,
)
from pbnflow.inference.contrast import contrast_of
from pbnflow.inference.normalise import holds_counts, log_values_alone, pseudocount
from pbnflow.inference.ranking import rank_regulators
from pbnflow.inference.scale import Scale, fit_scale
from pbnflow.inference.selection import Selection
from pbnflow.inference.target import derive_pattern


@dataclass(frozen=True)
class Marker:
    """A derived target, with the thresholds that give it its meaning."""

    pattern: dict[str, int]
    scale: Scale


@dataclass(frozen=True)
class Choice:
    candidates: pd.DataFrame  # their values
    marker: Marker | None  # None where the target is given, or there are no groups to compare
    selection: Selection
    core: pd.DataFrame  # the values of the network's genes


def scale_of(values: pd.DataFrame, dataset: Dataset, settings: Study) -> Scale:
    """Fitted on the dataset's samples alone."""
    seen = values[dataset.samples.index]
    return fit_scale(
        seen, settings.binarisation, dataset.kind, dataset.timing, pseudocount(dataset)
    )


def derive_marker(
    dataset: Dataset, values: pd.DataFrame, pool: GenePool, settings: Study
) -> Marker | None:
    """Among the genes that would fill the network on their differences alone."""
    contrast = contrast_of(dataset, outcome_only=True)
    if settings.target or contrast is None:
        return None
    places = max(settings.genes.top - len(pool.required), 0)
    leading = best_first(pool, differences(dataset, values))[:places]
    values = values.loc[pool.required.append(leading)]
    scale = scale_of(values, dataset, settings)
    bits = scale.bits(pd.DataFrame(contrast.means(values), values.index))
    return Marker(derive_pattern(bits, contrast.healthy), scale)


def choose(
    dataset: Dataset,
    values: pd.DataFrame,
    pool: GenePool,
    settings: Study,
    seed: int,
    threads: int = 1,
) -> Choice:
    """`values` are the pool's. Only the dataset's samples are looked at."""
    marker, tests = derive_marker(dataset, values, pool, settings), differences(dataset, values)
    required = sorted({*pool.required, *(marker.pattern if marker else ())})
    genes = sorted({*screen(pool, tests, settings.genes.candidates), *required})
    alone = holds_counts(dataset) and not settings.normalisation.genome_wide
    candidates = log_values_alone(dataset, genes) if alone else values.loc[genes]
    if alone and dataset.samples.cohort.nunique() > 1:
        design = design_matrix(dataset.samples, dataset.covariates)
        tests = deseq.wald_tests(dataset.values.loc[genes], design)
    selection = Selection(
        tests=with_adjustment(tests, len(values)).loc[genes],
        required=required,
        edges=pool.edges,
        rank=partial(rank_regulators, candidates, dataset, settings.ranking, seed, threads),
        settings=settings.genes,
    )
    core = log_values_alone(dataset, selection.genes) if alone else values.loc[selection.genes]
    return Choice(candidates, marker, selection, core)
