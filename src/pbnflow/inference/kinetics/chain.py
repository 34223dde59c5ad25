"""A Markov chain over one gene's models. Each move draws one choice, given all the others."""

from typing import NamedTuple

import numpy as np

from pbnflow.compiled import Floats, kernel, kernel_part, kernel_step
from pbnflow.inference.kinetics.regression import (
    Course,
    Model,
    dot,
    draw_coefficients,
    fill,
    fill_all,
    regress,
    weigh,
)
from pbnflow.inference.kinetics.terms import (
    EMPTY,
    FIRST_INPUT,
    FIRST_PRODUCT,
    SLOTS,
    Draws,
    reads,
)
from pbnflow.inference.known_edges import sign_evidence

_WARM_UP = 20  # sweeps that are not kept
_PRODUCT_ODDS = np.log(0.1)
_VARIANT_TRIES = 2


class Beliefs(NamedTuple):
    """One gene's priors, in log odds."""

    regulators: Floats
    inputs: Floats
    variants: Floats
    most_regulators: int
    signs: Floats
    """What a prior network says of each gene's effect: 1, -1 or 0."""


class Chain(NamedTuple):
    """Each array is by sweep."""

    draws: Draws
    chances: Floats
    """Each gene's chance of being a regulator. It is finer than a count of the draws."""
    effects: Floats
    """That chance times the gene's coefficient."""


def run_chain(course: Course, beliefs: Beliefs, sweeps: int, rng: np.random.Generator) -> Chain:
    sweeps, genes = _WARM_UP + sweeps, len(course.curves)
    regulators, shapes = np.empty((2, sweeps, SLOTS), np.int64)
    coefficients = np.empty((sweeps, len(course.spreads)))
    draws = Draws(regulators, shapes, coefficients, np.empty(sweeps, np.int64))
    chain = Chain(draws, np.zeros((sweeps, genes)), np.zeros((sweeps, genes)))
    offers = _Offers(np.empty(genes + 1), np.zeros(genes))
    _sweep(course, beliefs, Model.unregulated(course), offers, int(rng.integers(2**31)), chain)
    kept = np.s_[_WARM_UP:]
    return Chain(draws.at(kept), chain.chances[kept], chain.effects[kept])


class _Offers(NamedTuple):
    """By gene, for one slot."""

    chances: Floats
    """The last is that of leaving it empty."""
    effects: Floats


@kernel_part
def _choose(scores: Floats) -> int:
    """Turn log weights into probabilities, and draw one."""
    highest, total, chosen, chance = -np.inf, 0.0, 0, np.random.random()
    for option in range(len(scores)):
        highest = max(highest, scores[option])
    for option in range(len(scores)):
        scores[option] = np.exp(scores[option] - highest)
        total += scores[option]
    for option in range(len(scores)):
        scores[option] /= total
        if chance >= 0 and scores[option] > 0:
            chosen = option
        chance -= scores[option]
    return chosen


@kernel_part
def _any_below(count: int) -> int:
    return int(np.random.random() * count)


@kernel_step
def _draw_regulator(
    course: Course,
    beliefs: Beliefs,
    model: Model,
    variant: int,
    variance: float,
    slot: int,
    offers: _Offers,
) -> None:
    """Fill a slot or empty it. Every gene is tried with the slot's curve."""
    if not model.present[slot]:
        model.shapes[slot] = _any_below(course.curves.shape[1])
    model.present[slot] = False
    multiplied, without = _is_factor(model, slot), regress(model, variance)

    scores, free_slots = offers.chances, beliefs.most_regulators
    genes = len(course.curves)
    for gene in range(genes):
        scores[gene] = beliefs.regulators[gene]
    for other in range(SLOTS):
        if model.present[other]:
            scores[model.regulators[other]] = -np.inf
            free_slots -= 1
    # A regulator's odds are shared among the free slots. One that has products cannot just leave.
    scores[genes] = -np.inf if multiplied else np.log(free_slots)
    for gene in range(genes):
        if scores[gene] > -np.inf:
            model.regulators[slot] = gene
            if multiplied:
                _fill_products(course, model, variant, slot)
                scores[gene] += regress(model, variance) - without
            fill(course, model, variant, slot)
            gain, effect = weigh(model, slot, variance)
            offers.effects[gene] = effect * course.spreads[slot]
            scores[gene] += gain + sign_evidence(beliefs.signs[gene], effect)

    chosen = _choose(scores)
    model.present[slot] = chosen < genes
    model.regulators[slot] = chosen if chosen < genes else EMPTY
    if model.present[slot]:
        fill(course, model, variant, slot)
        _fill_products(course, model, variant, slot)


@kernel_step
def _fill_products(course: Course, model: Model, variant: int, slot: int) -> None:
    for term in range(FIRST_PRODUCT, FIRST_INPUT):
        if model.present[term] and reads(term, slot):
            fill(course, model, variant, term)


@kernel_step
def _draw_terms(
    course: Course, beliefs: Beliefs, model: Model, variant: int, variance: float
) -> None:
    """Take each product and each input in, or leave it out."""
    fitted = False
    for term in range(FIRST_PRODUCT, len(model.present)):
        if not _has_factors(model, term):
            continue
        if model.present[term] or not fitted:
            model.present[term] = False
            regress(model, variance)
        fill(course, model, variant, term)
        gain, _ = weigh(model, term, variance)
        odds = beliefs.inputs[term - FIRST_INPUT] if term >= FIRST_INPUT else _PRODUCT_ODDS
        model.present[term] = np.random.logistic() < gain + odds
        fitted = not model.present[term]


@kernel_part
def _has_factors(model: Model, term: int) -> bool:
    found = True
    for slot in range(SLOTS):
        found &= model.present[slot] or not reads(term, slot)
    return found


@kernel_part
def _is_factor(model: Model, slot: int) -> bool:
    found = False
    for term in range(FIRST_PRODUCT, FIRST_INPUT):
        found |= model.present[term] and reads(term, slot)
    return found


@kernel_step
def _score(course: Course, beliefs: Beliefs, model: Model, variant: int, variance: float) -> float:
    fill_all(course, model, variant)
    return regress(model, variance) - course.offset_costs[variant] + beliefs.variants[variant]


@kernel_step
def _propose(course: Course, beliefs: Beliefs, model: Model, variant: int, variance: float) -> int:
    """Try another curve for each regulator, and then other variants. Gives the variant."""
    score = _score(course, beliefs, model, variant, variance)
    for slot in range(SLOTS):
        if model.present[slot]:
            shape, model.shapes[slot] = model.shapes[slot], _any_below(course.curves.shape[1])
            proposed = _score(course, beliefs, model, variant, variance)
            if np.log(np.random.random()) < proposed - score:
                score = proposed
            else:
                model.shapes[slot] = shape
    for _ in range(_VARIANT_TRIES):
        other = _any_below(len(course.gains))
        proposed = _score(course, beliefs, model, other, variance)
        if np.log(np.random.random()) < proposed - score:
            score, variant = proposed, other
    fill_all(course, model, variant)
    return variant


@kernel
def _sweep(
    course: Course, beliefs: Beliefs, model: Model, offers: _Offers, seed: int, chain: Chain
) -> None:
    np.random.seed(seed)
    draws, variant = chain.draws, len(course.gains) // 2
    fill_all(course, model, variant)
    squares = dot(model.columns[-1], model.columns[-1])
    for sweep in range(len(draws.variants)):
        variance = (squares + course.slack) / np.random.chisquare(course.weight + 1)
        chances, effects = chain.chances[sweep], chain.effects[sweep]
        for slot in range(beliefs.most_regulators):
            _draw_regulator(course, beliefs, model, variant, variance, slot, offers)
            for gene in range(len(chances)):
                chances[gene] += offers.chances[gene]
                effects[gene] += offers.chances[gene] * offers.effects[gene]
        _draw_terms(course, beliefs, model, variant, variance)
        variant = draws.variants[sweep] = _propose(course, beliefs, model, variant, variance)
        squares = draw_coefficients(course, model, variance, draws.coefficients[sweep])
        for slot in range(SLOTS):
            draws.regulators[sweep, slot] = model.regulators[slot]
            draws.shapes[sweep, slot] = model.shapes[slot]
