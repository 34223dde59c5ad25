"""What the explained policy looks at."""

from typing import Any

import altair as alt
import pandas as pd

from pbnflow.report import style
from pbnflow.report.figure import Figure
from pbnflow.report.parts import Section
from pbnflow.report.results import AnalysisResults

_GENES = 16


def _weightiest(table: pd.DataFrame, measure: str) -> list[str]:
    return list(table[measure].abs().groupby(table.gene).max().nlargest(_GENES).index)


def _paired_bars(table: pd.DataFrame, group: str, measure: str, title: str) -> Any:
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


def _actions(table: pd.DataFrame) -> Figure:
    shown = table.assign(gene=table.gene + table.value.map({0: " off", 1: " on"}))
    caption = (
        "In the start state that most favours the first action, a bar to the right means that the "
        "gene's value pushes the policy towards that action."
    )
    chart = _paired_bars(shown, "action", "shap", "SHAP value")
    return Figure("shap_actions", "Two actions compared", caption, table, chart)


def _residual(table: pd.DataFrame) -> Figure:
    caption = "How much each gene still weighs on the policy's choice at the moment of release."
    chart = _paired_bars(table, "priming", "importance", "Mean absolute SHAP value")
    return Figure("shap_residual", "Importance left after priming", caption, table, chart)


def _trajectory(table: pd.DataFrame) -> Figure:
    genes = _weightiest(table, "shap")
    width = min(style.WIDTH, 120 + 40 * table.step.nunique())
    chart = (
        alt.Chart(table[table.gene.isin(genes)], width=width, height=alt.Step(style.ROW))
        .mark_rect(stroke="white")
        .encode(
            alt.X("step:O", title="Step", axis=alt.Axis(labelAngle=0, labelOverlap=True)),
            style.rows("gene", genes),
            style.diverging("shap", "Mean SHAP value", table.shap.abs().max(), ".2~g"),
            tooltip=[
                "gene:N",
                "step:O",
                "shap:Q",
                "action:N",
                alt.Tooltip("running:Q", format=".2%"),
            ],
        )
    )
    caption = (
        "Each gene's part in the action taken, over the episodes still running at that step. Hover "
        f"for the commonest action; at step 1 it is “{table.action.iloc[0]}”."
    )
    return Figure("shap_trajectory", "Over whole episodes", caption, table, chart)


def shap_section(results: AnalysisResults) -> Section:
    actions, residual, trajectory = (
        results.table(f"shap_{v}") for v in ("actions", "residual", "trajectory")
    )
    policy = results.settings.explain.policy
    score = "the log-probability of an action" if policy == "ppo" else "the choice of an action"
    opening = (
        f"SHAP shares out {score} by the {policy} policy among the genes ({trajectory.method[0]} "
        "values). It explains the policy, not the biology."
    )
    success = results.table("policies").set_index("policy").success
    if success[policy] < success.uncontrolled + 0.001:
        opening += (
            " Here the policy does no better than no action, so read little into its choices."
        )
    views = [
        (_actions, actions, "shap"),
        (_residual, residual, "importance"),
        (_trajectory, trajectory, "shap"),
    ]
    figures = [draw(table) for draw, table, measure in views if table[measure].any()]
    return Section(
        "Why the policy acts",
        [opening, *figures, None if figures else "Its choices depend on no gene."],
    )
