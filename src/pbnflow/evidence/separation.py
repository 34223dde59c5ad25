"""Whether the target tells the healthy group from the other, judged without the luck of choice."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from pbnflow.compiled import Flags, Floats
from pbnflow.data.dataset import Dataset
from pbnflow.dynamics.condition import Condition
from pbnflow.evidence.subjects import Subjects
from pbnflow.inference.choice import Marker
from pbnflow.inference.contrast import Contrast, ContrastKind, contrast_of
from pbnflow.inference.target import shown_by

LEAST_GAP = 0.2  # between the groups' shares in the target
GIVEN_P, DERIVED_P = 0.05, 0.01
_SHUFFLES, _AT_ONCE = 500, 100
_FOLDS = 5


@dataclass(frozen=True)
class Target:
    """The shares and the p-value are None where the study compares no groups."""

    pattern: dict[str, int] | str
    derived: bool
    contrast: ContrastKind | None = None
    source_share: float | None = None
    reference_share: float | None = None
    p_value: float | None = None

    @property
    def separates(self) -> bool:
        if self.p_value is None or self.source_share is None or self.reference_share is None:
            return False
        wide = self.reference_share - self.source_share >= LEAST_GAP
        return wide and self.p_value <= (DERIVED_P if self.derived else GIVEN_P)


def inside(condition: Condition, levels: pd.DataFrame, contrast: Contrast) -> Flags:
    """Which units meet the condition. Nodes that were not measured, as treatments, are off."""
    by_node = levels.reindex(list(condition.network.nodes), fill_value=0.0)
    return condition.met_by((contrast.means(by_node).T > 0.5).astype(np.uint8))


def fisher_p(shown: Flags, healthy: Flags) -> float:
    """One-sided, that more of the healthy show it."""
    from scipy.stats import fisher_exact

    counts = [[np.sum(shown & group), np.sum(~shown & group)] for group in (healthy, ~healthy)]
    return float(fisher_exact(counts, alternative="greater").pvalue)


def given_target(condition: Condition, levels: pd.DataFrame, dataset: Dataset) -> Target:
    target = Target(condition.pattern or str(condition), derived=False)
    if (contrast := contrast_of(dataset, outcome_only=True)) is None:
        return target
    shown, healthy = inside(condition, levels, contrast), contrast.healthy
    return replace(
        target,
        contrast=contrast.kind,
        source_share=float(shown[~healthy].mean()),
        reference_share=float(shown[healthy].mean()),
        p_value=fisher_p(shown, healthy),
    )


def _standardised(rows: Floats, background: Floats) -> Floats:
    rest = rows - rows @ np.linalg.pinv(background).T @ background.T
    return (rest / (np.linalg.norm(rest, axis=1, keepdims=True) + 1e-9)).astype(np.float32)


def _shuffled_p(values: pd.DataFrame, genes: list[str], contrast: Contrast, seed: int) -> float:
    """How often shuffled labels give any gene as great a difference as the best of these has."""
    rng, background = np.random.default_rng(seed), contrast.background()
    profiles = _standardised(contrast.means(values), background)
    labels = [contrast.healthy, *(contrast.shuffled(rng) for _ in range(_SHUFFLES - 1))]
    groups = _standardised(np.array(labels, float), background)
    observed = abs(profiles[values.index.get_indexer(genes)] @ groups[0]).max()
    batches = np.split(groups, _SHUFFLES // _AT_ONCE)
    greatest = np.concatenate([abs(batch @ profiles.T).max(axis=1) for batch in batches])
    return float(np.mean(greatest >= observed - 1e-5))


def derived_target(
    marker: Marker,
    derive: Callable[[Dataset], Marker | None],
    values: pd.DataFrame,
    dataset: Dataset,
    seed: int,
) -> Target:
    """Each subject is judged by the marker that `derive` finds without it, among `values`."""
    contrast = contrast_of(dataset, outcome_only=True)
    assert contrast
    units, shown = contrast.samples[contrast.firsts], np.zeros(len(contrast.firsts), bool)
    for held_out in Subjects(dataset).folds(_FOLDS):
        if found := derive(replace(dataset, samples=dataset.samples[~held_out])):
            genes = list(found.scale.genes)
            bits = found.scale.bits(pd.DataFrame(contrast.means(values.loc[genes]), genes))
            shown |= shown_by(bits, found.pattern) & units.isin(dataset.samples.index[held_out])
    return Target(
        marker.pattern,
        derived=True,
        contrast=contrast.kind,
        source_share=float(shown[~contrast.healthy].mean()),
        reference_share=float(shown[contrast.healthy].mean()),
        p_value=_shuffled_p(values, list(marker.pattern), contrast, seed),
    )
