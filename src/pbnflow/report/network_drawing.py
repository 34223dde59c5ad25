"""A laid-out network as SVG, in which the page can find each gene and edge."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pbnflow.report.network_layout import Layout, Points, label
from pbnflow.report.network_routes import routes
from pbnflow.report.templating import templates

_HEAD_LENGTHS = {"activates": 9, "inhibits": 3, "mixed": 9}
_BORDER, _LEGEND_WIDTH, _LEGEND_LETTER, _LEGEND_LINE = 14, 440, 6.4, 18


class Stroke(NamedTuple):
    """How an edge, or an entry of the legend, looks."""

    words: str
    sign: str
    colour: str
    width: float = 1.6
    opacity: float = 1.0
    dashed: bool = False


@dataclass(frozen=True)
class Arrow:
    regulator: str
    gene: str
    stroke: Stroke


def _shape(curve: Points, sign: str) -> tuple[str, str]:
    """The path of an edge, which stops short of its head; and the transform of that head."""
    heading = np.angle(curve[3] - curve[2])
    end = curve[3] - _HEAD_LENGTHS[sign] * np.exp(1j * heading)
    start, *others = (f"{point.real:.1f},{point.imag:.1f}" for point in (*curve[:3], end))
    head = f"translate({curve[3].real:.1f} {curve[3].imag:.1f}) rotate({np.degrees(heading):.0f})"
    return f"M{start}C{' '.join(others)}", head


def _bounds(layout: Layout, curves: Points) -> tuple[complex, complex]:
    """The top left corner, and the size."""
    t = np.linspace(0, 1, 9)
    on_curves = curves @ [(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3]
    halves = (layout.widths + 1j * layout.heights) / 2
    points = np.concatenate([on_curves.ravel(), layout.centres - halves, layout.centres + halves])
    corner = complex(points.real.min() - _BORDER, points.imag.min() - _BORDER)
    return corner, complex(points.real.max() + _BORDER, points.imag.max() + _BORDER) - corner


def _legend_places(legend: Sequence[Stroke]) -> list[complex]:
    places, place = [], complex(0, _LEGEND_LINE)
    for entry in legend:
        width = 46 + _LEGEND_LETTER * len(entry.words)
        if place.real and place.real + width > _LEGEND_WIDTH:
            place = complex(0, place.imag + _LEGEND_LINE)
        places.append(place)
        place += width
    return places


def draw_network(
    layout: Layout, arrows: Sequence[Arrow], target: Collection[str], legend: Sequence[Stroke]
) -> str:
    curves = routes(layout, [(arrow.regulator, arrow.gene) for arrow in arrows])
    shapes = [_shape(curve, arrow.stroke.sign) for curve, arrow in zip(curves, arrows, strict=True)]
    corner, size = _bounds(layout, curves)
    width = max(size.real, _LEGEND_WIDTH + _BORDER)
    legend_scale = max(width / 750, 1)
    legend_places = _legend_places(legend)
    top = legend_scale * (max((place.imag for place in legend_places), default=0) + _BORDER / 2)
    return templates.get_template("network.svg").render(
        width=round(width),
        height=round(size.imag + top),
        origin=complex((width - size.real) / 2, top) - corner,
        layout=layout,
        label=label,
        target=target,
        arrows=zip(arrows, shapes, strict=True),
        legend=zip(legend, legend_places, strict=True),
        legend_scale=legend_scale,
    )
