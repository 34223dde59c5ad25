"""Counting how often a gene that is either on or off was on, in each row of a truth table.

Such a gene errs by flips. A regression takes a flip for a huge error, and adds a regulator to
explain it. Here each row has its own chance, with a Beta prior, and an unseen row stays uncertain.
"""

from math import lgamma
from typing import NamedTuple

import numpy as np

from pbnflow.compiled import Flags, Floats, Ints, kernel, kernel_part
from pbnflow.inference.known_edges import sign_evidence
from pbnflow.inference.mechanism import FACTORS, Terms

_PSEUDOCOUNT = 0.3  # below 1, so most rows are expected to be nearly decided
_ROWS = 2**FACTORS


class Tally(NamedTuple):
    """A model is a set of candidates, which are genes and then treatments, and a variant, which
    says whether each occasion has a table of its own."""

    states: Floats
    """By observation and candidate, the chance that it was on."""
    outcomes: Floats
    """By observation, the weight with which the gene was off and on."""
    strata: Ints
    """By variant and observation, the table that it is counted in."""
    centres: Floats
    signs: Floats
    """What a prior says of each gene's effect: 1, -1 or 0."""

    @property
    def variant_count(self) -> int:
        return len(self.strata)

    @property
    def regulators(self) -> int:
        """So many of the candidates count towards the limit on regulators."""
        return len(self.centres)

    def evidence(self, members: Flags, variants: Ints) -> Floats:
        """The log of each model's marginal likelihood."""
        return _evidence(*self[:3], self.signs, members, variants)

    def terms(
        self, members: Flags, variants: Ints, rng: np.random.Generator | None = None
    ) -> Terms:
        """Each model's table over all occasions: its mean chances or, given `rng`, a draw."""
        off, on = _pooled(self.states, self.outcomes, members)
        chances = on / (on + off) if rng is None else rng.beta(on, off)
        return Terms.of_tables(chances, members, self.centres)


@kernel_part
def _count(
    states: Floats, outcomes: Floats, strata: Ints, inputs: Ints, shares: Floats, counts: Floats
) -> None:
    """Add to counts by outcome, stratum and row. The first input is a row's lowest bit."""
    for seen in range(len(states)):
        shares[0], rows = 1.0, 1
        for candidate in inputs:
            for row in range(rows):
                shares[rows + row] = shares[row] * states[seen, candidate]
                shares[row] -= shares[rows + row]
            rows *= 2
        for row in range(rows):
            counts[0, strata[seen], row] += shares[row] * outcomes[seen, 0]
            counts[1, strata[seen], row] += shares[row] * outcomes[seen, 1]


@kernel
def _pooled(states: Floats, outcomes: Floats, members: Flags) -> Floats:
    """Counts, with the prior's, by outcome, model and row."""
    counts, shares = np.full((2, len(members), _ROWS), _PSEUDOCOUNT), np.empty(_ROWS)
    for model in range(len(members)):
        own = np.full(len(states), model)
        _count(states, outcomes, own, np.flatnonzero(members[model]), shares, counts)
    return counts


@kernel_part
def _log_beta(off: float, on: float) -> float:
    return (
        lgamma(off + _PSEUDOCOUNT) + lgamma(on + _PSEUDOCOUNT) - lgamma(off + on + 2 * _PSEUDOCOUNT)
    )


@kernel_part
def _effect(counts: Floats, bit: int, rows: int) -> float:
    """Positive if the gene is on more often with this input on, other things being equal."""
    effect = 0.0
    for stratum in range(counts.shape[1]):
        for row in range(rows):
            if not row & bit:
                effect += counts[1, stratum, row | bit] * counts[0, stratum, row]
                effect -= counts[0, stratum, row | bit] * counts[1, stratum, row]
    return effect


@kernel
def _evidence(
    states: Floats, outcomes: Floats, strata: Ints, signs: Floats, members: Flags, variants: Ints
) -> Floats:
    evidence, shares, unseen = np.zeros(len(members)), np.empty(_ROWS), _log_beta(0.0, 0.0)
    for model in range(len(members)):
        inputs, own = np.flatnonzero(members[model]), strata[variants[model]]
        rows = 1 << len(inputs)
        counts = np.zeros((2, own.max() + 1, rows))
        _count(states, outcomes, own, inputs, shares, counts)
        for stratum in range(counts.shape[1]):
            for row in range(rows):
                off, on = counts[0, stratum, row], counts[1, stratum, row]
                evidence[model] += _log_beta(off, on) - unseen
        for place, gene in enumerate(inputs):
            if gene < len(signs):
                evidence[model] += sign_evidence(signs[gene], _effect(counts, 1 << place, rows))
    return evidence
