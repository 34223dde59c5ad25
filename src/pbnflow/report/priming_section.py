"""Hit and run: holding one gene for a few steps, always beside the sham."""

import altair as alt
import pandas as pd

from pbnflow.control.intervention import Intervention
from pbnflow.control.priming.tables import ranked
from pbnflow.report import style
from pbnflow.report.figure import Figure
from pbnflow.report.hold_figure import hold_explorer
from pbnflow.report.parts import Section
from pbnflow.report.results import AnalysisResults
from pbnflow.report.table import Table
from pbnflow.report.words import Clock

_CURVES, _MOST_STEPS, _VISIBLE = 4, 100, 1e-4
_RESAMPLED = ["gain", "low", "high", "assured", "ranks_first"]
_SHARES = ["success", "sham", "in_target_at_end", "sham_at_end", *_RESAMPLED]
_DURATION = {"title": "Steps held", "axis": alt.Axis(labelAngle=0)}


def _named(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(hold=table.gene + table.value.map({0: " off", 1: " on"}))


def _map(table: pd.DataFrame) -> Figure:
    reach = table.gain.abs().groupby(table.hold).max().nlargest(style.MOST_ROWS)
    order = table.hold[table.hold.isin(reach.index)].unique()
    shares = (alt.Tooltip(f"{name}:Q", format=".2%") for name in ("success", "sham", "gain"))
    chart = (
        alt.Chart(table[table.hold.isin(order)], width=300, height=alt.Step(style.ROW))
        .mark_rect(stroke="white")
        .encode(
            alt.X("duration:O", **_DURATION),
            style.rows("hold", order),
            style.diverging("gain", "Gain over the sham", reach.max(), "+.2~%"),
            tooltip=["hold:N", "duration:O", *shares],
        )
    )
    caption = (
        "Blue helps and orange harms, with no action after release. The sham waits as long and "
        "holds nothing. Read the scale: the colours stretch to the largest effect, however small."
    )
    return Figure("priming_map", "Every gene and duration", caption, table, chart)


def _by_duration(results: AnalysisResults, table: pd.DataFrame) -> Figure:
    named = [f"{gene} off" for gene in results.settings.highlight]
    holds = [h for h in dict.fromkeys([*named, *table.hold]) if h in set(table.hold)][:_CURVES]
    shams = table.drop_duplicates("duration").assign(hold="sham", success=table.sham)
    shown = pd.concat([table[table.hold.isin(holds)], shams])[["hold", "duration", "success"]]
    chart = (
        alt.Chart(shown, width=style.WIDTH, height=style.HEIGHT)
        .mark_line(point=True)
        .encode(
            alt.X("duration:O", **_DURATION),
            alt.Y(
                "success:Q",
                **style.percent("Chance of a hit after release", scale=alt.Scale(zero=False)),
            ),
            style.colour(
                "hold", [*holds, "sham"], colours=[*style.PALETTE[: len(holds)], style.GREY]
            ),
            strokeDash=alt.condition("datum.hold == 'sham'", alt.value([5, 4]), alt.value([1, 0])),
        )
    )
    caption = "Only the distance above the dashed sham is the priming's doing."
    return Figure("priming_curves", "The best primings and the sham", caption, shown, chart)


def _explorer(results: AnalysisResults, table: pd.DataFrame) -> Figure:
    rows = results.table("priming_curves")
    groups = dict(iter(rows.groupby(["gene", "value", "duration"])))
    curves = {
        Intervention.of({row.gene: row.value}, row.duration): groups[
            row.gene, row.value, row.duration
        ].assign(sham=groups["none", 0, row.duration].share.to_numpy())
        for row in table.head(200).itertuples()
    }
    return hold_explorer(curves, Clock(), results.cohorts[0])


def priming_section(results: AnalysisResults) -> Section:
    everything = results.table("priming").dropna(axis=1, how="all")
    if everything.empty:
        return Section("Priming", ["No priming is shorter than the horizon, so none was tried."])
    table, formats = _named(ranked(results.table("priming"))), dict.fromkeys(_SHARES, ".1%")
    pairs = results.table("priming_pairs").dropna(axis=1, how="all")
    evidence = None
    if results.from_data:
        caption = (
            "“Low” and “high” bound each gain across resamples. “Assured” is the lower bound that "
            "holds for all primings at once."
        )
        best = results.table("interventions")[["gene", "value", "duration", *_RESAMPLED]].head(15)
        evidence = Table("Primings across resamples", caption, best, formats)
    legend = "Value 0 holds the gene off, and 1 on."
    if "episodes" in everything:
        legend += " “Episodes” says that a row was simulated, and how often."
    by_gain = everything.sort_values("gain", ascending=False, kind="stable")
    paired = "The best single genes, held two at a time."
    return Section(
        "Priming",
        [
            *(
                [_map(table), _by_duration(results, table)]
                if table.gain.abs().max() >= _VISIBLE
                else ["No priming moves the chance of a hit by as much as 0.01 points."]
            ),
            _explorer(results, table),
            evidence,
            Table("Every priming and follow-up", legend, by_gain, formats, folded=True),
            Table("Pairs of genes", paired, pairs, formats, folded=True),
        ],
    )
