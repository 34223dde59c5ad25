"""Bayesian regression of one gene's changes, a term at a time.

Columns are scaled so that each coefficient's prior is standard normal. The coefficients and the
occasions' offsets are integrated out, so a term is judged by what no other could explain instead.
"""

from typing import NamedTuple, Self

import numba
import numpy as np

from pbnflow.compiled import Flags, Floats, Ints, kernel_part, kernel_step
from pbnflow.inference.kinetics.terms import CONSTANT, EMPTY, FIRST_INPUT, SLOTS, reads


class Course(NamedTuple):
    """One gene's data. A variant fixes its rate, and how much the occasions' offsets vary."""

    curves: Floats
    """By regulator, shape and row."""
    inputs: Floats
    """By input and row."""
    spreads: Floats
    """By term, the prior standard deviation of its coefficient."""
    gains: Floats
    """By variant and row: the share of its way that the gene goes, times the root of the weight."""
    responses: Floats
    mean: float
    """The gene's mean extent, which the responses leave out."""
    occasions: Ints
    sharing: Floats
    """By variant and row: the root of the part that its occasion's offset takes up."""
    offset_costs: Floats
    """By variant, in log evidence."""
    weight: float
    """That of all the rows together."""
    slack: float
    """A sum of squares that no model is trusted to explain."""


class Model(NamedTuple):
    """A choice of terms, and the room in which it is fitted."""

    regulators: Ints
    shapes: Ints
    present: Flags
    """By term."""
    columns: Floats
    """By term, with the response last."""
    directions: Floats
    """By term, what it adds to those before it. Last comes what they leave of the response."""
    precisions: Floats
    """By term, that of its coefficient given those before it, times the noise's variance."""
    occasion_sums: Floats

    @classmethod
    def unregulated(cls, course: Course) -> Self:
        terms, rows = len(course.spreads), len(course.occasions)
        return cls(
            regulators=np.full(SLOTS, EMPTY),
            shapes=np.zeros(SLOTS, np.int64),
            present=np.arange(terms) == CONSTANT,
            columns=np.empty((terms + 1, rows)),
            directions=np.empty((terms + 1, rows)),
            precisions=np.empty(terms),
            occasion_sums=np.empty(course.occasions.max() + 1),
        )


@numba.njit(fastmath=True, _nrt=False)  # type: ignore[untyped-decorator]  # vectorises the sum
def dot(first: Floats, second: Floats) -> float:
    total = 0.0
    for row in range(len(first)):
        total += first[row] * second[row]
    return total


@kernel_part
def _assign(target: Floats, factor: float, column: Floats) -> None:
    for row in range(len(target)):
        target[row] = factor * column[row]


@kernel_part
def _subtract(target: Floats, factor: float, column: Floats) -> None:
    for row in range(len(target)):
        target[row] -= factor * column[row]


@kernel_part
def _multiply(target: Floats, column: Floats) -> None:
    for row in range(len(target)):
        target[row] *= column[row]


@kernel_part
def _remove_offsets(column: Floats, course: Course, variant: int, sums: Floats) -> None:
    occasions, sharing = course.occasions, course.sharing[variant]
    if course.offset_costs[variant] > 0:
        for occasion in range(len(sums)):
            sums[occasion] = 0
        for row in range(len(column)):
            sums[occasions[row]] += sharing[row] * column[row]
        for row in range(len(column)):
            column[row] -= sharing[row] * sums[occasions[row]]


@kernel_step
def fill(course: Course, model: Model, variant: int, term: int) -> None:
    """Compute one term's column."""
    column = model.columns[term]
    _assign(column, course.spreads[term], course.gains[variant])
    if term >= FIRST_INPUT:
        _multiply(column, course.inputs[term - FIRST_INPUT])
    for slot in range(SLOTS):
        if reads(term, slot):
            _multiply(column, course.curves[model.regulators[slot], model.shapes[slot]])
    _remove_offsets(column, course, variant, model.occasion_sums)


@kernel_step
def fill_all(course: Course, model: Model, variant: int) -> None:
    for term in range(len(model.present)):
        if model.present[term]:
            fill(course, model, variant, term)
    response = model.columns[-1]
    _assign(response, 1.0, course.responses[variant])
    _remove_offsets(response, course, variant, model.occasion_sums)


@kernel_part
def _gain(overlap: float, precision: float, variance: float) -> float:
    return (overlap**2 / precision / variance - np.log(precision / variance)) / 2


@kernel_step
def regress(model: Model, variance: float) -> float:
    """Take in the present terms one by one. Gives the log evidence, at this noise."""
    directions, rest = model.directions, model.directions[-1]
    _assign(rest, 1.0, model.columns[-1])
    evidence = -dot(rest, rest) / variance / 2
    for term in range(len(model.present)):
        if model.present[term]:
            column, direction = model.columns[term], directions[term]
            _assign(direction, 1.0, column)
            for earlier in range(term):
                if model.present[earlier]:
                    _subtract(direction, dot(directions[earlier], column), directions[earlier])
            precision = model.precisions[term] = variance + dot(direction, column)
            overlap = dot(column, rest)
            evidence += _gain(overlap, precision, variance)
            _subtract(rest, overlap / precision, direction)
            _assign(direction, 1 / np.sqrt(precision), direction)
    return evidence


@kernel_step
def weigh(model: Model, term: int, variance: float) -> tuple[float, float]:
    """After `regress`: the log evidence that an absent term would add, and its coefficient."""
    column = model.columns[term]
    precision = variance + dot(column, column)
    for other in range(len(model.present)):
        if model.present[other]:
            precision -= dot(model.directions[other], column) ** 2
    overlap = dot(column, model.directions[-1])
    return _gain(overlap, precision, variance), overlap / precision


@kernel_step
def draw_coefficients(course: Course, model: Model, variance: float, drawn: Floats) -> float:
    """From the last term to the first. Gives the sum of the squares that they leave."""
    regress(model, variance)
    rest = model.directions[-1]
    _assign(rest, 1.0, model.columns[-1])
    for term in range(len(model.present) - 1, -1, -1):
        drawn[term] = 0
        if model.present[term]:
            overlap = dot(model.directions[term], rest) + np.sqrt(variance) * np.random.normal()
            coefficient = overlap / np.sqrt(model.precisions[term])
            _subtract(rest, coefficient, model.columns[term])
            drawn[term] = coefficient * course.spreads[term]
    drawn[CONSTANT] += course.mean
    return dot(rest, rest)
