"""The curves by which a regulator's effect may rise with its level.

A regulator that barely matters where it was seen may be saturated there, and matter greatly once it
is knocked out. Each model picks a curve for each regulator, so that predictions carry this doubt.
"""

from dataclasses import dataclass
from itertools import product
from typing import Self

import numpy as np
from scipy.special import expit

from pbnflow.compiled import Floats, kernel, kernel_part
from pbnflow.inference.scale import Scale

_MIDDLES = (0.2, 0.35, 0.5, 0.65, 0.8)
_SLOPES = (3, 7, 14)
_POINTS = 65


def _shapes() -> Floats:
    """By shape and point: logistic curves that rise from 0 to 1."""
    middles, slopes = np.array(list(product(_MIDDLES, _SLOPES))).T[:, :, None]
    rises = expit(slopes * (np.linspace(0, 1, _POINTS) - middles))
    return (rises - rises[:, :1]) / (rises[:, -1:] - rises[:, :1])


@dataclass(frozen=True)
class Curves:
    """They are functions of a gene's *extent*: 0 at the least level it can have, 1 at the most."""

    floors: Floats
    ceilings: Floats
    heights: Floats
    """By gene, shape and point."""

    @classmethod
    def fit(cls, levels: Floats, scale: Scale) -> Self:
        """Each curve is shifted to have a mean of 0 over these levels."""
        floors, ceilings = scale.bounds
        plain = cls(floors, ceilings, np.tile(_shapes(), (len(floors), 1, 1)))
        return cls(floors, ceilings, plain.heights - plain.at(levels).mean(axis=2, keepdims=True))

    def extents(self, levels: Floats) -> Floats:
        return (levels - self.floors) / (self.ceilings - self.floors)

    def levels(self, extents: Floats) -> Floats:
        return self.floors + extents * (self.ceilings - self.floors)

    def at(self, levels: Floats) -> Floats:
        """From levels by row and gene to heights by gene, shape and row."""
        found = np.empty((*self.heights.shape[:2], len(levels)))
        _fill_heights(self.heights, np.ascontiguousarray(self.extents(levels)), found)
        return found


@kernel_part
def height(heights: Floats, gene: int, shape: int, extent: float) -> float:
    place = min(max(extent, 0.0), 1 - 1e-9) * (_POINTS - 1)
    point = int(place)
    low, high = heights[gene, shape, point], heights[gene, shape, point + 1]
    return low + (place - point) * (high - low)


@kernel
def _fill_heights(heights: Floats, extents: Floats, found: Floats) -> None:
    for gene in range(found.shape[0]):
        for shape in range(found.shape[1]):
            for row in range(len(extents)):
                found[gene, shape, row] = height(heights, gene, shape, extents[row, gene])
