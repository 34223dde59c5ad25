"""Where the networks settle when left alone."""

import altair as alt

from pbnflow.report import style
from pbnflow.report.figure import Figure
from pbnflow.report.parts import Section
from pbnflow.report.results import AnalysisResults
from pbnflow.report.table import Table

_ATTRACTORS_SHOWN = 8


def _landscape(results: AnalysisResults) -> Figure:
    table = results.table("attractors")
    listed = table[table.states != "other"].groupby("cohort").head(_ATTRACTORS_SHOWN)
    ranks = listed.groupby("cohort").cumcount() + 1
    shown = listed.assign(attractor=listed.cohort + " #" + ranks.astype(str))
    rest = 1 - shown.groupby("cohort").basin.sum().reindex(results.cohorts, fill_value=0)
    for cohort, basin in rest[rest > 1e-6].items():
        extra = {"cohort": cohort, "basin": basin, "phenotype": "various"}
        shown.loc[len(table) + len(shown)] = extra | {"attractor": f"{cohort}: rest"}
    order = [name for cohort in results.cohorts for name in shown.attractor[shown.cohort == cohort]]
    base = alt.Chart(shown.drop(columns=["states", "steady"])).encode(
        alt.X("basin:Q", **style.percent("Basin share", scale=alt.Scale(domain=[0, 1]))),
        style.rows("attractor", order),
        tooltip=["attractor:N", "phenotype:N", "basin:Q", "probability:Q", "length:Q"],
    )
    bars = base.mark_bar().encode(style.colour("cohort", results.cohorts))
    words = base.mark_text(
        align=alt.expr("datum.basin > 0.6 ? 'right' : 'left'"),
        dx=alt.expr("datum.basin > 0.6 ? -4 : 4"),
        color=alt.expr("datum.basin > 0.6 ? 'white' : 'black'"),
    ).encode(text="phenotype:N")
    caption = (
        "Fix one function for each gene, start anywhere, and the network ends in a cycle. A bar is "
        "the chance of ending in that one, labelled with its phenotype; each cohort's sum to 100%. "
        f"Method: {'; '.join(table.method.unique())}."
    )
    chart = (bars + words).properties(width=style.WIDTH, height=alt.Step(style.ROW))
    return Figure("attractors", "Attractor landscape", caption, table, chart)


def _knock_outs(results: AnalysisResults) -> Figure:
    table = results.table("long_run")
    shown = table[table.phenotype == "target"]
    source = shown[shown.cohort == results.cohorts[0]].set_index("knock_out").share
    moved = (source.iloc[1:] - source.iloc[0]).abs().nlargest(style.MOST_ROWS).index
    order = ["none", *source[moved].sort_values(ascending=False, kind="stable").index]
    chart = (
        alt.Chart(shown[shown.knock_out.isin(order)], width=style.WIDTH, height=alt.Step(style.ROW))
        .mark_circle(size=70, opacity=0.8)
        .encode(
            alt.X("share:Q", **style.percent("Long-run share of time in the target")),
            style.rows("knock_out", order),
            style.colour("cohort", results.cohorts),
        )
    )
    caption = (
        "Each gene is held off for good, from a uniformly random start; compare with the row "
        f"“none”. Method: {'; '.join(table.method.unique())}."
    )
    return Figure("knock_outs", "Permanent knock-outs", caption, table, chart)


def dynamics_section(results: AnalysisResults) -> Section:
    attractors = results.table("attractors").drop(columns="method")
    traps = results.table("traps").rename(columns={"length": "states"}).drop(columns="of")
    listing = (
        "“Probability” is the share of drawn networks that have the attractor, so it does not sum "
        "to 1. A state's number has the first gene as its top bit."
    )
    trapping = (
        "With functions drawn afresh at every step, these are the sets of states that it "
        "never leaves."
    )
    return Section(
        "Attractors",
        [
            _landscape(results),
            Table("Attractors", listing, attractors, folded=True),
            Table("The stochastic network's own attractors", trapping, traps, folded=True),
            _knock_outs(results),
        ],
    )
