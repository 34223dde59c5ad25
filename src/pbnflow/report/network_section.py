"""The networks, their rules, and how they differ."""

import altair as alt
import pandas as pd

from pbnflow.network.leaning import TOSS_UP
from pbnflow.report import style
from pbnflow.report.figure import Figure
from pbnflow.report.network_figure import (
    SIGN_WORDS,
    difference_figure,
    drawn_edges,
    edge_differences,
    network_figure,
    network_layout,
)
from pbnflow.report.parts import Fold, Part, Section
from pbnflow.report.results import AnalysisResults, without_lone_cohort
from pbnflow.report.table import Table

_KEYS = ["cohort", "regulator", "gene"]
_ALWAYS = 0.995
_SYMBOLS = "& is “and”, | is “or”, and ! is “not”"


def _probabilities(results: AnalysisResults) -> pd.DataFrame:
    """The learner's own, where it has them; and else each edge's share of the resamples."""
    frequencies = results.table("edge_frequencies").rename(columns={"frequency": "probability"})
    if results.settings.rules.method == "best_functions":
        return frequencies
    learned = results.table("edge_probabilities")[[*_KEYS, "probability"]]
    return pd.concat([learned, frequencies[frequencies.regulator == frequencies.gene]])


def _edges(results: AnalysisResults) -> pd.DataFrame:
    """A regulator that does not move a gene's chance of being on, as that of a coin, has none."""
    edges = results.table("edges").drop(columns="influence").rename(columns={"effect": "influence"})
    if results.from_data:
        edges = edges.merge(_probabilities(results), "left", _KEYS).fillna({"probability": 0.0})
        links = results.table("links").assign(cohort=results.cohorts[0])
        edges["shown"] = edges.set_index(_KEYS).index.isin(links.set_index(_KEYS).index)
    return edges[edges["sign"] != "none"]


def _rule_sentences(logic: pd.DataFrame) -> dict[str, str]:
    sentences = {}
    for row in logic.itertuples():
        sentences[row.gene] = f"The rule of {row.gene} is: {row.rule}"
        if 0.5 + TOSS_UP < row.certainty < _ALWAYS:
            sentences[row.gene] += f" (obeyed {row.certainty:.0%} of the time)"
    return sentences


def _drawings(results: AnalysisResults, edges: pd.DataFrame) -> list[Part]:
    """Every cohort's genes stand in the same places."""
    nodes, logic, target = results.table("influence"), _logic(results), results.target_genes
    layout = network_layout(list(nodes.gene.unique()), drawn_edges(edges), target)
    labels = {key: label for key, label in results.labels.items() if label in set(nodes.cohort)}
    own_edges = [edges[edges.cohort == label] for label in labels.values()]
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
        for (cohort, label), own in zip(labels.items(), own_edges, strict=True)
    ]
    if len(figures) == 1:
        return [*figures]
    differences = difference_figure(edge_differences(*own_edges), results.cohorts, layout, target)
    return [
        figures[0],
        Fold(f"The network of “{results.cohorts[1]}”", figures[1:]),
        Fold("Where the two networks differ", [differences]),
    ]


def _edge_table(edges: pd.DataFrame) -> Table:
    caption = "Influence runs from 0 to 1."
    if "probability" in edges:
        caption += " The probability says how sure the data are that the edge exists."
        edges = edges.sort_values("probability", ascending=False, kind="stable")
    rows = edges.assign(sign=edges["sign"].map(SIGN_WORDS))
    rows = rows.filter(["regulator", "sign", "gene", "cohort", "influence", "probability", "shown"])
    formats = {"influence": ".2f", "probability": ".0%"}
    headings = {"sign": "effect", "shown": "direction shown"}
    return Table(
        "Edges", caption, without_lone_cohort(rows), formats, folded=True, headings=headings
    )


def _logic(results: AnalysisResults) -> pd.DataFrame:
    table = results.table("logic")
    constants = {"0": "mostly off, whatever else is on", "1": "mostly on, whatever else is on"}
    return table.assign(rule=table.rule.astype(str).replace(constants))


def _rule_table(results: AnalysisResults) -> Table:
    table = _logic(results).sort_values("gene", kind="stable")
    rows = without_lone_cohort(table[["gene", "cohort", "rule", "certainty", "toss_up"]])
    if (table.certainty == 1).all():
        caption = f"When each gene turns on ({_SYMBOLS})."
        return Table("Rules", caption, rows.drop(columns="certainty"), folded=True)
    return Table(
        "Rules",
        f"When each gene is more likely to turn on than off ({_SYMBOLS}), and how often it obeys. "
        f"In a toss-up, its chance is between {0.5 - TOSS_UP:.0%} and {0.5 + TOSS_UP:.0%}.",
        rows,
        {"certainty": ".0%"},
        folded=True,
        headings={"certainty": "obeyed", "toss_up": "toss-up if"},
    )


def _functions(results: AnalysisResults) -> Table | None:
    table = without_lone_cohort(results.table("rules"))
    caption = "Whenever a gene updates, it draws one of its functions. 1 is on, and 0 is off."
    is_drawn = (table.probability < 1).any()
    return Table("Every function", caption, table, folded=True) if is_drawn else None


def _influence(results: AnalysisResults) -> Figure:
    table = results.table("influence_shift")
    shown = table.nlargest(style.MOST_ROWS, "source")
    long = shown.melt(
        "gene", [key for key in results.labels if key in table], "cohort", "influence"
    )
    base = alt.Chart(long.assign(cohort=long.cohort.map(results.labels))).encode(
        alt.X("influence:Q", title="Total influence, out and in", axis=alt.Axis(tickCount=6)),
        style.rows("gene", shown.gene),
    )
    dots = base.mark_circle(size=70, opacity=0.9).encode(style.colour("cohort", results.cohorts))
    chart = base.mark_line(color="#bbbbbb").encode(detail="gene:N") + dots
    caption = "The influence of all of a gene's edges, summed function by function."
    if "shift" in table and table["shift"].max() > 0:
        riser = table.loc[table["shift"].idxmax()]
        caption += f" That of {riser.gene} rises most in “{results.cohorts[0]}”."
    chart = chart.properties(width=style.WIDTH, height=alt.Step(style.ROW))
    about = " and ".join(results.cohorts)
    return Figure("influence", "The most connected genes", caption, table, chart, about)


def network_section(results: AnalysisResults) -> Section:
    edges = _edges(results)
    return Section(
        "Network",
        [
            *_drawings(results, edges),
            _edge_table(edges),
            _rule_table(results),
            _functions(results),
            Fold("Each gene's influence", [_influence(results)]),
        ],
    )
