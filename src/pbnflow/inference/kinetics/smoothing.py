"""Regulators' levels with less measurement noise, borrowed from their neighbours in time.

A regression on noisy regulators takes in any gene that is correlated with them, to average the
noise away. So each gene is first treated as a slowly wandering level plus independent noise.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Self

import numpy as np

from pbnflow.compiled import Floats, Ints
from pbnflow.inference.observations import Observations

_FEWEST_STEPS = 3  # a shorter series cannot tell noise from change
_MOST_STEPS = 50  # a longer one is smoothed in pieces, as the cost is cubic
_LAG = 0.8  # in a series' least gaps: a gene acts through its protein, which trails it
# The correlation of successive levels, and the share of the variance that is not noise.
_MEMORY, _SIGNAL = np.array(
    list(product((0.5, 0.7, 0.8, 0.9, 0.95), (0.1, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99)))
).T[:, :, None, None]


def _courses(observations: Observations) -> Iterator[tuple[Ints, Floats]]:
    """The long series, those of one length together: their rows by time and series, and their
    levels by time, series and gene."""
    opens, row = observations.opens_series, np.arange(len(observations))
    steps_taken = row - np.maximum.accumulate(row * opens)
    firsts = np.flatnonzero(steps_taken % _MOST_STEPS == 0)
    lengths = np.diff(firsts, append=len(observations))
    for length in np.unique(lengths[lengths >= _FEWEST_STEPS]):
        rows = firsts[lengths == length] + np.arange(length)[:, None]
        yield rows, np.concatenate([observations.before[rows], observations.after[rows[-1:]]])


def _covariances(times: int) -> tuple[Floats, Floats]:
    """For each kind of gene, the true levels' covariance, and what whitens the measured ones."""
    lags = abs(np.arange(times)[:, None] - np.arange(times))
    true = _SIGNAL * _MEMORY**lags
    return true, np.linalg.inv(np.linalg.cholesky(true + (1 - _SIGNAL) * np.eye(times)))


@dataclass(frozen=True)
class Smoother:
    means: Floats
    kinds: Floats
    """The probability of each kind (row) for each gene."""

    @classmethod
    def fit(cls, observations: Observations) -> Self:
        means = observations.before.mean(axis=0)
        squares = np.full((len(_SIGNAL), len(means)), 1e-12)
        log_volume, count = np.zeros((len(_SIGNAL), 1)), 0
        for _, levels in _courses(observations):
            times, series, _ = levels.shape
            whitening = _covariances(times)[1]
            squares += (np.tensordot(whitening, levels - means, 1) ** 2).sum(axis=(1, 2))
            log_volume += series * np.log(whitening.diagonal(0, 1, 2)).sum(axis=1, keepdims=True)
            count += times * series
        likelihood = log_volume - count / 2 * np.log(squares)
        kinds = np.exp(likelihood - likelihood.max(axis=0))
        return cls(means, kinds / kinds.sum(axis=0))

    def acting(self, observations: Observations, hindsight: bool) -> Floats:
        """The levels that drive each row's change. A forecast must do without `hindsight`."""
        smoothed = observations.before.copy()
        for rows, levels in _courses(observations):
            true, whitening = _covariances(len(levels))
            news = true @ whitening.transpose(0, 2, 1)  # what each new sample says of each level
            weights = (news if hindsight else np.tril(news)) @ whitening
            by_gene = np.tensordot(self.kinds.T, weights, 1)
            course = self.means + np.einsum("gtu,usg->tsg", by_gene, levels - self.means)
            for series, own in enumerate(rows.T):
                relayed = _relayed(observations.elapsed[own], hindsight)
                smoothed[own] = relayed @ course[:, series]
        return np.where(observations.held, observations.before, smoothed)


def _relayed(gaps: Floats, hindsight: bool) -> Floats:
    """By gap and sample, the sample's share in the protein's mean level across the gap."""
    paces = gaps / (_LAG * gaps.min())
    kept = np.exp(-paces)
    recency = 1 / (1 - kept) - 1 / paces  # how much a gap's end counts against its start
    samples = np.eye(len(gaps) + 1)
    proteins = samples.copy()
    for gap in range(len(gaps)):
        source = (1 - recency[gap]) * samples[gap] + recency[gap] * samples[gap + 1]
        proteins[gap + 1] = kept[gap] * proteins[gap] + (1 - kept[gap]) * source
    shares = (proteins[:-1] + proteins[1:]) / 2
    if hindsight:
        return shares
    return np.tril(shares) + shares.diagonal(1)[:, None] * samples[:-1]
