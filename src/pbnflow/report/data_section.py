"""From samples to bits: who is in, which genes, and where their thresholds lie."""

import altair as alt
import numpy as np
import pandas as pd

from pbnflow.report import style
from pbnflow.report.figure import Figure
from pbnflow.report.parts import Fold, Section
from pbnflow.report.results import AnalysisResults
from pbnflow.report.table import Table
from pbnflow.report.words import counted, joined

_MOST_DOTS = 1200


def _components(results: AnalysisResults, samples: pd.DataFrame) -> Figure:
    table = results.table("pca").merge(samples.filter(["sample", "subject", "time"]))
    groups = [style.colour("cohort", results.cohorts)]
    if len(results.cohorts) > 1:
        groups.append(alt.Shape("cohort:N", scale=alt.Scale(domain=results.cohorts), title=None))
    elif time := results.settings.time:
        order = list(time.order) or "ascending"
        groups = [alt.Color("time:O", sort=order, title=time.column).scale(scheme="viridis")]
    chart = (
        alt.Chart(table, width=style.WIDTH, height=280)
        .mark_point(filled=True, size=60, opacity=1, fillOpacity=0.8)
        .encode(
            alt.X("pc1:Q", title=f"Component 1 ({table.pc1_share[0]:.0%} of the variance)").axis(
                tickCount=6
            ),
            alt.Y("pc2:Q", title=f"Component 2 ({table.pc2_share[0]:.0%})"),
            *groups,
            tooltip=["sample:N", "subject:N"],
        )
    )
    caption = (
        "One point per sample, placed by the candidate genes. Look for outliers and batches. Where "
        "candidates were screened for their difference, some separation is to be expected "
        "by chance."
    )
    return Figure("pca", "Principal components", caption, table, chart)


def _selection(results: AnalysisResults) -> Figure:
    table = results.table("genes")
    shown = table[table.selected | (table.index < style.MOST_ROWS)].head(2 * style.MOST_ROWS)
    names = shown.gene + np.select([shown.required, shown.selected], [" ◆", " ●"], "")
    parts = {"expression_score": "differential expression", "network_score": "network weight"}
    long = (
        (shown[list(parts)] / 2).rename(columns=parts).assign(gene=names, selected=shown.selected)
    )
    chart = (
        alt.Chart(long.melt(["gene", "selected"], var_name="part", value_name="score"))
        .mark_bar()
        .encode(
            alt.X("score:Q", title="Combined score", axis=alt.Axis(tickCount=5)),
            style.rows("gene", names),
            style.colour("part", parts.values(), colours=[style.GREEN, style.PINK]),
            opacity=alt.condition("datum.selected", alt.value(1), alt.value(0.35)),
        )
        .properties(width=style.WIDTH, height=alt.Step(style.ROW))
    )
    caption = (
        f"The best of {len(table)} candidates. {table.selected.sum()} form the network: ● by their "
        "score, ◆ because the target or a setting names them. Pale bars were passed over."
    )
    return Figure("selection", "Gene selection", caption, table, chart)


def _distributions(results: AnalysisResults) -> Figure:
    cohorts = results.table("pca").set_index("sample").cohort
    table = results.table("core_values").melt("gene", var_name="sample")
    table["cohort"] = table["sample"].map(cohorts)
    cuts = results.table("thresholds")
    if not results.settings.binarisation.per_cohort:
        cuts = cuts.drop(columns="cohort").merge(cohorts.drop_duplicates(), how="cross")
    modes = cuts.groupby("gene").bimodal.all()
    genes = sorted(modes.index, key=lambda gene: gene not in results.target_genes)
    names = {gene: f"{gene} ●" if modes[gene] else gene for gene in genes[: style.MOST_ROWS]}
    samples = cohorts.sample(frac=1, random_state=0).index[: _MOST_DOTS // len(names)]
    shown = table[table["sample"].isin(samples) & table.gene.isin(names)]
    place = {
        "y": style.rows("label", names.values()),
        "yOffset": alt.YOffset(
            "cohort:N", scale=alt.Scale(domain=results.cohorts, paddingOuter=0.3)
        ),
    }
    points = (
        alt.Chart(shown.assign(label=shown.gene.map(names)).round(3))
        .mark_circle(size=28, opacity=1, fillOpacity=0.55)
        .encode(
            alt.X("value:Q", title="Expression (log scale)", scale=alt.Scale(zero=False)),
            style.colour("cohort", results.cohorts),
            tooltip=["gene:N", "sample:N", "cohort:N", "value:Q"],
            **place,
        )
    )
    ticks = (
        alt.Chart(cuts.assign(label=cuts.gene.map(names)).dropna(subset="label"))
        .mark_tick(color="black", thickness=2, size=11)
        .encode(x="threshold:Q", tooltip=["gene:N", "threshold:Q", "share_on:Q"], **place)
    )
    chart = (points + ticks).properties(width=style.WIDTH, height=30 * len(names))
    caption = (
        "One dot per sample; those right of the black threshold are on. ● marks genes whose "
        f"values fall into two clear groups: {modes.sum()} of {len(modes)}. For the "
        "rest, off and on are only the low and high ends of one spread."
    )
    if len(shown) < len(table):
        caption += f" {len(names)} genes and {len(samples)} samples are drawn, of core_values.tsv."
    table = shown.merge(cuts[["gene", "cohort", "threshold"]])
    return Figure("thresholds", "Distributions and thresholds", caption, table, chart)


def _samples(results: AnalysisResults) -> pd.DataFrame:
    samples, time = results.table("samples").drop(columns="position"), results.settings.time
    if time is None:
        return samples.drop(columns="time")
    names = {float(rank): name for rank, name in enumerate(time.order)} | {np.inf: "end point"}
    return samples.replace({"time": names})


def data_section(results: AnalysisResults) -> Section:
    samples = _samples(results)
    left_out = samples.left_out.count() or "none"
    sizes = samples[samples.left_out.isna()].cohort.value_counts()
    counts = counted(sizes.sum(), "sample")
    if len(sizes) > 1:
        counts += f" ({joined([f'{sizes[name]} “{name}”' for name in results.cohorts])})"
    return Section(
        "Samples and genes",
        [
            f"The analysis uses {counts}, and leaves out {left_out}.",
            *results.notes("data", "fit"),
            Table(
                "Samples",
                "Every sample of either file, and why any is left out.",
                samples,
                folded=True,
            ),
            _components(results, samples),
            Fold("How the genes were chosen", [_selection(results)]),
            Fold("Where each gene counts as on", [_distributions(results)]),
        ],
    )
