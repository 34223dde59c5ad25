"""What a learner knows: a network, how sure each edge is, and what experiments would show."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
import pandas as pd

from pbnflow.compiled import Floats
from pbnflow.errors import InputError, suggestion
from pbnflow.inference.observations import Observations, input_name
from pbnflow.inference.scale import Scale
from pbnflow.network.model import Network

STEPS = 15  # the default horizon, by which a hold is taken to have had its effect
PLAUSIBLE_MODELS = 200
_HOLDS_AT_ONCE = 8


class Ensemble(Protocol):
    """Models of how the genes' levels move."""

    @property
    def model_count(self) -> int: ...

    @property
    def steps(self) -> int:
        """So many make a prediction."""

    def advanced(self, levels: Floats, treated: Floats) -> Floats:
        """Levels by case, model and gene, one step later."""


@dataclass(frozen=True)
class Posterior(ABC):
    observations: Observations
    scale: Scale
    edge_probabilities: Floats
    """By regulator and gene."""
    effects: Floats
    """Each edge's mean slope, laid out in the same way."""

    @property
    @abstractmethod
    def network(self) -> Network:
        """The most probable network. Its treatments are inputs that start off."""

    @abstractmethod
    def draw(self, rng: np.random.Generator) -> Network:
        """A network that the data leave plausible."""

    @abstractmethod
    def expected(self, observations: Observations) -> Floats:
        """A forecast of the `after` levels, by row and gene."""

    @property
    @abstractmethod
    def _average(self) -> Ensemble:
        """The mean of its changes is the best prediction."""

    @property
    @abstractmethod
    def _plausible(self) -> Ensemble: ...

    @cached_property
    def edges(self) -> pd.DataFrame:
        """Every ordered pair of two genes, the most probable edge first."""
        genes = np.array(self.observations.genes, object)
        pairs = np.nonzero(~np.eye(len(genes), dtype=bool))
        table = pd.DataFrame(
            {
                "regulator": genes[pairs[0]],
                "gene": genes[pairs[1]],
                "sign": np.sign(self.effects[pairs]).astype(int),
                "probability": self.edge_probabilities[pairs].clip(0, 1),
            }
        )
        return table.sort_values("probability", ascending=False, kind="stable", ignore_index=True)

    def predict(
        self, hold: Mapping[str, int], treatment: str | None = None, confidence: float = 0.95
    ) -> pd.DataFrame:
        """Each gene's change once the hold has taken effect, against no hold, on the scale of the
        user's values. The interval spans the plausible models."""
        holds, treated = self._holds([hold]), self._treated(treatment)
        change = self._changes(self._average, holds, treated)[0].mean(axis=0)
        changes = self._changes(self._plausible, holds, treated)[0]
        low, high = np.quantile(changes, [(1 - confidence) / 2, (1 + confidence) / 2], axis=0)
        columns = {
            "change": change,
            "low": np.minimum(low, change),
            "high": np.maximum(high, change),
        }
        return pd.DataFrame(columns, pd.Index(self.observations.genes, name="gene"))

    def telling_treatment(self, hold: Mapping[str, int]) -> str | None:
        """The treatment under which the hold moves the genes most, if it does so under any."""

        def moved(treatment: str | None) -> float:
            changes = self._changes(self._average, self._holds([hold]), self._treated(treatment))
            return float(abs(changes.mean(axis=1)).sum())

        return max([None, *self.observations.treatments], key=moved)

    def next_experiments(self) -> pd.DataFrame:
        """Single holds, by how much the plausible models disagree on the other genes' levels: the
        root of their summed variances. `readout` is the gene on which they disagree most."""
        genes = self.observations.genes
        table = pd.DataFrame([(g, v) for g in genes for v in (0, 1)], columns=["gene", "value"])
        holds = self._holds([{gene: value} for gene in genes for value in (0, 1)])
        untreated = self._treated(None)
        resting = self._settled(self._plausible, self._holds([{}]), untreated)
        variances = np.vstack(
            [
                (self._settled(self._plausible, some, untreated) - resting).var(axis=1)
                for some in np.array_split(holds, -(-len(holds) // _HOLDS_AT_ONCE))
            ]
        )
        variances[~np.isnan(holds)] = -1
        table.insert(0, "hold", table.gene + "=" + table.value.astype(str))
        table["disagreement"] = np.sqrt(variances.clip(min=0).sum(axis=1))
        table["readout"] = np.array(genes)[variances.argmax(axis=1)]
        return table.sort_values("disagreement", ascending=False, kind="stable", ignore_index=True)

    def _holds(self, holds: list[Mapping[str, int]]) -> Floats:
        """Levels by hold and gene, and NaN where the gene is free."""
        genes = self.observations.genes
        levels = np.full((len(holds), len(genes)), np.nan)
        for row, hold in enumerate(holds):
            for name, value in hold.items():
                gene = self.network.resolve(name, "hold")
                if gene not in genes:
                    raise InputError(f"hold: {gene} is a treatment. Give it as `treatment`.")
                if value not in (0, 1):
                    raise InputError(f"hold: {gene} can be held at 0 or 1; found {value!r}.")
                column = genes.index(gene)
                levels[row, column] = 1 if value else self.scale.absent[column]
        return levels

    def _treated(self, treatment: str | None) -> Floats:
        """With none named, no treatment; or their mean, where no sample went without."""
        names, treated = self.observations.treatments, self.observations.treated
        if not treatment and treated.any(axis=1).all():
            return treated.mean(axis=0)
        node = treatment and input_name(treatment, self.observations.genes)
        if node and node not in names:
            raise InputError(f"treatment: the data have no {node!r}. {suggestion(node, names)}")
        return np.array([name == node for name in names], float)

    def _changes(self, models: Ensemble, holds: Floats, treated: Floats) -> Floats:
        with_none = np.vstack([self._holds([{}]), holds])
        values = self.scale.values_at(self._settled(models, with_none, treated))
        return values[1:] - values[0]

    @cached_property
    def _start(self) -> Floats:
        """The mean levels at which series began, leaving out held ones where there are others."""
        opening = self.observations.opens_series
        free = opening & ~self.observations.held.any(axis=1)
        return self.observations.before[free if free.any() else opening].mean(axis=0)

    def _settled(self, models: Ensemble, holds: Floats, treated: Floats) -> Floats:
        """Levels by hold, model and gene: their mean over the last third of the steps."""
        free, holds = np.isnan(holds[:, None]), holds[:, None]
        levels = np.where(free, np.tile(self._start, (models.model_count, 1)), holds)
        late, late_steps = np.zeros_like(levels), models.steps // 3
        for step in range(models.steps):
            levels = np.where(free, models.advanced(levels, treated), holds)
            if step >= models.steps - late_steps:
                late += levels
        return late / late_steps
