"""The result for real times: a sample of the models that the data leave plausible."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pbnflow.compiled import Floats, Ints
from pbnflow.inference.kinetics.courses import Courses
from pbnflow.inference.kinetics.relaxation import Relaxation
from pbnflow.inference.kinetics.terms import EMPTY, FIRST_INPUT, Draws
from pbnflow.inference.observations import Observations
from pbnflow.inference.posterior import PLAUSIBLE_MODELS, STEPS, Posterior
from pbnflow.inference.rounding import rounded_rule
from pbnflow.network.minimise import MAX_REGULATORS
from pbnflow.network.model import Network, Rates
from pbnflow.network.rule import Rule

_FASTEST = 5.0  # updates a step; a faster gene looks the same, and slows the solvers
_FORECASTING_MODELS = 100


@dataclass(frozen=True)
class KineticModels(Posterior):
    courses: Courses
    draws: Draws
    """By model and gene."""

    @cached_property
    def network(self) -> Network:
        genes = range(len(self.observations.genes))
        return self._network([self._with_likeliest_regulators(gene) for gene in genes])

    def draw(self, rng: np.random.Generator) -> Network:
        models, genes = self.draws.variants.shape
        return self._network(list(rng.integers(models, size=(genes, 1))))

    def expected(self, observations: Observations) -> Floats:
        forecast = self._forecast(observations)
        return (forecast + self.courses.offsets.of(observations) @ self._offsets).clip(0, 1)

    def _forecast(self, observations: Observations) -> Floats:
        curves = self.courses.curves
        acting = self.courses.smoother.acting(observations, hindsight=False)
        extents = curves.extents(acting)[:, None]
        hidden = self.courses.hidden.lasting(observations, acting)
        treated = observations.treated_with(self.observations.treatments)
        first_hidden = FIRST_INPUT + treated.shape[1]
        total = np.zeros_like(acting)
        for model in range(_FORECASTING_MODELS):
            draw = self.draws.at([model])
            loadings = draw.coefficients[..., first_hidden : first_hidden + hidden.shape[1]]
            pushes = draw.pushes(treated) + np.einsum("gir,mgi->rmg", hidden, loadings)
            aims = draw.aims(curves.heights, extents, pushes)[:, 0]
            kept = np.exp(-np.outer(observations.elapsed, self._rates[model]))
            total += kept * observations.before + (1 - kept) * curves.levels(aims)
        return total / _FORECASTING_MODELS

    @cached_property
    def _offsets(self) -> Floats:
        """By occasion and gene, the forecast's mean error, shrunk as if by one more series."""
        seen = self.observations
        weights = self.courses.offsets.of(seen).T * seen.weight
        errors = (seen.after - self._forecast(seen)) * ~seen.held
        return weights @ errors / (weights.sum(axis=1, keepdims=True) + 1)

    @cached_property
    def _rates(self) -> Floats:
        """By model and gene, per unit of time."""
        return self.courses.rates[self.draws.variants]

    @cached_property
    def _step_length(self) -> float:
        """A round length, of which the default horizon spans the longest series."""
        return float(f"{self.observations.longest_series / STEPS:.1g}")

    @cached_property
    def _average(self) -> Relaxation:
        usual = self.observations.before.mean(axis=0)
        return self._relaxation(np.s_[:]).steadied(self.edge_probabilities, self.effects, usual)

    @cached_property
    def _plausible(self) -> Relaxation:
        return self._relaxation(np.s_[:PLAUSIBLE_MODELS])

    def _relaxation(self, models: slice) -> Relaxation:
        """A gene goes half of its way at most, or the steps would overshoot."""
        paces = -np.expm1(-2 * self._step_length * self._rates[models])
        return Relaxation(self.draws.at(models), self.courses.curves, paces.clip(max=0.5))

    def _with_likeliest_regulators(self, gene: int) -> Ints:
        """The models that have the gene's commonest set of regulators."""
        sets = [frozenset(slots) for slots in self.draws.regulators[:, gene].tolist()]
        [(commonest, _)] = Counter(sets).most_common(1)
        return np.flatnonzero([regulators == commonest for regulators in sets])

    def _network(self, by_gene: list[Ints]) -> Network:
        """Each gene follows the mean of some models, which agree on its regulators."""
        seen, rules, rates = self.observations, {}, {}
        for (gene, name), models in zip(enumerate(seen.genes), by_gene, strict=True):
            rules[name] = self._rule(gene, models)
            per_step = np.median(self._rates[models, gene]) * self._step_length
            rate = float(f"{min(per_step, _FASTEST):.2g}")
            rates[name] = Rates(rate, rate)
        return Network(
            rules,
            seen.genes + seen.treatments,
            rates=rates,
            start_chances=dict.fromkeys(seen.treatments, 0.0),
            step_length=self._step_length,
            time_unit=seen.time_unit,
            inferred=True,
        )

    def _rule(self, gene: int, models: Ints) -> Rule:
        """The gene's aim, with each node that it reads fully off or on."""
        seen, curves = self.observations, self.courses.curves
        names, genes = seen.genes + seen.treatments, len(seen.genes)
        draws = self.draws.at((models[:, None], [gene]))
        regulators = sorted(set(draws.regulators[0, 0].tolist()) - {EMPTY})
        treatments = _usual(draws.pushes(np.eye(len(seen.treatments)))[..., 0])
        nodes = regulators + sorted(genes + treatments[: MAX_REGULATORS - len(regulators)])

        corners = np.zeros((2 ** len(nodes), len(names)))
        corners[:, nodes] = list(np.ndindex(*[2] * len(nodes)))
        extents = curves.extents(corners[:, None, :genes]).repeat(len(models), axis=1)
        aims = draws.aims(curves.heights, extents, draws.pushes(corners[:, genes:])).mean(axis=1)
        chances = curves.levels(aims)[:, gene].clip(0, 1)
        return rounded_rule(chances, tuple(names[node] for node in nodes))


def _usual(effects: Floats) -> Ints:
    """From effects by treatment and model: the treatments that most have, the strongest first."""
    usual = np.flatnonzero((effects != 0).mean(axis=1) > 0.5)
    return usual[np.argsort(-abs(effects[usual].mean(axis=1)))]
