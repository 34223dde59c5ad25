"""The result for visits and snapshots: each gene's models, weighted by their posterior."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from pbnflow.compiled import Floats, Ints
from pbnflow.inference.mechanism import Basis, Mechanism, Terms
from pbnflow.inference.observations import Observations
from pbnflow.inference.offsets import Offsets
from pbnflow.inference.posterior import PLAUSIBLE_MODELS, Posterior
from pbnflow.inference.rounding import rounded_rule
from pbnflow.inference.scale import Scale
from pbnflow.inference.search import Likelihood, Models
from pbnflow.network.minimise import MAX_REGULATORS
from pbnflow.network.model import Network
from pbnflow.network.rule import Rule


class GeneFit(NamedTuple):
    likelihood: Likelihood
    models: Models
    weights: Floats

    def terms(self, chosen: Ints, rng: np.random.Generator | None = None) -> Terms:
        return self.likelihood.terms(self.models.members[chosen], self.models.variants[chosen], rng)

    def average(self, least_weight: float = 0) -> Terms:
        chosen = np.flatnonzero(self.weights >= least_weight * self.weights.max())
        return self.terms(chosen).averaged(self.weights[chosen] / self.weights[chosen].sum())

    def most_probable(self) -> Terms:
        """The likeliest set of regulators over all variants, in its likeliest variant."""
        numbers: dict[bytes, int] = {}
        sets = np.array(
            [numbers.setdefault(m.tobytes(), len(numbers)) for m in self.models.members]
        )
        likeliest = sets == np.bincount(sets, self.weights).argmax()
        return self.terms((self.weights * likeliest).argmax(keepdims=True))

    def drawn(self, count: int, rng: np.random.Generator) -> Terms:
        return self.terms(self.weights.cumsum()[:-1].searchsorted(rng.random(count)), rng)


@dataclass(frozen=True)
class AveragedModels(Posterior):
    fits: list[GeneFit]
    mean: Mechanism
    """Each gene's models, summed by their weights."""
    offsets: Offsets
    seed: int

    @classmethod
    def of(
        cls,
        observations: Observations,
        scale: Scale,
        fits: list[GeneFit],
        basis: Basis,
        offsets: Offsets,
        seed: int,
    ) -> Self:
        mean = Mechanism.of([fit.average() for fit in fits], basis)
        edges = np.array([fit.weights @ fit.models.members for fit in fits]).T
        return cls(observations, scale, edges, mean.slopes(), fits, mean, offsets, seed)

    @cached_property
    def network(self) -> Network:
        return self._network([fit.most_probable() for fit in self.fits])

    def draw(self, rng: np.random.Generator) -> Network:
        models = rng.integers(PLAUSIBLE_MODELS, size=len(self.fits)).tolist()
        return self._network(list(map(Terms.of_model, self._drawn, models)))

    def expected(self, observations: Observations) -> Floats:
        basis, treated = self.mean.basis, observations.treated_with(self.observations.treatments)
        features = basis.features(observations.before, treated, self.offsets.of(observations))
        likely = Mechanism.of([fit.average(least_weight=1e-3) for fit in self.fits], basis)
        aims = likely.aims(features[:, None])[:, 0]
        for gene in range(len(self.fits)) if observations.steady.any() else ():
            # A steady level must not vouch for itself.
            blind = features[observations.steady, None]
            blind[..., [gene, basis.first_bend + gene]] = 0
            aims[observations.steady, gene] = likely.aims(blind)[:, 0, gene]
        return aims.clip(0, 1)

    @property
    def _average(self) -> Mechanism:
        return self.mean

    @cached_property
    def _drawn(self) -> list[Terms]:
        rng = np.random.default_rng(self.seed)
        return [fit.drawn(PLAUSIBLE_MODELS, rng) for fit in self.fits]

    @cached_property
    def _plausible(self) -> Mechanism:
        return Mechanism.of(self._drawn, self.mean.basis, PLAUSIBLE_MODELS)

    def _network(self, by_gene: list[Terms]) -> Network:
        genes, treatments = self.observations.genes, self.observations.treatments
        rules = dict(zip(genes, map(self._rule, by_gene), strict=True))
        starts = dict.fromkeys(treatments, 0.0)
        return Network(rules, genes + treatments, start_chances=starts, inferred=True)

    def _rule(self, terms: Terms) -> Rule:
        nodes = self.observations.genes + self.observations.treatments
        inputs, chances = terms.table(self.mean.basis, MAX_REGULATORS)
        return rounded_rule(chances, tuple(nodes[node] for node in inputs))
