"""The extent that a gene aims at: the sum of a curve of each regulator, a constant, products of two
such curves, and the inputs. The terms are numbered in that order."""

from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from pbnflow.compiled import Floats, Ints, kernel, kernel_part
from pbnflow.inference.kinetics.curves import height

SLOTS = 4  # each holds a regulator, or is empty
EMPTY = -1
PAIRS = np.array(list(combinations(range(SLOTS), 2)))
CONSTANT = SLOTS
FIRST_PRODUCT = CONSTANT + 1
FIRST_INPUT = FIRST_PRODUCT + len(PAIRS)


class Draws(NamedTuple):
    """Models of one gene, by model; or of several, by model and gene."""

    regulators: Ints
    """By slot."""
    shapes: Ints
    coefficients: Floats
    """By term, and 0 where it is left out."""
    variants: Ints

    def at(self, index: Any) -> "Draws":
        return Draws._make(np.ascontiguousarray(column[index]) for column in self)

    def pushes(self, treated: Floats) -> Floats:
        """What the treatments, which are the first inputs, add to each model's aims."""
        effects = self.coefficients[..., FIRST_INPUT : FIRST_INPUT + treated.shape[-1]]
        return np.tensordot(treated, effects, (-1, -1))

    def aims(self, heights: Floats, extents: Floats, pushes: Floats) -> Floats:
        """These genes' aims, by case, model and gene, from the extents of all genes."""
        sums = np.empty((len(extents), *self.variants.shape))
        sums[:] = pushes
        _add_regulators(self, heights, np.ascontiguousarray(extents), sums, np.empty(SLOTS))
        return sums.clip(0, 1, out=sums)


@kernel_part
def reads(term: int, slot: int) -> bool:
    if FIRST_PRODUCT <= term < FIRST_INPUT:
        return PAIRS[term - FIRST_PRODUCT, 0] == slot or PAIRS[term - FIRST_PRODUCT, 1] == slot
    return term == slot


@kernel
def _add_regulators(
    draws: Draws, heights: Floats, extents: Floats, sums: Floats, curves: Floats
) -> None:
    regulators, shapes, coefficients, _ = draws
    for model in range(sums.shape[1]):
        for gene in range(sums.shape[2]):
            for case in range(len(sums)):
                total = coefficients[model, gene, CONSTANT]
                for slot in range(SLOTS):
                    regulator, curves[slot] = regulators[model, gene, slot], 0.0
                    if regulator != EMPTY:
                        extent = extents[case, model, regulator]
                        curves[slot] = height(heights, regulator, shapes[model, gene, slot], extent)
                        total += coefficients[model, gene, slot] * curves[slot]
                for pair in range(len(PAIRS)):
                    both = curves[PAIRS[pair, 0]] * curves[PAIRS[pair, 1]]
                    total += coefficients[model, gene, FIRST_PRODUCT + pair] * both
                sums[case, model, gene] += total
