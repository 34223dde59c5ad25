"""From observations to each gene's regression."""

from itertools import product

import numpy as np

from pbnflow.compiled import Floats
from pbnflow.inference.kinetics.curves import Curves
from pbnflow.inference.kinetics.hidden import HiddenCauses
from pbnflow.inference.kinetics.regression import Course
from pbnflow.inference.kinetics.smoothing import Smoother
from pbnflow.inference.kinetics.terms import PAIRS, SLOTS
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

        self.hidden = HiddenCauses.fit(observations, self.offsets, acting)
        passing = self.hidden.passing(self.smoother.acting(observations, hindsight=False))
        self._hidden_inputs = np.hstack([self.hidden.lasting(observations, acting), passing])

    @property
    def hidden_count(self) -> int:
        """So many inputs follow the treatments, the lasting ones first."""
        return self._hidden_inputs.shape[1]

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
        inputs = np.vstack([seen.treated.T, self._hidden_inputs[gene]])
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
