"""The curve of each edge: round the genes in its way, to a place of its own on the outline."""

from collections.abc import Sequence

import numpy as np

from pbnflow.compiled import Floats
from pbnflow.report.network_layout import EDGE_ROOM, Layout, Points

_BENDS = np.radians([0, 14, -14, 26, -26, 40, -40, 55, -55])
_ALONG = np.linspace(0.1, 0.9, 17)[:, None]
_SQUARENESS = 0.6  # how much an edge turns to meet a box at right angles
_MARGIN, _LOOP_SPREAD, _LOOP_REACH = 11, 0.45, 34


def _bend(layout: Layout, tail: int, head: int, mutual: bool) -> float:
    """The slightest bend that crosses the fewest boxes. Mutual edges bend to opposite sides."""
    bends = _BENDS[_BENDS > 0] if mutual else _BENDS
    start, chord = layout.centres[tail], layout.centres[head] - layout.centres[tail]
    arcs = start + chord * (_ALONG + 1j * np.tan(bends) * _ALONG * (1 - _ALONG))
    near = abs(layout.centres - start - chord / 2) < abs(chord) / 2 + layout.widths
    near[[tail, head]] = False
    gaps = arcs[..., None] - layout.centres[near]
    within_width = abs(gaps.real) < layout.widths[near] / 2 + _MARGIN
    within_height = abs(gaps.imag) < layout.heights[near] / 2 + _MARGIN
    crossed = (within_width & within_height).any(axis=0).sum(axis=1)
    return float(bends[crossed.argmin()])


def _emptiest(angles: Floats) -> float:
    """The direction that is furthest from these."""
    if not len(angles):
        return -np.pi / 2
    ordered = np.sort(angles % (2 * np.pi))
    gaps = np.diff(ordered, append=ordered[0] + 2 * np.pi)
    return float(ordered[gaps.argmax()] + gaps.max() / 2)


def _directions(layout: Layout, pairs: list[tuple[int, int]]) -> Floats:
    """The angle at which each edge would like to leave each of its two genes."""
    angles, present = np.full((len(pairs), 2), np.nan), set(pairs)
    for row, (tail, head) in enumerate(pairs):
        if tail != head:
            straight = np.angle(layout.centres[head] - layout.centres[tail])
            bend = _bend(layout, tail, head, (head, tail) in present)
            angles[row] = straight + bend, straight + np.pi - bend
    ends = np.array(pairs)
    for row in np.flatnonzero(ends[:, 0] == ends[:, 1]).tolist():
        free = _emptiest(angles[(ends == ends[row, 0]) & ~np.isnan(angles)])
        angles[row] = free - _LOOP_SPREAD, free + _LOOP_SPREAD
    return angles


def _spread(places: Floats, length: float) -> Floats:
    """Sorted places on a line, moved just enough to give each its room."""
    steps = EDGE_ROOM * np.arange(len(places))
    slack = places - steps
    pushed = (np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]) / 2
    return steps + np.clip(pushed, EDGE_ROOM / 2, length - steps[-1] - EDGE_ROOM / 2)


def _ports(width: float, height: float, angles: Floats) -> tuple[Points, Points]:
    """Where edges meet a box, from its centre; and the directions in which they leave."""
    cut = _emptiest(angles)
    turns = np.linspace(0, 2 * np.pi, 181)
    rays = np.exp(1j * (cut + turns))
    # Each ray meets a flat side, or else a round end.
    flat, radius = (width - height) / 2, height / 2
    to_side = radius / np.maximum(abs(rays.imag), 1e-9)
    to_end = flat * abs(rays.real) + np.sqrt(np.maximum(radius**2 - (flat * rays.imag) ** 2, 0))
    outline = rays * np.where(to_side * abs(rays.real) <= flat, to_side, to_end)
    along = np.append(0, abs(np.diff(outline)).cumsum())

    wanted = np.interp((angles - cut) % (2 * np.pi), turns, along)
    order = wanted.argsort()
    wanted[order] = _spread(wanted[order], along[-1])
    points = np.interp(wanted, along, outline)
    outward = (points - np.clip(points.real, -flat, flat)) / radius
    leaving = _SQUARENESS * outward + np.exp(1j * angles)
    return points, leaving / abs(leaving)


def routes(layout: Layout, edges: Sequence[tuple[str, str]]) -> Points:
    """The four points of each edge's cubic Bézier curve."""
    if not edges:
        return np.zeros((0, 4), complex)
    number = {gene: index for index, gene in enumerate(layout.genes)}
    pairs = [(number[regulator], number[gene]) for regulator, gene in edges]
    ends, angles = np.array(pairs), _directions(layout, pairs)
    ports, leaving = np.zeros(ends.shape, complex), np.zeros(ends.shape, complex)
    for gene in np.unique(ends).tolist():
        own = ends == gene
        offsets, leaving[own] = _ports(layout.widths[gene], layout.heights[gene], angles[own])
        ports[own] = layout.centres[gene] + offsets
    reach = np.where(ends[:, 0] == ends[:, 1], _LOOP_REACH, abs(ports[:, 1] - ports[:, 0]) / 3)
    handles = ports + leaving * reach[:, None]
    return np.column_stack([ports[:, 0], handles, ports[:, 1]])
