"""What a personalised model predicts: the holds for the cohort, and patients against drugs."""

import altair as alt
import numpy as np
import pandas as pd

from pbnflow.patients.holds import LEAST_GAIN
from pbnflow.report import style
from pbnflow.report.effect_figure import effect_chart
from pbnflow.report.figure import Figure
from pbnflow.report.parts import Note, Section
from pbnflow.report.results import AnalysisResults
from pbnflow.report.screen_section import wording_of
from pbnflow.report.screen_words import Wording, in_words
from pbnflow.report.table import PERCENT, POINTS, Table

_MOST_HOLDS, _MOST_SAMPLES, _MOST_NAMED = 12, 150, 28


def _cohort_figure(holds: pd.DataFrame, words: Wording, whom: str) -> Figure:
    caption = (
        "Each treatment's mean effect over no treatment, with its 95% interval over the subjects. "
        "The interval says how much subjects differ in the model, not whether the model is right."
    )
    chart = effect_chart(holds.head(_MOST_HOLDS), "effect", "Mean effect", words)
    title = "The holds that help most of the cohort"
    return Figure("cohort_holds", title, caption, holds.head(100), chart, whom)


def _sample_order(rows: pd.DataFrame) -> pd.Index:
    """Along the main way in which their effects differ, so that alike samples stand together."""
    effects = rows.pivot_table("effect", "sample", "treatment")
    patterns = np.linalg.svd(effects - effects.mean(), full_matrices=False)[0]
    order = effects.index[np.argsort(patterns[:, 0], kind="stable")]
    return order[np.unique(np.linspace(0, len(order) - 1, _MOST_SAMPLES).round().astype(int))]


def _patients_against_drugs(
    results: AnalysisResults, holds: pd.DataFrame, best: pd.DataFrame, words: Wording
) -> Figure:
    firsts = best[best.hold != "none"].groupby("sample").treatment.first().value_counts()
    wanted = [*holds.treatment.head(_MOST_HOLDS), *firsts.index[:_MOST_HOLDS]]
    chosen = holds[holds.treatment.isin(wanted)]
    patients = results.table("patients")
    rows = in_words(patients[patients.hold.isin(chosen.hold)]).merge(results.table("samples"))
    rows = rows[["sample", "cohort", "treatment", "share", "untreated", "effect"]]
    order = _sample_order(rows)
    shown = rows[rows["sample"].isin(order)]
    named, reach = len(order) <= _MOST_NAMED, shown.effect.abs().max()
    colours = style.diverging("effect", "Effect", reach, "+.2~f")
    if not words.protocol.weighted:
        colours = style.diverging("effect", "Effect (points)", reach, POINTS)
    colours["scale"]["range"] = colours["scale"]["range"][:: words.protocol.sign]
    axis = alt.Axis(labels=named, ticks=False, labelFontSize=10)
    chart = (
        alt.Chart(shown, width=alt.Step(style.WIDTH / max(len(order), 12)))
        .mark_rect(strokeWidth=0)
        .encode(
            alt.X("sample:N", sort=list(order), axis=axis, title=None if named else "Samples"),
            style.rows("treatment", chosen.treatment),
            colours,
            tooltip=["sample:N", "treatment:N", alt.Tooltip("effect:Q", format=words.tip_format)],
        )
        .properties(height=alt.Step(style.ROW))
    )
    if shown.cohort.nunique() > 1:
        cohorts = alt.Column("cohort:N", title=None, sort=results.cohorts, spacing=6)
        chart = chart.encode(cohorts).resolve_scale(x="independent")
    caption = (
        "Each column is a sample's own model, and alike samples stand together. Blue helps, and "
        "orange harms. The rows are the best holds of the cohort, and those that most often come "
        "first for a sample."
    )
    if left_out := rows["sample"].nunique() - len(order):
        caption += f" An even spread of the samples is drawn, without {left_out:,} of them."
    return Figure("patients", "Patients against drugs", caption, rows, chart, words.when)


def patients_section(results: AnalysisResults) -> Section:
    words = wording_of(results)
    holds, best = in_words(results.table("cohort_holds")), in_words(results.table("patient_holds"))
    whom = f"“{results.cohorts[0]}”" if results.settings.cohorts else "all samples"
    helped = ["helped", "helped_low", "helped_high"]
    helping = (
        f"A treatment helps a sample if it surely improves the {words.noun}, and by "
        f"{LEAST_GAIN:.0%} of its range or more."
    )
    doubt = "The data do not bear this model out, so what follows is its assumptions alone."
    return Section(
        "What the model predicts",
        [
            Note(doubt) if results.refused else None,
            f"{words.aim} {words.method}",
            _cohort_figure(holds, words, whom),
            Table(
                "How many each treatment helps",
                f"Among {whom}, with 95% intervals. {helping}",
                holds[["treatment", "share", "effect", *helped]].head(1000),
                words.formats | dict.fromkeys(helped, PERCENT),
                folded=True,
            ),
            _patients_against_drugs(results, holds, best, words),
            Table(
                "Each sample's best holds",
                f"Up to three that help, beside no treatment. {helping} patients.tsv has all.",
                best[["sample", "treatment", "share", "untreated", "effect"]],
                words.formats,
                folded=len(best) > 30,
            ),
        ],
    )


def mapping_section(results: AnalysisResults) -> Section:
    nodes = results.table("nodes")
    counts = nodes[["expression", "mutations"]].count()
    summary = (
        f"Of the model's {len(nodes)} nodes, {counts.expression or 'none'} follow each sample's "
        f"expression and {counts.mutations or 'none'} can be locked by its mutations."
    )
    caption = "The genes that stand for each node. A node with none is alike in every sample."
    return Section(
        "How the samples entered the model",
        [
            summary,
            *results.notes("profiles"),
            Table("Nodes and genes", caption, nodes, folded=True),
        ],
    )
