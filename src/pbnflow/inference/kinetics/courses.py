"""From observations to each gene's regression."""

from itertools import product

import numpy as np

from pbnflow.compiled import Floats
from pbnflow.inference.kinetics.curves import Curves
from pbnflow.inference.kinetics.regression import Course
from pbnflow.inference.kinetics.smoothing import Smoother
from pbnflow.inference.kinetics.terms import PAIRS, SLOTS
from pbnflow.inference.kinetics.traits import Traits
from pbnflow.inference.observations import Observations
from pbnflow.inference.offsets import Offsets
from pbnflow.inference.scale import Scale

# Prior standard deviations of coefficients, in extents.
_REGULATOR, _CONSTANT, _PRODUCT, _INPUT = 0.6, 0.5, 0.8, 0.4
_OFFSET_SPREADS = (0.0, 0.7, 3.0)  # against the noise
_RATES = 8
_TRUST = 0.8  # a row counts as less than one: no model is the truth, and its errors persist
_SLACK = 0.5  # in squared errors of a plain guess


def _rates(observations: Observations) -> Floats:
    """From a gene that barely moves in the longest series to one that settles in the least gap."""
    longest, least = observations.longest_series, observations.elapsed.min()
    moving = np.geomspace(min(1.5 / longest, 0.3 / least), 3 / least, _RATES)
    # A gene that all but stands still needs no regulator to keep its subjects apart.
    return np.append(0.01 / longest, moving)


class Courses:
    """What the genes' regressions have in common."""

    def __init__(self, observations: Observations, scale: Scale) -> None:
        self.observations = observations
        self.smoother, self.offsets = Smoother.fit(observations), Offsets.fit(observations)
        acting = self.smoother.acting(observations, hindsight=True)
        self.curves = Curves.fit(acting, scale)
        offset_spreads = _OFFSET_SPREADS if self.offsets else _OFFSET_SPREADS[:1]
        variants = np.array(list(product(_rates(observations), offset_spreads)))
        self.rates, self._offset_spreads = variants.T

        self._heights = self.curves.at(acting)
        self._occasions = self.offsets.numbers(observations)
        self._kept = np.exp(-np.outer(self.rates, observations.elapsed))
        self._before = self.curves.extents(observations.before)
        self._after = self.curves.extents(observations.after)
        self._traits = Traits.fit(observations)
        self._usual = self.offsets.means(observations, acting)
        self._hidden = np.hstack([self.traits(observations, acting), self._passing_causes()])

    @property
    def hidden_inputs(self) -> int:
        """They follow the treatments: each trait, and then its passing part."""
        return 2 * len(self._traits)

    def traits(self, observations: Observations, acting: Floats) -> Floats:
        """By gene, trait and row."""
        return self._traits.scores(acting - self._usual[self.offsets.numbers(observations)])

    def _passing_causes(self) -> Floats:
        """The same scores, of what is new in each sample. No forecast can know them."""
        seen = self.observations
        past, after = (
            levels - self.offsets.means(seen, levels)[self._occasions]
            for levels in (self.smoother.acting(seen, hindsight=False), seen.after)
        )
        slopes = (after * past).sum(axis=0) / ((past**2).sum(axis=0) + 1e-9)
        return self._traits.scores((after - slopes * past) * ~seen.steady[:, None])

    def of(self, gene: int) -> Course:
        seen, kept = self.observations, self._kept
        before, after = self._before[:, gene], self._after[:, gene]
        weights = _TRUST * seen.weight * ~seen.held[:, gene]
        total = max(weights.sum(), 1)
        mean = np.average(after, weights=weights) if weights.any() else 0.5
        guess = np.where(seen.steady, mean, before)

        # An offset inflates the variance of its occasion's mean, which is shrunk to make up for it.
        sizes = np.bincount(self._occasions, weights * (self._occasions > 0))
        inflation = 1 + np.outer(self._offset_spreads**2, sizes)
        shrinkage = (1 - inflation**-0.5) / sizes.clip(min=1e-9)
        inputs = np.vstack([seen.treated.T, self._hidden[gene]])
        counts = [SLOTS, 1, len(PAIRS), len(inputs)]
        return Course(
            self._heights,
            inputs=np.ascontiguousarray(inputs),
            spreads=np.repeat([_REGULATOR, _CONSTANT, _PRODUCT, _INPUT], counts),
            gains=np.sqrt(weights) * (1 - kept),
            responses=np.sqrt(weights) * (after - kept * before - (1 - kept) * mean),
            mean=float(mean),
            occasions=self._occasions,
            sharing=np.sqrt(weights * shrinkage.take(self._occasions, axis=1)),
            offset_costs=np.log(inflation).sum(axis=1) / 2,
            weight=float(total),
            slack=float(_SLACK * weights @ (after - guess) ** 2 / total + 1e-5),
        )
