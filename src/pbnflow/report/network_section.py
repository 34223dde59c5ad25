"""The networks, their rules, and how they differ."""

import altair as alt
import pandas as pd

from pbnflow.report import style
from pbnflow.report.figure import Figure
from pbnflow.report.network_figure import (
    difference_figure,
    drawn_edges,
    edge_differences,
    network_figure,
    network_layout,
)
from pbnflow.report.parts import Fold, Part, Section
from pbnflow.report.results import AnalysisResults
from pbnflow.report.table import Table

_SYMBOLS = "& is “and”, | is “or”, and ! is “not”"


def _edges(results: AnalysisResults) -> pd.DataFrame:
    edges = results.table("edges")
    if results.from_data:
        frequencies = results.table("edge_frequencies").rename(columns={"frequency": "probability"})
        edges = edges.merge(frequencies, how="left").fillna({"probability": 0.0})
    return edges


def _rule_sentences(logic: pd.DataFrame) -> dict[str, str]:
    return {
        row.gene: f"The rule of {row.gene} is: {row.rule} (obeyed {row.certainty:.0%} of the time)"
        for row in logic.itertuples()
    }


def _drawings(results: AnalysisResults, edges: pd.DataFrame) -> list[Part]:
    """Every cohort's genes stand in the same places."""
    nodes, logic = results.table("influence"), results.table("logic")
    target = list(results.json("target")["pattern"])
    layout = network_layout(list(nodes.gene.unique()), drawn_edges(edges), target)
    own_edges = [edges[edges.cohort == label] for label in results.cohorts]
    figures = [
        network_figure(
            own,
            list(nodes.gene[nodes.cohort == label]),
            target,
            _rule_sentences(logic[logic.cohort == label]),
            about=label,
            name=f"network_{cohort}",
            layout=layout,
        )
        for (cohort, label), own in zip(results.labels.items(), own_edges, strict=True)
    ]
    if len(figures) == 1:
        return [*figures]
    differences = difference_figure(edge_differences(*own_edges), results.cohorts, layout, target)
    return [figures[0], Fold(f"The network of “{results.cohorts[1]}”", figures[1:]), differences]


def _logic(results: AnalysisResults) -> Table:
    table = results.table("logic")
    caption = (
        "The condition under which each gene is more likely on than off at the next step (& and, "
        "| or, ! not), and how often it then obeys; 50% is a coin."
    )
    if results.from_data:
        table = table.merge(results.table("rule_fit").drop(columns="information"))
        caption += (
            " The Brier scores are on held-out subjects: a rule is of use only where its "
            "score is below the base rate's."
        )
    formats = {"certainty": ".0%", "brier": ".3f", "baseline_brier": ".3f"}
    table = table.sort_values("gene", kind="stable")[["gene", *table.columns.drop("gene")]]
    return Table("Rules side by side", caption, table, formats)


def _influence(results: AnalysisResults) -> Figure:
    table = results.table("influence_shift")
    shown = table.nlargest(style.MOST_ROWS, "source")
    long = shown.melt("gene", list(results.labels), "cohort", "influence")
    base = alt.Chart(long.assign(cohort=long.cohort.map(results.labels))).encode(
        alt.X("influence:Q", title="Total influence, out and in", axis=alt.Axis(tickCount=6)),
        style.rows("gene", shown.gene),
    )
    dots = base.mark_circle(size=70, opacity=0.9).encode(style.colour("cohort", results.cohorts))
    chart = base.mark_line(color="#bbbbbb").encode(detail="gene:N") + dots
    caption = (
        "Influence is the chance that flipping a regulator flips a function, summed over a "
        "gene's edges."
    )
    if "shift" in table:
        gainer = table.loc[table["shift"].idxmax()]
        caption += f" {gainer.gene} gains most in “{results.cohorts[0]}” ({gainer['shift']:+.2f})."
    chart = chart.properties(width=style.WIDTH, height=alt.Step(style.ROW))
    return Figure("influence", "Influence" + " shift" * ("shift" in table), caption, table, chart)


def network_section(results: AnalysisResults) -> Section:
    functions: pd.DataFrame = results.table("rules")
    caption = "Each gene draws one of its functions at every step."
    return Section(
        "Networks",
        [
            *_drawings(results, _edges(results)),
            _logic(results),
            Table("Every function", caption, functions, folded=True),
            _influence(results),
        ],
    )
