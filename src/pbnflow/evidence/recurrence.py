"""Whether a network's rules predict, and its edges recur, in observations that it has not seen."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from pbnflow.compiled import Bits, Floats
from pbnflow.inference.observations import Observations
from pbnflow.network.model import Network
from pbnflow.network.wiring import STRONG, edges

_BOOTSTRAPS = 1000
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
class Recurrence:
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
