"""Finding the sets of regulators that hold a gene's posterior, without trying them all."""

from typing import NamedTuple

import numpy as np

from pbnflow.compiled import Flags, Floats, Ints
from pbnflow.config.learning import Rules
from pbnflow.inference.flips import FlipCounts
from pbnflow.inference.regression import Regression

_BEAM = 8  # models whose neighbours are tried in one round
_ROUNDS = 12
_WINDOW = 6.0  # a model whose log posterior is so far below the best leads nowhere
_PAIRED = 24  # among so many genes every pair is tried, as XOR shows in neither gene alone
_KEPT = 2000

Likelihood = Regression | FlipCounts


class Models(NamedTuple):
    members: Flags
    """By model and candidate."""
    variants: Ints
    evidence: Floats

    def at(self, chosen: Ints) -> "Models":
        return Models(self.members[chosen], self.variants[chosen], self.evidence[chosen])


class _Search:
    def __init__(self, likelihood: Likelihood, log_odds: Floats, most_regulators: int) -> None:
        self.likelihood, self.log_odds, self.most_regulators = likelihood, log_odds, most_regulators
        self.variants = np.arange(likelihood.variant_count)
        self.found = Models(np.empty((0, len(log_odds)), bool), np.empty(0, np.int64), np.empty(0))
        self.scores = np.empty(0)
        # A model's key is a sum of random numbers, one for each member, and its variant.
        self._codes = np.random.default_rng(0).integers(2**56, size=len(log_odds))
        self._keys = np.empty(0, np.int64)

    def add(self, members: Flags, variants: Ints) -> None:
        """Score those of these models that are new, and not too wide."""
        known = len(self._keys)
        keys = np.concatenate([self._keys, members @ self._codes + variants])
        firsts = np.unique(keys, return_index=True)[1]
        new = firsts[firsts >= known] - known
        new = new[members[new, : self.likelihood.regulators].sum(axis=1) <= self.most_regulators]
        members, variants = members[new], variants[new]
        scored = Models(members, variants, self.likelihood.evidence(members, variants))
        self.found = Models._make(
            np.concatenate(both) for both in zip(self.found, scored, strict=True)
        )
        self.scores = np.concatenate([self.scores, scored.evidence + members @ self.log_odds])
        self._keys = np.concatenate([self._keys, keys[known + new]])

    def add_neighbours(self, models: Ints, changes: Flags) -> None:
        """Each model with each row of `changes` flipped, and in each variant."""
        members, variants, _ = self.found.at(models)
        flipped = (members[:, None] ^ changes).reshape(-1, members.shape[1])
        self.add(
            np.concatenate([flipped, members.repeat(len(self.variants), axis=0)]),
            np.concatenate([variants.repeat(len(changes)), np.tile(self.variants, len(models))]),
        )

    def best(self, count: int) -> Ints:
        return np.argsort(-self.scores, kind="stable")[:count]


def search(likelihood: Likelihood, log_odds: Floats, allowed: Flags, settings: Rules) -> Models:
    """The best models, by climbing from all the good ones found so far. `log_odds` are each
    candidate's prior odds of being in the model."""
    climb = _Search(likelihood, log_odds, settings.max_regulators)
    singles = np.eye(len(log_odds), dtype=bool)
    genes = np.flatnonzero(allowed)
    treatments = np.arange(len(allowed), len(log_odds))

    middle = np.full(len(genes), len(climb.variants) // 2)
    alone = likelihood.evidence(singles[genes], middle) + log_odds[genes]
    pool = genes[np.argsort(-alone, kind="stable")[: settings.pool]]
    first, second = np.triu_indices(min(len(pool), _PAIRED))
    starts = np.vstack([np.zeros_like(singles[0]), singles[pool[first]] | singles[pool[second]]])
    climb.add(starts, np.full(len(starts), len(climb.variants) // 2))

    changes = singles[np.concatenate([pool, treatments])]
    expanded: set[int] = set()
    for _ in range(_ROUNDS):
        floor = climb.scores.max() - _WINDOW
        leaders = [k for k in climb.best(3 * _BEAM).tolist() if climb.scores[k] > floor]
        fresh = [k for k in leaders if k not in expanded][:_BEAM]
        if not fresh:
            break
        expanded.update(fresh)
        climb.add_neighbours(np.array(fresh), changes)
    return climb.found.at(climb.best(_KEPT))
