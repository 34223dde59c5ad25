"""Figures of one network, and of the edges that differ between two."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pbnflow.report.figure import Drawing, Figure
from pbnflow.report.network_drawing import Arrow, Stroke, draw_network
from pbnflow.report.network_layout import Layout, lay_out
from pbnflow.report.style import BLUE, GREEN, GREY, ORANGE, PINK

SIGN_WORDS = {"activates": "activates", "inhibits": "inhibits", "mixed": "acts either way on"}
_SIGN_NUMBERS = {1: "activates", -1: "inhibits", 0: "mixed"}
_COLOURS = {"activates": BLUE, "inhibits": ORANGE, "mixed": GREY}
_ASSUMED = "direction not shown by the data"
_ENDS = ["regulator", "gene"]
_LEAST_PROBABILITY, _FIRM_PROBABILITY, _LEAST_INFLUENCE = 0.2, 0.5, 1e-9
_MOST_GENES, _PALE = 400, "#c8c8c8"


def drawn_edges(edges: pd.DataFrame) -> pd.DataFrame:
    """The edges that are worth drawing, with their signs in words."""
    if "influence" in edges:
        edges = edges[edges.influence > _LEAST_INFLUENCE]
    if "probability" in edges:
        edges = edges[~(edges.probability < _LEAST_PROBABILITY)]
    return edges.assign(sign=[_SIGN_NUMBERS.get(sign, sign) for sign in edges.sign])


def network_layout(genes: Sequence[str], edges: pd.DataFrame, target: Collection[str]) -> Layout:
    """Of a network that is too large to draw, the target and the genes with the most edges."""
    counts = pd.concat([edges.regulator, edges.gene]).value_counts()
    by_weight = sorted(genes, key=lambda gene: (gene not in target, -counts.get(gene, 0)))
    shown = set(by_weight[:_MOST_GENES])
    pairs = _among(edges, shown)[_ENDS].itertuples(index=False, name=None)
    return lay_out([gene for gene in genes if gene in shown], list(pairs))


def _among(edges: pd.DataFrame, genes: Collection[str]) -> pd.DataFrame:
    return edges[edges.regulator.isin(genes) & edges.gene.isin(genes)]


def _arrow(edge: Any) -> Arrow:
    influence = getattr(edge, "influence", np.nan)
    probability = getattr(edge, "probability", np.nan)
    words = f"{edge.regulator} {SIGN_WORDS[edge.sign]} {edge.gene}"
    width, opacity = 1.6, 0.9
    if pd.notna(influence):
        words += f"; influence: {influence:.2f}"
        width = 0.7 + 2.6 * influence
    if pd.notna(probability):
        words += f"; probability: {probability:.0%}"
        opacity = 0.1 + 0.8 * probability
    if assumed := not getattr(edge, "shown", True):
        words += f"; {_ASSUMED}"
    stroke = Stroke(words, edge.sign, _COLOURS[edge.sign], width, opacity, assumed)
    return Arrow(edge.regulator, edge.gene, stroke)


def _descriptions(
    layout: Layout, arrows: Sequence[Arrow], rules: Mapping[str, str]
) -> dict[str, list[str]]:
    """What the page says of a gene that is clicked."""
    lines = {gene: [rules.get(gene, gene)] for gene in layout.genes}
    for arrow in arrows:
        for gene in {arrow.regulator, arrow.gene}:
            lines[gene].append(arrow.stroke.words)
    return lines


def _caption(edges: pd.DataFrame, has_target: bool, left_out: int) -> str:
    sentences = ["Click a gene for its neighbours and its rule."]
    if has_target:
        sentences.append("Dark genes are in the target.")
    if "influence" in edges:
        sentences.append("A thicker edge has more influence.")
    if "probability" in edges:
        sentences.append(
            "A paler edge is less certain, and those with a probability under "
            f"{_LEAST_PROBABILITY:.0%} are left out."
        )
    if (edges.sign == "mixed").any():
        sentences.append("“Either way” activates or inhibits, depending on the other regulators.")
    if edges.empty:
        sentences.append("This network has no edges: no gene was found to regulate another.")
    if left_out:
        sentences.append(f"The {left_out:,} genes with the fewest edges are in the table alone.")
    return " ".join(sentences)


def network_figure(
    edges: pd.DataFrame,
    genes: Sequence[str],
    target: Collection[str] = (),
    rules: Mapping[str, str] | None = None,
    about: str = "",
    *,
    name: str = "network",
    layout: Layout | None = None,
) -> Figure:
    """`edges` has regulator, gene and sign, and may have influence, probability and shown."""
    edges = drawn_edges(edges)
    layout = layout or network_layout(genes, edges, target)
    arrows = [_arrow(edge) for edge in _among(edges, layout.genes).itertuples()]
    legend = [
        Stroke("either way" if sign == "mixed" else sign, sign, colour)
        for sign, colour in _COLOURS.items()
        if sign in set(edges.sign)
    ]
    if any(arrow.stroke.dashed for arrow in arrows):
        legend.append(Stroke(_ASSUMED, "activates", GREY, dashed=True))
    svg = draw_network(layout, arrows, target, legend)
    drawing = Drawing(svg, "network", _descriptions(layout, arrows, rules or {}))
    caption = _caption(edges, bool(target), len(set(genes) - set(layout.genes)))
    return Figure(name, "The network", caption, edges, drawing, about)


def edge_differences(first: pd.DataFrame, second: pd.DataFrame) -> pd.DataFrame:
    """Each edge of either network, and where it is `found`: first, second, opposite or both.

    An edge belongs to one network alone only if it is likelier there than not.
    """
    columns = [*_ENDS, "sign", "probability"]
    ours, theirs = (drawn_edges(edges).reindex(columns=columns) for edges in (first, second))
    edges = ours.merge(theirs, "outer", _ENDS, suffixes=("", "_second"))
    in_first, in_second = edges.sign.notna(), edges.sign_second.notna()
    doubtful = edges.probability.fillna(edges.probability_second) < _FIRM_PROBABILITY
    signs = edges[["sign", "sign_second"]]
    opposite = (signs == "activates").any(axis=1) & (signs == "inhibits").any(axis=1)
    found = np.select([~in_second, ~in_first, opposite], ["first", "second", "opposite"], "both")
    edges = edges.assign(sign=edges.sign.where(in_first, edges.sign_second), found=found)
    return edges.loc[(in_first & in_second) | ~doubtful, [*_ENDS, "sign", "found"]]


def difference_figure(
    differences: pd.DataFrame, cohorts: Sequence[str], layout: Layout, target: Collection[str]
) -> Figure:
    kinds = {
        "both": Stroke("in both", "activates", _PALE, 1.0),
        "first": Stroke(f"only in {cohorts[0]}", "activates", GREEN, 2.0),
        "second": Stroke(f"only in {cohorts[1]}", "activates", PINK, 2.0),
        "opposite": Stroke("opposite signs", "activates", "black", 2.0),
    }
    shown = _among(differences, layout.genes).sort_values("found", kind="stable")
    arrows = []
    for edge in shown.itertuples():
        kind = kinds[edge.found]
        words = f"{edge.regulator} {SIGN_WORDS[edge.sign]} {edge.gene}; {kind.words}"
        arrows.append(Arrow(edge.regulator, edge.gene, kind._replace(words=words, sign=edge.sign)))
    legend = [kind for found, kind in kinds.items() if found in set(shown.found)]
    svg = draw_network(layout, arrows, target, legend)
    caption = (
        f"{(differences.found != 'both').sum()} of {len(differences)} edges differ. Genes keep "
        "their places from the figure above. An arrow activates, a bar inhibits, and a diamond "
        "acts either way."
    )
    return Figure(
        "network_difference",
        "Edges that differ",
        caption,
        differences.assign(found=[kinds[found].words for found in differences.found]),
        Drawing(svg, "network", _descriptions(layout, arrows, {})),
        about=f"{cohorts[0]} against {cohorts[1]}",
    )
