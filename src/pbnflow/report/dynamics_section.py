"""Where the networks settle when left alone."""

import altair as alt
import pandas as pd

from pbnflow.report import style
from pbnflow.report.figure import Figure
from pbnflow.report.parts import Fold, Note, Section
from pbnflow.report.results import AnalysisResults, without_lone_cohort
from pbnflow.report.table import PERCENT, Table
from pbnflow.report.words import counted, hold_words, joined

_LARGE, _ATTRACTORS_LISTED = 0.01, 100


def _listed(table: pd.DataFrame) -> pd.DataFrame:
    listed = table[table.states != "other"]
    return listed.assign(number=listed.groupby("cohort").cumcount() + 1)


def _count(table: pd.DataFrame) -> str:
    counts, several = [], table.cohort.nunique() > 1
    for cohort, own in table.groupby("cohort", sort=False):
        listed = own[own.states != "other"]
        whose = f"“{cohort}”" if several else "the network"
        at_least = "" if own.complete.all() and len(listed) == len(own) else "at least "
        counts.append(f"{whose} has {at_least}{counted(len(listed), 'attractor')}")
    return f"Left alone under {table.updates.iloc[0]} updates, {joined(counts)}."


def _segments(table: pd.DataFrame) -> pd.DataFrame:
    """Each large attractor alone, and the small ones of a phenotype together."""
    listed = _listed(table)
    names = ("number " + listed.number.astype(str)).where(listed.basin >= _LARGE, "smaller ones")
    unlisted = table[table.states == "other"].assign(attractor="not listed")
    parts = pd.concat([listed.assign(attractor=names), unlisted])
    sums = parts.groupby(["cohort", "phenotype", "attractor"], sort=False).basin.sum().reset_index()
    several = table.cohort.nunique() > 1
    return sums.assign(outcome=sums.cohort + ": " + sums.phenotype if several else sums.phenotype)


def _landscape(results: AnalysisResults, table: pd.DataFrame) -> Figure:
    shown = _segments(table)
    order = [row for cohort in results.cohorts for row in shown.outcome[shown.cohort == cohort]]
    chart = (
        alt.Chart(shown, width=style.WIDTH, height=alt.Step(22))
        .mark_bar(stroke="white")
        .encode(
            alt.X("basin:Q", **style.percent("Basin", scale=alt.Scale(domain=[0, 1]))),
            style.rows("outcome", dict.fromkeys(order)),
            style.colour("cohort", results.cohorts, legend=None),
            tooltip=["attractor:N"],
        )
    )
    caption = (
        "A bar is the chance of ending, from a random start, in attractors of that kind, and each "
        f"of its blocks is one of them. Method: {'; '.join(table.method.unique())}."
    )
    if shown.phenotype.str.startswith("partly").any():
        caption += " “Partly” means that the attractor passes in and out of that state."
    about = joined(list(table.cohort.unique()))
    return Figure("attractors", "Where the network settles", caption, table, chart, about)


def _attractor_table(table: pd.DataFrame) -> Table:
    listed = _listed(table)
    rows = listed[listed.number <= _ATTRACTORS_LISTED]
    rows = rows.assign(steady=rows.steady.map(hold_words, na_action="ignore"))
    caption = "Each is described by the genes that stay steady in it, and by those that vary."
    if rows.probability.notna().any() and not rows.probability.eq(1).all():
        caption += (
            " Fixing one function for each gene gives one network; “probability” is the share of "
            "such networks that have the attractor, so it does not sum to 100%."
        )
    else:
        rows = rows.drop(columns="probability")
    if len(rows) < len(listed):
        caption += f" These are the largest; the figure's table has all {len(listed):,}."
    columns = ["cohort", "number", "kind", "phenotype", "basin", "probability", "length"]
    return Table(
        "Attractors, by their genes",
        caption,
        without_lone_cohort(rows.filter([*columns, "steady", "varying"])),
        dict.fromkeys(["basin", "probability"], PERCENT),
        folded=True,
        headings={"length": "states"},
    )


def _traps(results: AnalysisResults) -> Table:
    traps = results.table("traps")
    rows = traps.assign(steady=traps.steady.map(hold_words, na_action="ignore"))
    return Table(
        "With functions drawn afresh at every step",
        "The sets of states that the network then never leaves.",
        without_lone_cohort(rows[["cohort", "phenotype", "length", "steady"]]),
        folded=True,
        headings={"length": "states"},
    )


def _knock_outs(results: AnalysisResults) -> Figure | None:
    table = results.table("long_run")
    shown = table.loc[table.phenotype == "target", ["cohort", "knock_out", "share"]]
    source = shown[shown.cohort == results.cohorts[0]].set_index("knock_out").share
    if len(source) < 2:
        return None
    moved = (source.drop("none") - source["none"]).abs().nlargest(style.MOST_ROWS).index
    order = ["none", *source.index[source.index.isin(moved)]]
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
        "Each gene is held off for good, from a random start; compare with the row “none”. Here a "
        "held gene does count towards the target. "
        f"Method: {'; '.join(table.method.unique())}."
    )
    about = joined(list(table.cohort.unique()))
    return Figure("knock_outs", "Permanent knock-outs", caption, table, chart, about)


def dynamics_section(results: AnalysisResults) -> Section:
    unnamed = "outside the target" if results.target_genes else "any"
    table = results.table("attractors").replace({"phenotype": {"other": unnamed}})
    incomplete = Note("There may be attractors that are not listed here.")
    knock_outs = _knock_outs(results)
    return Section(
        "Attractors",
        [
            " ".join([_count(table), *results.notes("attractors")]),
            None if table.complete.all() else incomplete,
            _landscape(results, table),
            _attractor_table(table),
            _traps(results),
            Fold("In the long run, without each gene", [knock_outs]) if knock_outs else None,
        ],
    )
