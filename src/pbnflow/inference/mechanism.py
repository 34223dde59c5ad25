"""The level that each gene moves towards, as a sum of products of its regulators' levels."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from pbnflow.compiled import Flags, Floats, Ints, kernel
from pbnflow.inference.posterior import STEPS

FACTORS = 4  # of one term, at most
ONE = -1  # the last feature, which is always 1


@dataclass(frozen=True)
class Basis:
    """What terms multiply: centred levels, treatments, bends, offsets and 1, in that order.

    A bend is the part of a level's square that no straight line explains. It lets an effect
    saturate, and is nothing for a gene that is only ever on or off.
    """

    centres: Floats
    lowest: Floats
    highest: Floats
    spreads: Floats
    skews: Floats
    treatments: int
    offsets: int

    @classmethod
    def fit(cls, levels: Floats, treatments: int, offsets: int) -> Self:
        centres, spreads = levels.mean(axis=0), levels.var(axis=0)
        skews = ((levels - centres) ** 3).mean(axis=0) / (spreads + 1e-12)
        lowest, highest = levels.min(axis=0), levels.max(axis=0)
        return cls(centres, lowest, highest, spreads, skews, treatments, offsets)

    @property
    def first_bend(self) -> int:
        return len(self.centres) + self.treatments

    @property
    def first_offset(self) -> int:
        return self.first_bend + len(self.centres)

    @property
    def size(self) -> int:
        return self.first_offset + self.offsets + 1

    @cached_property
    def origins(self) -> Floats:
        """What is taken from each gene's level, and each treatment's, to make its feature."""
        return np.append(self.centres, np.zeros(self.treatments))

    def features(
        self, levels: Floats, treated: Floats | float = 0, offsets: Floats | float = 0
    ) -> Floats:
        """The last axis of `levels` is the gene, and that of the result the feature."""
        genes = len(self.centres)
        seen = levels.clip(self.lowest, self.highest) - self.centres  # squares must not run away
        features = np.empty((*levels.shape[:-1], self.size))
        features[..., :genes] = levels - self.centres
        features[..., genes : self.first_bend] = treated
        features[..., self.first_bend : self.first_offset] = (
            seen * (seen - self.skews) - self.spreads
        )
        features[..., self.first_offset : ONE] = offsets
        features[..., ONE] = 1
        return features


class Terms(NamedTuple):
    """One gene's terms, in any number of models, which come in order."""

    models: Ints
    factors: Ints
    """The features that each term multiplies, padded with `ONE`."""
    coefficients: Floats

    @classmethod
    def of_tables(cls, chances: Floats, members: Flags, centres: Floats) -> Self:
        """The polynomials in centred levels that have these chances, by model and row, at their
        corners. A model's first member is a row's lowest bit."""
        return cls(*_polynomials(chances, members, centres))

    def of_model(self, model: int) -> "Terms":
        first, end = self.models.searchsorted([model, model + 1])
        return Terms(self.models[first:end], self.factors[first:end], self.coefficients[first:end])

    def averaged(self, weights: Floats) -> "Terms":
        """The one model that is the weighted sum of these."""
        codes = (self.factors.astype(np.int64) & 0xFFFF) @ (1 << 16 * np.arange(FACTORS))
        _, firsts, groups = np.unique(codes, return_index=True, return_inverse=True)
        sums = np.bincount(groups, self.coefficients * weights[self.models]).astype(float)
        return Terms(np.zeros(len(sums), np.int64), self.factors[firsts], sums)

    def table(self, basis: Basis, most: int) -> tuple[Ints, Floats]:
        """One model's inputs, and its truth table with the first of them on top. Past `most`
        inputs, the weakest treatments are left out."""
        genes, nodes = len(basis.centres), len(basis.origins)
        terms = zip(self.factors.tolist(), self.coefficients.tolist(), strict=True)
        weakness = {
            first: -np.inf if first < genes else -abs(coefficient)
            for (first, second, *_), coefficient in terms
            if 0 <= first < nodes and second == ONE
        }
        inputs = np.array(sorted(sorted(weakness, key=weakness.__getitem__)[:most]), np.int64)
        return inputs, _table(self.factors, self.coefficients, basis.origins, inputs)


class Mechanism(NamedTuple):
    """Every gene's terms."""

    genes: Ints
    terms: Terms
    model_count: int
    basis: Basis
    steps: int = STEPS

    @classmethod
    def of(cls, by_gene: Sequence[Terms], basis: Basis, models: int = 1) -> Self:
        genes = np.repeat(np.arange(len(by_gene)), [len(terms.models) for terms in by_gene])
        joined = Terms(*(np.concatenate(column) for column in zip(*by_gene, strict=True)))
        return cls(genes, joined, models, basis)

    @property
    def gene_count(self) -> int:
        return len(self.basis.centres)

    def advanced(self, levels: Floats, treated: Floats) -> Floats:
        return self.aims(self.basis.features(levels, treated)).clip(0, 1)

    def aims(self, features: Floats) -> Floats:
        """From features by case, model and feature to levels by case, model and gene."""
        return _sum_terms(features, self.genes, *self.terms, self.gene_count)

    def slopes(self) -> Floats:
        """The effect of each gene (row) on each, with all others at their centres."""
        factors, slopes = self.terms.factors, np.zeros((self.gene_count, self.gene_count))
        plain = (factors[:, 1] == ONE) & (factors[:, 0] != ONE) & (factors[:, 0] < self.gene_count)
        slopes[factors[plain, 0], self.genes[plain]] = self.terms.coefficients[plain]
        return slopes


@kernel
def _sum_terms(
    features: Floats, genes: Ints, models: Ints, factors: Ints, coefficients: Floats, width: int
) -> Floats:
    sums = np.zeros((features.shape[0], features.shape[1], width))
    for case in range(len(features)):
        for term in range(len(genes)):
            product = coefficients[term]
            for place in range(FACTORS):
                product *= features[case, models[term], factors[term, place]]
            sums[case, models[term], genes[term]] += product
    return sums


@kernel
def listed(flags: Flags) -> Ints:
    """NumPy's `flatnonzero`, which is slow to compile."""
    places, count = np.empty(len(flags), np.int64), 0
    for place in range(len(flags)):
        places[count] = place
        count += flags[place]
    return places[:count]


@kernel
def _polynomials(chances: Floats, members: Flags, centres: Floats) -> tuple[Ints, Ints, Floats]:
    models = np.empty(chances.size, np.int64)
    factors = np.empty((chances.size, FACTORS), np.int16)
    factors[:] = ONE
    coefficients, first = np.empty(chances.size), 0
    for model in range(len(members)):
        inputs = listed(members[model])
        count = 1 << len(inputs)
        for term in range(count):
            models[first + term], coefficients[first + term] = model, chances[model, term]
        for place, candidate in enumerate(inputs):
            for term in range(count):
                if term >> place & 1:
                    within, without = first + term, first + term - (1 << place)
                    coefficients[within] -= coefficients[without]
                    coefficients[without] += centres[candidate] * coefficients[within]
                    order = 0
                    while factors[within, order] != ONE:
                        order += 1
                    factors[within, order] = candidate
        first += count
    return models[:first], factors[:first], coefficients[:first]


@kernel
def _table(factors: Ints, coefficients: Floats, origins: Floats, inputs: Ints) -> Floats:
    chances, features = np.zeros(1 << len(inputs)), np.zeros(len(origins))
    for row in range(len(chances)):
        for place, candidate in enumerate(inputs):
            features[candidate] = (row >> len(inputs) - 1 - place & 1) - origins[candidate]
        for term in range(len(factors)):
            product = coefficients[term]
            for factor in factors[term]:
                if factor != ONE:  # bends and offsets are no part of a table
                    product *= features[factor] if factor < len(origins) else 0
            chances[row] += product
    return chances
