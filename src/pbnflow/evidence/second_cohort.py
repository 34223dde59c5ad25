"""A finished model on samples that it has not seen. Only the genes' scales are fitted there."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from pbnflow.compiled import Bits, Flags, Floats
from pbnflow.config.learning import Binarisation
from pbnflow.data.dataset import Dataset, held_genes
from pbnflow.data.genes import Spelling
from pbnflow.dynamics.condition import Condition
from pbnflow.errors import InputError, listing
from pbnflow.evidence.links import wanted_values
from pbnflow.evidence.separation import inside
from pbnflow.inference.contrast import Contrast, contrast_of
from pbnflow.inference.normalise import log_values, pseudocount
from pbnflow.inference.observations import Observations, observe
from pbnflow.inference.scale import fit_scale
from pbnflow.network.model import Network
from pbnflow.network.wiring import STRONG, edges

_BOOTSTRAPS, _FEWEST_SUBJECTS = 1000, 3
_DRAWS, _DRAWN_CELLS = (32, 256), 10**7  # of states from each sample's levels
_SIGNS = {"activates": 1, "inhibits": -1}


class Score(NamedTuple):
    """Above 0, `value` agrees with the model. It is NaN where it could not be measured."""

    network: str
    measure: Literal["target", "gene", "rules", "rule", "edge"]
    item: str
    value: float = np.nan
    low: float = np.nan
    high: float = np.nan
    baseline: float = np.nan
    subjects: int = 0


def edge_name(regulator: str, gene: str) -> str:
    return f"{regulator} -> {gene}"


def _share_interval(shown: Flags, confidence: float) -> tuple[float, float, float]:
    """A share, and how far below and above it the Wilson interval reaches."""
    from scipy.stats import binomtest

    test = binomtest(int(shown.sum()), len(shown))
    low, high = test.proportion_ci(confidence, "wilson")
    return test.statistic, test.statistic - low, high - test.statistic


def _forecast(network: Network, before: pd.DataFrame, seen: Observations) -> pd.DataFrame:
    """Each measured gene's next level. A gene that was not measured is a coin."""
    rng = np.random.default_rng(0)
    levels = before.reindex(columns=network.nodes).fillna(dict(network.start_chances)).fillna(0.5)
    draws = np.clip(_DRAWN_CELLS // levels.size, *_DRAWS)
    states = (rng.random((draws, *levels.shape)) < levels.to_numpy()).astype(np.uint8)

    def aims(states: Bits) -> Floats:
        chances = network.on_probabilities(states.reshape(-1, len(network)))
        return chances.reshape(states.shape).mean(axis=0)

    aimed = aims(states)
    for gene in (g for g, rule in network.rules.items() if g in rule.regulators):
        # A steady level must not vouch for itself, so another sample's stands in.
        column, blind = network.index[gene], states[:, seen.steady]
        blind[..., column] = rng.permuted(blind[..., column], axis=1)
        aimed[seen.steady, column] = aims(blind)[:, column]
    kept = np.zeros(levels.shape)
    if network.step_length and seen.timing == "real":
        kept = np.exp(-np.outer(seen.elapsed / network.step_length, network.up_rates))
    return kept * levels + (1 - kept) * aimed


@dataclass(frozen=True)
class _Rows:
    """One cohort's observations, on which its network is judged."""

    name: str
    network: Network
    seen: Observations
    confidence: float

    @cached_property
    def _before(self) -> pd.DataFrame:
        seen = self.seen
        table = np.hstack([seen.before, seen.treated])
        return pd.DataFrame(table, columns=[*seen.genes, *seen.treatments])

    @cached_property
    def _after(self) -> pd.DataFrame:
        """Missing where an experiment held the gene."""
        return pd.DataFrame(self.seen.after, columns=list(self.seen.genes)).mask(self.seen.held)

    @cached_property
    def _weights(self) -> Floats:
        """By row: 1, and then its subject's copies in each bootstrap resample."""
        subjects, names = pd.factorize(self.seen.subject)
        chances = np.full(len(names), 1 / len(names))
        copies = np.random.default_rng(0).multinomial(len(names), chances, _BOOTSTRAPS)
        return np.vstack([np.ones(len(names)), copies])[:, subjects]

    def _mean(self, values: pd.Series) -> Floats:
        weights = self._weights * values.notna().to_numpy()
        return weights @ values.fillna(0).to_numpy() / weights.sum(axis=1).clip(min=1)

    def _score(self, blank: Score, values: Floats) -> Score:
        tail = (1 - self.confidence) / 2
        low, high = np.quantile(values[1:], [tail, 1 - tail])
        subjects = len(set(self.seen.subject))
        return blank._replace(value=values[0], low=low, high=high, subjects=subjects)

    def rules(self) -> Iterator[Score]:
        genes = [gene for gene in self.network.rules if gene in self._after]
        after = self._after[genes]
        base = (after - after.mean()) ** 2
        gained = base - (after - _forecast(self.network, self._before, self.seen)[genes]) ** 2
        whole = Score(self.name, "rules", "all genes", baseline=base.mean().mean())
        yield self._score(whole, self._mean(gained.mean(axis=1)))
        for gene, rule in self.network.rules.items():
            blank = Score(self.name, "rule", gene)
            if gene in genes and set(rule.regulators) <= set(self._before):
                blank = self._score(blank, self._mean(gained[gene]))
                blank = blank._replace(baseline=base[gene].mean())
            yield blank

    def edges(self) -> Iterator[Score]:
        for edge in edges(self.network):
            if edge.regulator == edge.gene or edge.effect < STRONG or edge.sign not in _SIGNS:
                continue
            blank = Score(self.name, "edge", edge_name(edge.regulator, edge.gene))
            if edge.regulator in self._before and edge.gene in self._after:
                correlations = self._correlations(edge.regulator, edge.gene)
                blank = self._score(blank, _SIGNS[edge.sign] * correlations)
            yield blank

    def _correlations(self, regulator: str, gene: str) -> Floats:
        """Of the regulator with the gene's next level, beyond the gene's own past."""
        past = self._before[gene] * ~self.seen.steady
        ends = pd.DataFrame({"cause": self._before[regulator], "effect": self._after[gene]})
        free = ends.effect.notna()
        design = np.column_stack([np.ones(len(past)), past, self.seen.steady])[free]
        ends.loc[free] -= design @ np.linalg.lstsq(design, ends[free])[0]
        cause, effect = ends.cause.where(free), ends.effect

        def covariance(first: pd.Series, second: pd.Series) -> Floats:
            return self._mean(first * second) - self._mean(first) * self._mean(second)

        spread = (covariance(cause, cause) * covariance(effect, effect)).clip(min=1e-18)
        return covariance(cause, effect) / np.sqrt(spread)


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
                rows = _Rows(cohort, network, own, self.confidence)
                yield from rows.rules()
                yield from rows.edges()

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
