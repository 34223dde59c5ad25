"""Bayesian regression of one gene on a set of regulators: its evidence and its coefficients."""

from typing import NamedTuple

import numba
import numpy as np

from pbnflow.compiled import Flags, Floats, Ints, kernel, kernel_part
from pbnflow.inference.known_edges import sign_evidence
from pbnflow.inference.mechanism import FACTORS, ONE, Terms

MOST_GENE_TERMS = 2**FACTORS + FACTORS


class Regression(NamedTuple):
    """A model is a set of candidates, which are genes and then treatments, and a variant, which
    fixes how far the offsets may go."""

    features: Floats
    """By feature of the `Basis`, and row."""
    roots: Floats
    """Of the rows' weights."""
    responses: Floats
    spreads: Floats
    """By variant and feature, the prior standard deviation of the coefficient."""
    sways: Floats
    """By gene, what a term's spread is multiplied by when the gene joins its product."""
    mean: float
    """The gene's mean level, which the responses leave out."""
    genes: int
    first_offset: int
    most_terms: int
    weight: float
    """That of all the rows together."""
    slack: float
    """A sum of squares that no model is trusted to explain."""
    signs: Floats
    """What a prior says of each gene's effect: 1, -1 or 0."""

    @property
    def variant_count(self) -> int:
        return len(self.spreads)

    @property
    def regulators(self) -> int:
        """So many of the candidates count towards the limit on regulators."""
        return self.genes

    def evidence(self, members: Flags, variants: Ints) -> Floats:
        """The log of each model's marginal likelihood."""
        return _fit(self, members, variants, np.empty((0, 0)))[0]

    def terms(
        self, members: Flags, variants: Ints, rng: np.random.Generator | None = None
    ) -> Terms:
        """Each model's terms, with their mean coefficients or, given `rng`, a draw of them."""
        shape = len(members), self.most_terms
        noise = np.zeros(shape) if rng is None else rng.normal(size=shape)
        _, factors, coefficients = _fit(self, members, variants, noise)
        used = coefficients != 0
        return Terms(used.nonzero()[0], factors[used], coefficients[used])


@kernel_part
def _list_terms(
    regression: Regression, members: Flags, spreads: Floats, factors: Ints, priors: Floats
) -> int:
    """Fill in a model's terms and their prior spreads, the constant first, and count them."""
    factors[:] = ONE
    priors[0], count = spreads[ONE], 1
    for gene in range(regression.genes):
        if members[gene]:
            for earlier in range(count):  # this gene times every product of those before it
                order = 0
                while factors[earlier, order] != ONE:
                    factors[count, order] = factors[earlier, order]
                    order += 1
                factors[count, order] = gene
                priors[count] = priors[earlier] * regression.sways[gene] if order else spreads[gene]
                count += 1
    for candidate in range(len(members)):
        if members[candidate]:
            bend = len(members) + candidate
            feature = bend if candidate < regression.genes else candidate
            if spreads[feature] > 0:
                factors[count, 0], priors[count] = feature, spreads[feature]
                count += 1
    for offset in range(regression.first_offset, len(spreads) - 1):
        if spreads[offset] > 0:
            factors[count, 0], priors[count] = offset, spreads[offset]
            count += 1
    return count


@numba.njit(fastmath=True)  # type: ignore[untyped-decorator]  # lets the sum be vectorised
def _inner_products(columns: Floats, count: int, products: Floats) -> None:
    for first in range(count):
        for second in range(first + 1):
            total = 0.0
            for row in range(columns.shape[1]):
                total += columns[first, row] * columns[second, row]
            products[first, second] = total


@kernel_part
def _factorise(products: Floats, count: int, ridge: float, lower: Floats) -> float:
    """Cholesky's factor of the terms, ridged, and the response. Gives the squares left over."""
    for first in range(count + 1):
        for second in range(first + 1):
            rest = products[first, second]
            for earlier in range(second):
                rest -= lower[first, earlier] * lower[second, earlier]
            if second < first:
                lower[first, second] = rest / lower[second, second]
            elif first < count:
                lower[first, first] = np.sqrt(rest + ridge)
    return max(rest, 0.0)


@kernel
def _fit(
    regression: Regression, members: Flags, variants: Ints, noise: Floats
) -> tuple[Floats, Ints, Floats]:
    """Each model's evidence and, for each row of `noise`, its factors and coefficients."""
    most, rows = regression.most_terms, regression.features.shape[1]
    evidence = np.empty(len(members))
    all_factors = np.empty((len(noise), most, FACTORS), np.int16)
    coefficients = np.zeros((len(noise), most))
    factors, priors = np.empty((most, FACTORS), np.int16), np.empty(most)
    columns, solution = np.empty((most + 1, rows)), np.empty(most)
    products, lower = np.empty((most + 1, most + 1)), np.empty((most + 1, most + 1))

    for model in range(len(members)):
        variant = variants[model]
        count = _list_terms(
            regression, members[model], regression.spreads[variant], factors, priors
        )
        for term in range(count):  # scaled, so that every coefficient's prior is standard normal
            for row in range(rows):
                columns[term, row] = priors[term] * regression.roots[row]
            for factor in factors[term]:
                if factor != ONE:
                    feature = regression.features[factor]
                    for row in range(rows):
                        columns[term, row] *= feature[row]
        for row in range(rows):
            columns[count, row] = regression.responses[row]
        _inner_products(columns, count + 1, products)

        # The noise's variance is the ridge. A first pass, from a guess, estimates it.
        guess = (products[count, count] + regression.slack) / regression.weight / 4
        variance = (
            _factorise(products, count, guess, lower) + regression.slack
        ) / regression.weight
        squares = _factorise(products, count, variance, lower) + regression.slack
        deviation, volume = np.sqrt(variance), 1.0
        for term in range(count):
            volume *= lower[term, term] / deviation
        evidence[model] = -np.log(volume) - regression.weight * np.log(deviation)
        evidence[model] -= squares / variance / 2

        for term in range(count - 1, -1, -1):
            rest = lower[count, term] + (deviation * noise[model, term] if len(noise) else 0)
            for later in range(term + 1, count):
                rest -= lower[later, term] * solution[later]
            solution[term] = rest / lower[term, term]
            gene = factors[term, 0]
            if 0 <= gene < regression.genes and factors[term, 1] == ONE:
                evidence[model] += sign_evidence(regression.signs[gene], solution[term])
        if len(noise):
            for term in range(count):
                coefficients[model, term] = solution[term] * priors[term]
                for place in range(FACTORS):
                    all_factors[model, term, place] = factors[term, place]
            coefficients[model, 0] += regression.mean
    return evidence, all_factors, coefficients
