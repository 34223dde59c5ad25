"""The finished model on other cohorts: its target, its rules and its edges."""

from collections.abc import Mapping

import altair as alt
import pandas as pd

from pbnflow.report import style
from pbnflow.report.figure import Figure
from pbnflow.report.parts import Checks, Finding, Fold, Note, Part, Section
from pbnflow.report.results import AnalysisResults
from pbnflow.report.table import Table
from pbnflow.report.words import counted, target_words
from pbnflow.tables import read_table

_OUTCOMES = {True: "confirmed", False: "not confirmed"}
_UNMEASURED = "not measurable"


def _outcomes(scores: pd.DataFrame) -> pd.Series:
    return scores.holds.map(_OUTCOMES).fillna(_UNMEASURED)


def _target_finding(score: pd.Series, labels: Mapping[str, str]) -> Finding:
    question = f"Does the target tell the groups apart in {score.cohort}?"
    if pd.isna(score.value):
        return Finding(question, None, "None of its genes was measured there.")
    reference, source = "the first samples", "the last ones"
    if "reference" in labels:
        reference, source = f"“{labels['reference']}”", f"“{labels['source']}”"
    finding = (
        f"{score.baseline + score.value:.0%} of {reference} and {score.baseline:.0%} of {source} "
        f"have {target_words(score['item'])}: a difference of {100 * score.value:+z.0f} points "
        f"(interval {100 * score.low:+z.0f} to {100 * score.high:+z.0f}; "
        f"{score.subjects} subjects)."
    )
    return Finding(question, bool(score.holds), finding)


def _rules_finding(score: pd.Series, edges: pd.DataFrame, label: str) -> Finding:
    finding = (
        f"Their Brier score is {score.baseline - score.value:.3f}, and the base rates' is "
        f"{score.baseline:.3f}; lower is better. Their lead is {score.value:+z.3f} (interval "
        f"{score.low:+z.3f} to {score.high:+z.3f}; {score.subjects} subjects)."
    )
    if measured := edges.holds.count():
        finding += f" {edges.holds.eq(True).sum()} of {measured} measurable edges recur."
    question = f"Do the rules of “{label}” predict in {score.cohort}?"
    return Finding(question, bool(score.holds), finding)


def _findings(scores: pd.DataFrame, labels: Mapping[str, str]) -> list[Finding]:
    findings, edges = [], scores[scores.measure == "edge"]
    for _, score in scores.iterrows():
        if score.measure == "target":
            findings.append(_target_finding(score, labels))
        elif score.measure == "rules":
            own = edges[(edges.cohort == score.cohort) & (edges.network == score.network)]
            findings.append(_rules_finding(score, own, labels[score.network]))
    return findings


def _markers(scores: pd.DataFrame) -> Figure | None:
    table = scores[scores.measure.isin(["target", "gene"])].dropna(subset="value")
    if table.empty:
        return None
    items = table["item"].map(target_words).mask(table.measure == "target", "whole target")
    shown = table.assign(marker=table.cohort + ": " + items, outcome=_outcomes(table))
    shown = shown.groupby("cohort").head(style.MOST_ROWS // 2)
    value = alt.X("value:Q", **style.points("Difference between the groups"))
    colours = style.colour("outcome", _OUTCOMES.values(), colours=[style.BLUE, style.GREY])
    caption = (
        "How much commoner each state is in the group that the target stands for. It is confirmed "
        "if its whole interval lies right of zero."
    )
    chart = style.intervals(shown, "marker", value, colours, ".1%")
    about = ", ".join(table.cohort.unique())
    return Figure("validation", "The target in other cohorts", caption, table, chart, about)


def _details(scores: pd.DataFrame, labels: Mapping[str, str]) -> Table:
    rows = scores[scores.measure.isin(["rule", "edge"])]
    rows = rows.assign(network=rows.network.map(labels), outcome=_outcomes(rows))
    return Table(
        "Each rule and edge in other cohorts",
        "A rule's value is its base rate's Brier score less its own. An edge's is the correlation "
        "of its two genes, signed so that above 0 agrees with the network.",
        rows[["cohort", "network", "measure", "item", "outcome", "value", "low", "high"]],
        dict.fromkeys(["value", "low", "high"], "+z.3f"),
        folded=True,
        headings={"measure": "kind", "item": "gene or edge"},
    )


def validation_parts(scores: pd.DataFrame, labels: Mapping[str, str]) -> list[Part]:
    """`scores` is validation.tsv, and `labels` names its networks."""
    return [Checks(_findings(scores, labels)), _markers(scores), _details(scores, labels)]


def _scores(results: AnalysisResults) -> pd.DataFrame:
    """Its `cohort` is a name under `validate`, which takes no label."""
    return read_table(results.folder / "validation.tsv")


def validation_warning(results: AnalysisResults) -> Note | None:
    """For the top of a given model's page, whose verdict takes no account of data."""
    outcomes = [finding.passed for finding in _findings(_scores(results), results.labels)]
    if False not in outcomes:
        return None
    return Note(
        f"In other samples, this model failed {outcomes.count(False)} of "
        f"{counted(len(outcomes) - outcomes.count(None), 'test')}."
    )


def validation_section(results: AnalysisResults) -> Section:
    opening = "The model was applied to samples that it had not seen. No rule was fitted again."
    parts, notes = validation_parts(_scores(results), results.labels), results.notes("validate")
    reading = Fold("How their tables were read", notes) if notes else None
    return Section("Other cohorts", [opening, *parts, reading])
