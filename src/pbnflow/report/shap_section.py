"""What the explained policy looks at."""

from typing import Any

import altair as alt
import pandas as pd

from pbnflow.control.intervention import on_or_off
from pbnflow.report import style
from pbnflow.report.figure import Figure
from pbnflow.report.parts import Note, Section
from pbnflow.report.results import AnalysisResults
from pbnflow.report.words import joined, policy_words

_GENES = 16
_LEAST_LEAD = 0.001  # of the policy's success over no treatment's
_UNITS = {
    "ppo": "A value of +0.7 doubles the chance that the policy takes the action.",
    "optimal": "A value of +0.1 adds 10 points to the chance that the policy takes the action.",
}


def _weightiest(table: pd.DataFrame, measure: str) -> list[str]:
    return list(table[measure].abs().groupby(table.gene).max().nlargest(_GENES).index)


def _paired_bars(table: pd.DataFrame, group: str, measure: str, title: str) -> Any:
    table = table.loc[~table.constant, ["gene", group, measure]]
    genes, groups = _weightiest(table, measure), list(table[group].unique())
    return (
        alt.Chart(table[table.gene.isin(genes)], width=style.WIDTH, height=24 * len(genes))
        .mark_bar()
        .encode(
            alt.X(f"{measure}:Q", title=title, axis=alt.Axis(tickCount=6)),
            style.rows("gene", genes),
            alt.YOffset(f"{group}:N", sort=groups),
            style.colour(group, groups, colours=[style.GREEN, style.PINK, *style.PALETTE[4:]]),
        )
    )


def _actions(table: pd.DataFrame, about: str) -> Figure | None:
    if not table.shap.any():
        return None
    shown = table.assign(gene=list(map(on_or_off, table.gene, table.value)))
    caption = (
        "In the start that most favours the first action, a bar to the right means that the gene's "
        "value pushes the policy towards the action of that colour."
    )
    chart = _paired_bars(shown, "action", "shap", "SHAP value")
    return Figure("shap_actions", "Two actions compared", caption, table, chart, about)


def _residual(table: pd.DataFrame, about: str) -> Figure | None:
    if not table.importance.any():
        return None
    caption = (
        "How much each gene still weighs on the policy's choice when a hold of so many steps is "
        "released."
    )
    chart = _paired_bars(table, "priming", "importance", "Mean absolute SHAP value")
    return Figure("shap_residual", "Importance left after a hold", caption, table, chart, about)


def _trajectory(table: pd.DataFrame, about: str) -> Figure | None:
    sound = table[~table.few & ~table.constant]
    if not sound.shap.any():
        return None
    genes = _weightiest(sound, "shap")
    shown = sound.loc[sound.gene.isin(genes), ["step", "gene", "shap", "action", "episodes"]]
    width = min(style.WIDTH, 120 + 40 * shown.step.nunique())
    chart = (
        alt.Chart(shown, width=width, height=alt.Step(style.ROW))
        .mark_rect(stroke="white")
        .encode(
            alt.X("step:O", title="Step", axis=alt.Axis(labelAngle=0, labelOverlap=True)),
            style.rows("gene", genes),
            style.diverging("shap", "Mean SHAP value", shown.shap.abs().max(), ".2~g"),
            tooltip=[alt.Tooltip("action:N", title="commonest action"), "episodes:Q"],
        )
    )
    caption = (
        "Blue genes push the policy towards the action that it took, and orange ones away from it. "
        f"Each column is the mean of {shown.episodes.min():,} or more episodes."
    )
    if table.few.any():
        caption += " Steps that only a few episodes reach are in the table alone."
    return Figure("shap_trajectory", "Over whole episodes", caption, table, chart, about)


def _caveats(results: AnalysisResults, trajectory: pd.DataFrame) -> list[Note]:
    success, sentences = results.table("policies").set_index("policy").success, []
    if success[trajectory.policy[0]] < success.uncontrolled + _LEAST_LEAD:
        sentences.append(
            "This policy is no better than no treatment: read little into its choices."
        )
    if constant := list(trajectory.gene[trajectory.constant].unique()):
        sentences.append(
            f"SHAP cannot judge {joined(constant)}: each has one value in all the states that it "
            "compares with. They are not drawn, and may well matter."
        )
    return list(map(Note, sentences))


def shap_section(results: AnalysisResults) -> Section:
    trajectory = results.table("shap_trajectory")
    policy = trajectory.policy[0]
    about = f"{results.cohorts[0]}; the {policy_words(policy)} policy"
    opening = (
        f"SHAP shares out each choice of the {policy_words(policy)} policy among the genes. "
        f"{_UNITS[policy]} The values are {trajectory.method[0]}. They explain the policy, and not "
        "the biology."
    )
    # Unless the settings name them, these two views are of the best actions and holds.
    named, ranked = results.settings.explain, not results.refused
    figures = [
        _actions(results.table("shap_actions"), about) if ranked or named.genes else None,
        _residual(results.table("shap_residual"), about) if ranked or named.primings else None,
        _trajectory(trajectory, about),
    ]
    nothing = None if any(figures) else "Its choices depend on no gene."
    parts = [opening, *_caveats(results, trajectory), *figures, nothing]
    return Section("Why the policy acts", parts, folded=True)
