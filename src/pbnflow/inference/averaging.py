"""The default learner's result: each gene's models, weighted by their posterior."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from pbnflow.compiled import Floats, Ints
from pbnflow.inference.mechanism import Mechanism, Terms
from pbnflow.inference.observations import Observations
from pbnflow.inference.offsets import Offsets
from pbnflow.inference.posterior import PLAUSIBLE_MODELS, STEPS, Posterior
from pbnflow.inference.search import Likelihood, Models
from pbnflow.inference.smoothing import Smoother
from pbnflow.network.minimise import MAX_REGULATORS
from pbnflow.network.model import Network, Rates
from pbnflow.network.rule import Rule

_LEAST_PERCENT = 2  # no rule is certain
_FASTEST = 5.0  # updates a step; a faster gene looks the same, and slows the solvers


class Picked(NamedTuple):
    """Some of one gene's models, with their coefficients."""

    terms: Terms
    variants: Ints


class GeneFit(NamedTuple):
    likelihood: Likelihood
    models: Models
    weights: Floats

    def terms(self, chosen: Ints, rng: np.random.Generator | None = None) -> Terms:
        return self.likelihood.terms(self.models.members[chosen], self.models.variants[chosen], rng)

    def average(self, least_weight: float = 0) -> Terms:
        chosen = np.flatnonzero(self.weights >= least_weight * self.weights.max())
        return self.terms(chosen).averaged(self.weights[chosen] / self.weights[chosen].sum())

    def most_probable(self) -> Picked:
        """The likeliest set of regulators over all variants, in its likeliest variant."""
        numbers: dict[bytes, int] = {}
        sets = np.array(
            [numbers.setdefault(m.tobytes(), len(numbers)) for m in self.models.members]
        )
        likeliest = sets == np.bincount(sets, self.weights).argmax()
        return self._picked((self.weights * likeliest).argmax(keepdims=True), None)

    def drawn(self, count: int, rng: np.random.Generator) -> Picked:
        return self._picked(self.weights.cumsum()[:-1].searchsorted(rng.random(count)), rng)

    def _picked(self, chosen: Ints, rng: np.random.Generator | None) -> Picked:
        return Picked(self.terms(chosen, rng), self.models.variants[chosen])


def remaining(rates: Floats, elapsed: Floats) -> Floats:
    """By rate and row, the share of a gene's level that is left over from before."""
    return np.exp(-np.outer(rates, elapsed))


@dataclass(frozen=True)
class AveragedModels(Posterior):
    fits: list[GeneFit]
    rates: Floats
    """Each variant's, per unit of time: infinite where a visit is one step."""
    smoother: Smoother
    offsets: Offsets
    seed: int

    @cached_property
    def network(self) -> Network:
        return self._network([fit.most_probable() for fit in self.fits], [0] * len(self.fits))

    def draw(self, rng: np.random.Generator) -> Network:
        models = rng.integers(PLAUSIBLE_MODELS, size=len(self.fits))
        return self._network(self._drawn, models.tolist())

    def expected(self, observations: Observations) -> Floats:
        treated = np.zeros((len(observations), self.basis.treatments))
        for column, name in enumerate(self.observations.treatments):
            if name in observations.treatments:
                treated[:, column] = observations.treated[:, observations.treatments.index(name)]
        regulators = self.smoother.acting(observations, hindsight=False)
        features = self.basis.features(regulators, treated, self.offsets.of(observations))
        likely = Mechanism.of([fit.average(least_weight=1e-3) for fit in self.fits])
        aims = likely.aims(features[:, None])[:, 0]
        for gene in range(len(self.fits)) if observations.steady.any() else ():
            # A steady level must not vouch for itself.
            blind = features[observations.steady, None]
            blind[..., [gene, self.basis.first_bend + gene]] = 0
            aims[observations.steady, gene] = likely.aims(blind)[:, 0, gene]

        kept = self._remaining(observations.elapsed)
        return (kept * observations.before + (1 - kept) * aims).clip(0, 1)

    def _remaining(self, elapsed: Floats) -> Floats:
        """By gap and gene, averaged over the gene's rates."""
        variants = [np.bincount(f.models.variants, f.weights, len(self.rates)) for f in self.fits]
        return (np.array(variants) @ remaining(self.rates, elapsed)).T

    @cached_property
    def _paces(self) -> Floats:
        """In real time, a gene goes half of its way at most, or the steps would overshoot."""
        if self.observations.timing != "real":
            return super()._paces
        return (1 - self._remaining(np.array([2 * (self._step_length or 1)]))[0]).clip(max=0.5)

    @property
    def _edge_probabilities(self) -> Floats:
        return np.array([fit.weights @ fit.models.members for fit in self.fits]).T

    @cached_property
    def _average(self) -> Mechanism:
        return Mechanism.of([fit.average() for fit in self.fits])

    @cached_property
    def _drawn(self) -> list[Picked]:
        rng = np.random.default_rng(self.seed)
        return [fit.drawn(PLAUSIBLE_MODELS, rng) for fit in self.fits]

    @cached_property
    def _plausible(self) -> Mechanism:
        return Mechanism.of([picked.terms for picked in self._drawn], PLAUSIBLE_MODELS)

    @cached_property
    def _step_length(self) -> float | None:
        """A round length, of which the default horizon spans the longest series."""
        timed = self.observations.where(~self.observations.steady)
        if timed.timing != "real" or not len(timed):
            return None
        return float(f"{np.bincount(timed.series, timed.elapsed).max() / STEPS:.1g}")

    def _network(self, by_gene: list[Picked], models: list[int]) -> Network:
        genes, treatments = self.observations.genes, self.observations.treatments
        rules, rates = {}, {}
        for gene, picked, model in zip(genes, by_gene, models, strict=True):
            rules[gene] = self._rule(picked.terms.of_model(model))
            if self._step_length:
                per_step = self.rates[picked.variants[model]] * self._step_length
                rate = float(f"{min(per_step, _FASTEST):.2g}")
                rates[gene] = Rates(rate, rate)
        return Network(
            rules,
            genes + treatments,
            rates=rates,
            start_chances=dict.fromkeys(treatments, 0.0),
            step_length=self._step_length,
            time_unit=self.observations.time_unit if self._step_length else "",
            inferred=True,
        )

    def _rule(self, terms: Terms) -> Rule:
        """Chances are rounded, to keep it short."""
        nodes = self.observations.genes + self.observations.treatments
        inputs, chances = terms.table(self.basis, MAX_REGULATORS)
        grid = 1 if len(inputs) <= 2 else 5
        percents = tuple(grid * round(100 * chance / grid) for chance in chances.tolist())
        return _rule_of(percents, tuple(nodes[node] for node in inputs))


@lru_cache(maxsize=4096)
def _rule_of(percents: tuple[int, ...], regulators: tuple[str, ...]) -> Rule:
    return Rule.from_chances(
        np.clip(percents, _LEAST_PERCENT, 100 - _LEAST_PERCENT) / 100, regulators
    )
