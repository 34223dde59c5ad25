"""A finished model on samples that it has not seen. Only the genes' scales are fitted there."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from pbnflow.compiled import Flags
from pbnflow.config.learning import Binarisation
from pbnflow.data.dataset import Dataset, held_genes
from pbnflow.data.genes import Spelling
from pbnflow.dynamics.condition import Condition
from pbnflow.errors import InputError, listing
from pbnflow.evidence.links import wanted_values
from pbnflow.evidence.recurrence import Recurrence, Score
from pbnflow.evidence.separation import inside
from pbnflow.inference.contrast import Contrast, contrast_of
from pbnflow.inference.normalise import log_values, pseudocount
from pbnflow.inference.observations import observe
from pbnflow.inference.scale import fit_scale
from pbnflow.network.model import Network

_FEWEST_SUBJECTS = 3


def _share_interval(shown: Flags, confidence: float) -> tuple[float, float, float]:
    """A share, and how far below and above it the Wilson interval reaches."""
    from scipy.stats import binomtest

    test = binomtest(int(shown.sum()), len(shown))
    low, high = test.proportion_ci(confidence, "wilson")
    return test.statistic, test.statistic - low, high - test.statistic


@dataclass(frozen=True)
class SecondCohort:
    dataset: Dataset
    networks: Mapping[str, Network]  # by cohort
    target: Condition | None
    confidence: float = 0.95

    @cached_property
    def levels(self) -> pd.DataFrame:
        """Of the model's genes that were measured and vary, under the model's names."""
        dataset, network = self.dataset, self.networks["source"]
        nodes = network.nodes
        values, spelling = log_values(dataset), Spelling(dataset.values.index)
        found = {node: gene for node in nodes if (gene := spelling.get(node))}
        values = values.loc[list(found.values())].set_axis(list(found))
        values = values[values.nunique(axis=1) > 1]
        if values.empty:
            raise InputError(
                f"None of the model's genes ({listing(nodes, 5)}) is in the table "
                f"({listing(dataset.values.index, 5)}). Use the same kind of name in both."
            )
        kind, timing = dataset.kind, dataset.timing
        scale = fit_scale(values, Binarisation(), kind, timing, pseudocount(dataset))
        # Rules that were written for bits are judged on bits.
        return scale.levels(values) if network.inferred else scale.bits(values).astype(float)

    @property
    def missing(self) -> list[str]:
        return [gene for gene in self.networks["source"].rules if gene not in self.levels.index]

    def scores(self) -> pd.DataFrame:
        """`holds` says whether the whole interval agrees with the model."""
        scores = [*self._target_scores(), *self._network_scores()]
        table = pd.DataFrame(scores, columns=Score._fields)
        return table.assign(holds=(table.low > 0).astype("boolean").mask(table.low.isna()))

    def _network_scores(self) -> Iterator[Score]:
        dataset = self.dataset
        known = dataset.samples[dataset.samples.held.map(self._holds_measured_genes)]
        seen = observe(self.levels, known, dataset.timing, dataset.followed, dataset.time_unit)
        for cohort, network in self.networks.items():
            own = seen.of_cohort(cohort)
            if len(set(own.subject if dataset.followed else range(len(own)))) >= _FEWEST_SUBJECTS:
                recurrence = Recurrence(cohort, network, own, self.confidence)
                yield from recurrence.rules()
                yield from recurrence.edges()

    def _holds_measured_genes(self, held: str) -> bool:
        return held_genes(held).keys() <= set(self.levels.index)

    def _target_scores(self) -> Iterator[Score]:
        """The target is judged on the genes that it has here, and then each gene alone."""
        contrast = contrast_of(self.dataset, outcome_only=True)
        if self.target is None or contrast is None:
            return
        wanted = dict(wanted_values(self.target.expression))
        absent = {gene: value for gene, value in wanted.items() if gene not in self.levels.index}
        measurable = self.target.given(absent)
        blank = Score("", "target", str(measurable if measurable.nodes else self.target))
        yield self._gap(blank, measurable, contrast) if measurable.nodes else blank
        for gene, value in wanted.items():
            alone = Condition.of(self.target.network, {gene: value})
            blank = Score("", "gene", str(alone))
            yield blank if gene in absent else self._gap(blank, alone, contrast)

    def _gap(self, blank: Score, condition: Condition, contrast: Contrast) -> Score:
        """Newcombe's interval for the difference of two shares."""
        shown, confidence = inside(condition, self.levels, contrast), self.confidence
        healthy, below, above = _share_interval(shown[contrast.healthy], confidence)
        source, source_below, source_above = _share_interval(shown[~contrast.healthy], confidence)
        gap = healthy - source
        return blank._replace(
            value=gap,
            low=gap - np.hypot(below, source_above),
            high=gap + np.hypot(above, source_below),
            baseline=source,
            subjects=len(set(contrast.subjects)),
        )
