"""Counting how often a gene that is either on or off was on, in each row of a truth table.

Such a gene errs by flips. A regression takes a flip for a huge error, and adds a regulator to
explain it. Here a gene is of one of several kinds: it follows a Boolean function and disobeys it
with some chance, or else each row has a chance of its own. An unseen row stays uncertain.
"""

from math import lgamma
from typing import NamedTuple

import numpy as np
from scipy.special import expit, softmax

from pbnflow.compiled import Flags, Floats, Ints, kernel, kernel_part
from pbnflow.inference.known_edges import sign_evidence
from pbnflow.inference.mechanism import FACTORS, Terms, listed

# How often each kind but the last disobeys its function.
_SLIPS = np.array([0.02, 0.033, 0.055, 0.09, 0.15, 0.25, 0.36, 0.46])
_LOG_SLIPS, _LOG_OBEYS = np.log(_SLIPS), np.log(1 - _SLIPS)
# The kinds' log priors. A gene that nothing regulates is often close to a fair coin.
_REGULATED = np.log([*[0.08] * 6, 0.015, 0.005, 0.5])
_UNREGULATED = np.log([*[0.03] * 6, 0.2, 0.32, 0.3])
_ROWS = 2**FACTORS


class FlipCounts(NamedTuple):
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
        tables = int(self.strata.max()) + 1
        return _evidence(
            self.states, self.outcomes, self.strata, tables, self.signs, members, variants
        )

    def terms(
        self, members: Flags, variants: Ints, rng: np.random.Generator | None = None
    ) -> Terms:
        """Each model's table over all occasions: its mean chances or, given `rng`, a draw."""
        (off, on), kinds = _pooled(self.states, self.outcomes, members)
        calls_on = expit((on - off)[..., None] * (_LOG_OBEYS - _LOG_SLIPS))  # by model, row, kind
        if rng is None:
            free, shares = (on + 1) / (on + off + 2), softmax(kinds, axis=1)
        else:
            calls_on = rng.random(calls_on.shape) < calls_on
            free = rng.beta(on + 1, off + 1)
            shares = np.eye(len(_REGULATED))[(kinds + rng.gumbel(size=kinds.shape)).argmax(axis=1)]
        by_kind = np.dstack([_SLIPS + calls_on * (1 - 2 * _SLIPS), free])
        chances = np.einsum("mrk,mk->mr", by_kind, shares)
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


@kernel_part
def _weigh_kinds(counts: Floats, regulated: bool, kinds: Floats) -> None:
    """Fill in each kind's log prior and likelihood, from counts by outcome, stratum and row."""
    for kind in range(len(kinds)):
        kinds[kind] = _REGULATED[kind] if regulated else _UNREGULATED[kind]
    for stratum in range(counts.shape[1]):
        for row in range(counts.shape[2]):
            off, on = counts[0, stratum, row], counts[1, stratum, row]
            if off + on == 0:
                continue
            most, fewest = max(off, on), min(off, on)
            for kind in range(len(_SLIPS)):
                kinds[kind] += most * _LOG_OBEYS[kind] + fewest * _LOG_SLIPS[kind] - np.log(2)
                doubt = (most - fewest) * (_LOG_SLIPS[kind] - _LOG_OBEYS[kind])
                if doubt > -8:  # the function may call the rarer outcome
                    kinds[kind] += np.log(1 + np.exp(doubt))
            kinds[-1] += lgamma(off + 1) + lgamma(on + 1) - lgamma(off + on + 2)


@kernel
def _pooled(states: Floats, outcomes: Floats, members: Flags) -> tuple[Floats, Floats]:
    """Counts by outcome, model and row, and log weights by model and kind."""
    counts, shares = np.zeros((2, len(members), _ROWS)), np.empty(_ROWS)
    kinds, together = np.empty((len(members), len(_REGULATED))), np.empty(len(states), np.int64)
    for model in range(len(members)):
        inputs = listed(members[model])
        together[:] = model
        _count(states, outcomes, together, inputs, shares, counts)
        _weigh_kinds(counts[:, model : model + 1], len(inputs) > 0, kinds[model])
    return counts, kinds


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


@kernel_part
def _log_sum(logs: Floats) -> float:
    highest, total = -np.inf, 0.0
    for value in logs:
        highest = max(highest, value)
    for value in logs:
        total += np.exp(value - highest)
    return highest + np.log(total)


@kernel
def _evidence(
    states: Floats,
    outcomes: Floats,
    strata: Ints,
    tables: int,
    signs: Floats,
    members: Flags,
    variants: Ints,
) -> Floats:
    evidence, shares, kinds = np.empty(len(members)), np.empty(_ROWS), np.empty(len(_REGULATED))
    for model in range(len(members)):
        inputs, own = listed(members[model]), strata[variants[model]]
        rows = 1 << len(inputs)
        counts = np.zeros((2, tables, rows))
        _count(states, outcomes, own, inputs, shares, counts)
        _weigh_kinds(counts, rows > 1, kinds)
        evidence[model] = _log_sum(kinds)
        for place, gene in enumerate(inputs):
            if gene < len(signs):
                evidence[model] += sign_evidence(signs[gene], _effect(counts, 1 << place, rows))
    return evidence
