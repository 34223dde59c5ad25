"""The default learner for visits and snapshots: every gene is regressed on sets of regulators, and
the sets are averaged. A set's evidence pays for each of its terms."""

import numpy as np

from pbnflow.compiled import Floats
from pbnflow.config.learning import Rules
from pbnflow.inference.averaging import AveragedModels, GeneFit
from pbnflow.inference.flips import FlipCounts
from pbnflow.inference.hubs import pooled_chances, usual_chances
from pbnflow.inference.known_edges import KnownEdges
from pbnflow.inference.mechanism import Basis
from pbnflow.inference.observations import Observations
from pbnflow.inference.offsets import Offsets
from pbnflow.inference.regression import MOST_GENE_TERMS, Regression
from pbnflow.inference.scale import Scale
from pbnflow.inference.search import Likelihood, Models, search

# Prior standard deviations of coefficients, in levels.
_SLOPE, _TREATMENT, _CONSTANT = 0.6, 0.6, 0.5
_OCCASIONS = (0.0, 0.05, 0.2)
# In squared errors of a plain guess. It keeps a wide rule from winning on a few odd samples.
_SLACK = 4.0

_UNDECIDED = 0.08  # a gene is taken to flip if level * (1 - level) is on average below this
_TABULATED_TREATMENTS = 2  # more would leave a truth table no room for genes

_REGULATORS = 1.5  # that a gene is expected to have
_POOLING_ROUNDS = 4


class _Likelihoods:
    """What the genes' likelihoods have in common."""

    def __init__(self, observations: Observations, scale: Scale) -> None:
        self.observations = observations
        self.offsets, self.sways = Offsets.fit(observations), scale.sways
        levels, treated = observations.before, observations.treated
        self.basis = Basis.fit(levels, len(observations.treatments), len(self.offsets))
        self.features = self.basis.features(levels, treated, self.offsets.of(observations)).T
        occasions = np.array(_OCCASIONS if self.offsets else _OCCASIONS[:1])
        self.spreads = np.array([self._spreads(spread) for spread in occasions])
        self.strata = np.outer(occasions > 0, self.offsets.numbers(observations))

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
        if flips and len(seen.treatments) <= _TABULATED_TREATMENTS:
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
        after = seen.after[:, gene]
        mean = weights @ after / count if weights.any() else 0.5
        features = self.features.copy()
        features[[[gene], [self.basis.first_bend + gene]], seen.steady] = 0
        return Regression(
            features,
            roots=np.sqrt(weights),
            responses=np.sqrt(weights) * (after - mean),
            spreads=self.spreads / self.sways[gene],
            sways=self.sways,
            mean=float(mean),
            genes=len(seen.genes),
            first_offset=self.basis.first_offset,
            most_terms=MOST_GENE_TERMS + len(seen.treatments) + len(self.offsets),
            weight=float(count),
            slack=float(_SLACK * weights @ (after - mean) ** 2 / count + 1e-4),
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
    reaches many genes is likelier to reach one more, and genes tend to be alike in whether
    their own past and the occasions matter."""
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
        chances = pooled_chances(reached, usual)
        np.fill_diagonal(chances, (persists.sum() - persists + 0.5) / genes)
        by_variant = used.sum(axis=0) - used + 0.5
    return weights


def average_models(
    observations: Observations, scale: Scale, settings: Rules, known: KnownEdges, seed: int
) -> AveragedModels:
    genes, usual = len(observations.genes), usual_chances(observations, _REGULATORS)
    log_odds = _log_odds(_first_chances(usual, genes), known)
    shared = _Likelihoods(observations, scale)
    likelihoods = [shared.of(gene, known.signs[:, gene]) for gene in range(genes)]
    found = [
        search(likelihood, log_odds[gene], known.allowed[:, gene], settings)
        for gene, likelihood in enumerate(likelihoods)
    ]
    weights = _weights(found, usual, known, len(shared.spreads))
    fits = [GeneFit(*parts) for parts in zip(likelihoods, found, weights, strict=True)]
    return AveragedModels.of(observations, scale, fits, shared.basis, shared.offsets, seed)
