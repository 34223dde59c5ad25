"""The default learner: every gene is regressed on sets of regulators, and the sets are averaged.

A gene's level moves towards a function of its regulators' levels: all the way from one visit to
the next, and at a rate of its own in real time. A set's evidence pays for each of its terms.
"""

from itertools import product

import numpy as np

from pbnflow.compiled import Floats
from pbnflow.config.learning import Rules
from pbnflow.inference.averaging import AveragedModels, GeneFit, remaining
from pbnflow.inference.flips import FlipCounts
from pbnflow.inference.known_edges import KnownEdges
from pbnflow.inference.mechanism import Basis
from pbnflow.inference.observations import Observations
from pbnflow.inference.offsets import Offsets
from pbnflow.inference.regression import MOST_GENE_TERMS, Regression
from pbnflow.inference.scale import Scale
from pbnflow.inference.search import Likelihood, Models, search
from pbnflow.inference.smoothing import Smoother

# Prior standard deviations of coefficients, in levels.
_SLOPE, _TREATMENT, _CONSTANT = 0.6, 0.6, 0.5
_OCCASIONS = (0.0, 0.05, 0.2)
_LEAST_SWAY = 0.2
_RATES = 8
# In squared errors of a plain guess. It keeps a wide rule from winning on a few odd samples.
_SLACK, _SLACK_IN_REAL_TIME = 4.0, 0.5

_UNDECIDED = 0.08  # a gene is taken to flip if level * (1 - level) is on average below this
_TABULATED_TREATMENTS = 2  # more would leave a truth table no room for genes

_REGULATORS = 1.5  # that a gene is expected to have
_TREATED_SHARE = 0.2
_HUB_DOUBT = 0.5  # the prior's weight, in edges, against a regulator's other edges
_POOLING_ROUNDS = 4


def _rates(observations: Observations) -> Floats:
    """From a gene that barely moves in the longest series to one that settles in the least gap."""
    timed = observations.where(~observations.steady)
    if timed.timing != "real" or not len(timed):
        return np.array([np.inf])
    longest = np.bincount(timed.series, timed.elapsed).max()
    least = timed.elapsed.min()
    # A gene that all but stands still needs no regulator to keep its subjects apart.
    return np.append(
        0.01 / longest, np.geomspace(min(1.5 / longest, 0.3 / least), 3 / least, _RATES)
    )


class _Likelihoods:
    """What the genes' likelihoods have in common."""

    def __init__(self, observations: Observations, scale: Scale) -> None:
        self.observations = observations
        self.smoother, self.offsets = Smoother.fit(observations), Offsets.fit(observations)
        regulators = self.smoother.acting(observations, hindsight=True)
        self.basis = Basis.fit(regulators, len(observations.treatments), len(self.offsets))
        offsets = self.offsets.of(observations)
        self.features = self.basis.features(regulators, observations.treated, offsets).T

        # Levels stretch every gene to one range. A gene that barely moves should explain less.
        self.sways = np.sqrt(scale.spans / scale.spans.max()).clip(min=_LEAST_SWAY)
        occasions = _OCCASIONS if self.offsets else _OCCASIONS[:1]
        self.rates, spreads = np.array(list(product(_rates(observations), occasions))).T
        self.spreads = np.array([self._spreads(spread) for spread in spreads])
        self.kept = remaining(self.rates, observations.elapsed)
        self.strata = np.outer(spreads > 0, self.offsets.numbers(observations))

    def _spreads(self, occasion: float) -> Floats:
        bends = self.features[self.basis.first_bend : self.basis.first_offset]
        can_bend = bends.std(axis=1) > 0.1 * self.basis.spreads
        return np.concatenate(
            [
                _SLOPE * self.sways,
                np.full(self.basis.treatments, _TREATMENT),
                _SLOPE * self.sways**2 * can_bend,
                np.full(len(self.offsets), occasion),
                [_CONSTANT],
            ]
        )

    def of(self, gene: int, signs: Floats) -> Likelihood:
        seen = self.observations
        weights, after = seen.weight * ~seen.held[:, gene], seen.after[:, gene]
        flips = np.mean(after * (1 - after)) < _UNDECIDED
        if flips and np.isinf(self.rates[0]) and len(seen.treatments) <= _TABULATED_TREATMENTS:
            return self._flip_counts(gene, weights, signs.copy())
        return self._regression(gene, weights, signs.copy())

    def _flip_counts(self, gene: int, weights: Floats, signs: Floats) -> FlipCounts:
        seen = self.observations
        states = np.hstack([seen.before > 0.5, seen.treated])
        states[seen.steady, gene] = 0.5  # a steady level must not vouch for itself
        on = seen.after[:, gene] > 0.5
        outcomes = np.column_stack([weights * ~on, weights * on])
        return FlipCounts(states, outcomes, self.strata, self.basis.origins, signs)

    def _regression(self, gene: int, weights: Floats, signs: Floats) -> Regression:
        seen, count = self.observations, max(weights.sum(), 1)
        before, after = seen.before[:, gene], seen.after[:, gene]
        mean = weights @ after / count if weights.any() else 0.5
        if np.isfinite(self.rates[0]):
            slack, guess = _SLACK_IN_REAL_TIME, np.where(seen.steady, mean, before)
        else:
            slack, guess = _SLACK, np.full(len(seen), mean)

        features = self.features.copy()
        features[[[gene], [self.basis.first_bend + gene]], seen.steady] = 0
        moved = after - self.kept * before - (1 - self.kept) * mean
        return Regression(
            features,
            gains=np.sqrt(weights) * (1 - self.kept),
            responses=np.sqrt(weights) * moved,
            spreads=self.spreads / self.sways[gene],
            sways=self.sways,
            mean=float(mean),
            genes=len(seen.genes),
            first_offset=self.basis.first_offset,
            most_terms=MOST_GENE_TERMS + len(seen.treatments) + len(self.offsets),
            weight=float(count),
            slack=float(slack * weights @ (after - guess) ** 2 / count + 1e-4),
            signs=signs,
        )


def _first_chances(usual: Floats, genes: int) -> Floats:
    """By gene and candidate. A gene's own past is as likely to matter as not."""
    chances = np.tile(usual, (genes, 1))
    np.fill_diagonal(chances, 0.5)
    return chances


def _log_odds(chances: Floats, known: KnownEdges) -> Floats:
    """By gene and candidate, from the chances of an edge of which nothing else is known."""
    genes = len(known.odds)
    odds = chances / (1 - chances)
    odds[:, :genes] *= known.odds.T
    return np.log(odds)


def _weights(found: list[Models], usual: Floats, known: KnownEdges, variants: int) -> list[Floats]:
    """Each model's posterior. Genes inform each other's priors: a regulator or treatment that
    reaches many genes is likelier to reach one more, and genes tend to be alike in their
    rates and in whether their own past matters."""
    genes = len(found)
    chances, by_variant = _first_chances(usual, genes), np.ones((genes, variants))
    for _ in range(_POOLING_ROUNDS):
        log_odds, weights = _log_odds(chances, known), []
        reached, used = np.empty_like(chances), np.empty_like(by_variant)
        for gene, models in enumerate(found):
            scores = models.evidence + models.members @ log_odds[gene]
            shares = np.exp(scores - scores.max()) * by_variant[gene, models.variants]
            weights.append(shares / shares.sum())
            reached[gene] = weights[gene] @ models.members
            used[gene] = np.bincount(models.variants, weights[gene], variants)
        persists = reached.diagonal().copy()
        np.fill_diagonal(reached, 0)
        chances = (reached.sum(axis=0) - reached + _HUB_DOUBT) / (genes - 1 + _HUB_DOUBT / usual)
        np.fill_diagonal(chances, (persists.sum() - persists + 0.5) / genes)
        by_variant = used.sum(axis=0) - used + 0.5
    return weights


def average_models(
    observations: Observations, scale: Scale, settings: Rules, known: KnownEdges, seed: int
) -> AveragedModels:
    genes, treatments = len(observations.genes), len(observations.treatments)
    usual = np.repeat([min(_REGULATORS / genes, 0.3), _TREATED_SHARE], [genes, treatments])
    log_odds = _log_odds(_first_chances(usual, genes), known)
    shared = _Likelihoods(observations, scale)
    likelihoods = [shared.of(gene, known.signs[:, gene]) for gene in range(genes)]
    found = [
        search(likelihood, log_odds[gene], known.allowed[:, gene], settings)
        for gene, likelihood in enumerate(likelihoods)
    ]
    weights = _weights(found, usual, known, len(shared.rates))
    fits = [GeneFit(*parts) for parts in zip(likelihoods, found, weights, strict=True)]
    return AveragedModels(
        observations, scale, shared.basis, fits, shared.rates, shared.smoother, shared.offsets, seed
    )
