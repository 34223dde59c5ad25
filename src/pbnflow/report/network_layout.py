"""Where a network's genes go. Points are complex numbers, in pixels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import shortest_path

from pbnflow.compiled import Floats, Ints

Points = NDArray[np.complex128]
EDGE_ROOM = 12  # of a box's outline, for each edge that ends there
_LETTER, _PADDING, _LEAST_HEIGHT, _LONGEST_LABEL = 9.0, 18, 26, 22
_FEW_GENES, _ROUNDS, _NARROWEST = 30, 150, 440


@dataclass(frozen=True)
class Layout:
    """Each gene is a box with round ends."""

    genes: Sequence[str]
    centres: Points
    widths: Floats
    heights: Floats


def label(gene: str) -> str:
    return gene if len(gene) <= _LONGEST_LABEL else f"{gene[: _LONGEST_LABEL - 1]}…"


def _distances(count: int, pairs: Ints) -> Floats:
    """Steps along edges between any two genes. Parts with no edge between them lie side by side."""
    linked = np.zeros((count, count))
    linked[pairs[:, 0], pairs[:, 1]] = 1
    steps = shortest_path(linked, directed=False, unweighted=True)
    reachable = np.isfinite(steps)
    return np.where(reachable, steps, 1 + steps[reachable].max() / 2)


def _least_stress(distances: Floats) -> Points:
    """Places whose distances match the given ones, by majorisation from classical scaling."""
    count = len(distances)
    centring = np.eye(count) - 1 / count
    values, vectors = np.linalg.eigh(-centring @ distances**2 @ centring / 2)
    places = vectors[:, -2:] * np.sqrt(abs(values[-2:])) @ [1j, 1]
    places += 0.05 * np.exp(2.4j * np.arange(count))  # parts genes with the same neighbours
    weights = np.divide(1, distances**2, out=np.zeros_like(distances), where=distances > 0)
    solver = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights, hermitian=True)
    for _ in range(_ROUNDS):
        gaps = places[:, None] - places
        places = solver @ (weights * distances * gaps / (abs(gaps) + 1e-9)).sum(axis=1)
    return places


def _parted(centres: Points, widths: Floats, heights: Floats, clearance: float) -> Points:
    """Push apart the boxes that leave no room for an edge between them."""
    across = (widths[:, None] + widths) / 2 + clearance
    down = (heights[:, None] + heights) / 2 + clearance
    for _ in range(_ROUNDS):
        gaps = centres[:, None] - centres
        nearness = np.hypot(gaps.real / across, gaps.imag / down) + np.eye(len(centres))
        if nearness.min() > 0.95:
            break
        centres = centres + (gaps * np.maximum(1 / nearness - 1, 0)).sum(axis=1) / 2
    return centres


def _placed(pairs: Ints, widths: Floats, heights: Floats) -> Points:
    count = len(widths)
    if count < 2:
        return np.zeros(count, complex)
    places = _least_stress(_distances(count, pairs))
    nearest = np.sort(abs(places[:, None] - places), axis=1)[:, 1]
    clearance = 70 if count <= _FEW_GENES else 40
    spacing = clearance + (widths.mean() + heights.mean()) / 2
    centres = _parted(places * spacing / np.quantile(nearest, 0.7), widths, heights, clearance)
    return centres - complex((centres.real - widths / 2).min(), centres.imag.min())


def _in_rows(widths: Floats, room: float, top: float, pitch: float) -> list[complex]:
    centres, left = [], 0.0
    for width in widths:
        if left + width > room:
            left, top = 0.0, top + pitch
        centres.append(complex(left + width / 2, top))
        left += width + _PADDING
    return centres


def lay_out(genes: Sequence[str], edges: Sequence[tuple[str, str]]) -> Layout:
    """Genes that regulate each other lie close. Those with no neighbour stand in rows below."""
    number = {gene: index for index, gene in enumerate(genes)}
    pairs = np.array([(number[a], number[b]) for a, b in set(edges)], int).reshape(-1, 2)
    ends = np.bincount(pairs.ravel(), minlength=len(genes))
    widths = np.array([_PADDING + _LETTER * max(len(label(gene)), 3) for gene in genes])
    outlines = 2 * widths + (np.pi - 2) * _LEAST_HEIGHT
    growth = np.maximum(1.3 * EDGE_ROOM * ends - outlines, 0) / np.pi
    widths, heights = widths + growth, _LEAST_HEIGHT + growth

    is_loop = pairs[:, 0] == pairs[:, 1]
    linked = np.isin(np.arange(len(genes)), pairs[~is_loop])
    centres = np.zeros(len(genes), complex)
    centres[linked] = _placed(
        (np.cumsum(linked) - 1)[pairs[~is_loop]], widths[linked], heights[linked]
    )
    room = max(centres.real.max(), _NARROWEST, 60 * np.sqrt(len(genes)))
    pitch = _LEAST_HEIGHT * (2.5 if ends[~linked].any() else 1.5)  # with room for self-loops
    top = centres.imag.max() + 2 * _LEAST_HEIGHT + pitch
    centres[~linked] = _in_rows(widths[~linked], room, top, pitch)
    return Layout(genes, centres, widths, heights)
