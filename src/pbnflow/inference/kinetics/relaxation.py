"""Running the sampled models forward, to see where a hold takes each gene."""

from typing import NamedTuple, Self

import numpy as np

from pbnflow.compiled import Floats
from pbnflow.inference.kinetics.curves import Curves
from pbnflow.inference.kinetics.terms import EMPTY, Draws
from pbnflow.inference.posterior import STEPS

_DOUBTFUL = 0.2  # the probability of an edge


class _MeanEffects(NamedTuple):
    """Of some edges, by regulator and gene, to second order in the regulator's extent."""

    centres: Floats
    slopes: Floats
    pulls: Floats

    def pushes(self, extents: Floats) -> Floats:
        distances = extents.clip(0, 1) - self.centres
        return distances @ self.slopes + distances**2 @ self.pulls


class Relaxation(NamedTuple):
    """Models in which every gene goes a part of the way to its aim in each step."""

    draws: Draws
    curves: Curves
    paces: Floats
    """By model and gene."""
    mean_effects: _MeanEffects | None = None
    steps: int = 2 * STEPS

    @property
    def model_count(self) -> int:
        return len(self.paces)

    def advanced(self, levels: Floats, treated: Floats) -> Floats:
        extents, pushes = self.curves.extents(levels), self.draws.pushes(treated)
        if self.mean_effects:
            pushes = pushes + self.mean_effects.pushes(extents)
        aims = self.draws.aims(self.curves.heights, extents, pushes)
        return levels + self.paces * (self.curves.levels(aims) - levels)

    def steadied(self, probabilities: Floats, effects: Floats, usual_levels: Floats) -> Self:
        """Few models have any one doubtful edge, so their mean would depend on the seed. Here such
        an edge acts in every model, by its mean effect."""
        doubtful, centres = probabilities < _DOUBTFUL, self.curves.extents(usual_levels)
        # An effect of either sign can only take a gene far where it has room: towards the middle.
        pulls = probabilities * (0.5 - centres)
        regulators, genes = self.draws.regulators, np.arange(len(centres))[:, None]
        others = np.where(doubtful[regulators, genes], EMPTY, regulators)
        mean_effects = _MeanEffects(centres, effects * doubtful, np.where(doubtful, pulls, 0))
        return self._replace(
            draws=self.draws._replace(regulators=others), mean_effects=mean_effects
        )
