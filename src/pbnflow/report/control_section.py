"""Step-by-step control: the policies beside no action and the optimum."""

import altair as alt
import pandas as pd

from pbnflow.report import style
from pbnflow.report.figure import Figure
from pbnflow.report.parts import Section
from pbnflow.report.results import AnalysisResults
from pbnflow.report.table import Table


def _policies(scores: pd.DataFrame) -> Figure:
    base = alt.Chart(scores).encode(style.rows("policy", scores.policy))
    success = alt.X(
        "success:Q",
        **style.percent("Chance of a hit by the deadline", scale=alt.Scale(domain=[0, 1])),
    )
    shade = alt.condition(
        "datum.policy == 'uncontrolled'", alt.value("#bbbbbb"), alt.value("#8fc7e8")
    )
    hover = ["policy:N", "success:Q", "steps:Q", "interventions:Q", "method:N"]
    chart = alt.layer(
        base.mark_bar().encode(success, color=shade, tooltip=hover),
        base.mark_rule().encode(x="low:Q", x2="high:Q"),
        base.mark_text(align="left", x=5).encode(text=alt.Text("success:Q", format=".2%")),
        width=style.WIDTH,
        height=alt.Step(24),
    )
    caption = (
        "A policy sees the state at every step and may act on it. It is of use as far as it beats "
        "“uncontrolled”, and none can beat “optimal”. Simulated scores carry a 95% interval."
    )
    return Figure("policies", "Policies", caption, scores, chart)


def _learning(results: AnalysisResults, scores: pd.DataFrame) -> Figure:
    table = results.table("learning_curves")
    marks = scores[scores.policy.isin(["uncontrolled", "optimal"])]
    height = alt.Y("success:Q", **style.percent("Chance of a hit", scale=alt.Scale(zero=False)))
    names = [*table.policy.unique(), *marks.policy]
    shades = [style.BLUE] * table.policy.nunique() + [style.GREY, style.GREEN]
    colour = style.colour("policy", names, colours=shades)
    steps = alt.X("steps:Q", title="Training steps", axis=alt.Axis(format="~s", tickCount=6))
    chart = alt.layer(
        alt.Chart(marks).mark_rule(strokeDash=[5, 4], strokeWidth=2).encode(height, colour),
        alt.Chart(table).mark_line(point=True).encode(steps, height, colour),
        width=style.WIDTH,
        height=180,
    )
    caption = "A curve that is still rising at the end calls for more ppo.steps."
    return Figure("learning", "PPO's learning curve", caption, table, chart)


def control_section(results: AnalysisResults) -> Section:
    everything = results.table("policies")
    scores, missing = everything.dropna(subset="success"), everything[everything.success.isna()]
    best = scores.policy[scores.success.round(9).idxmax()]
    best = "optimal" if "optimal" in set(scores.policy) else best
    courses = results.table("protocols")
    by_start = courses.pivot(index="start", columns="policy", values="success")
    by_start = by_start[list(dict.fromkeys(["uncontrolled", best]))]
    course = courses[courses.policy == best].set_index("start").course
    protocols = by_start.join(course).reset_index()
    uses = results.table("actions").pivot(index="action", columns="policy", values="uses")
    spread = None
    if results.from_data:
        low, high = results.table("control_resamples").optimal.quantile([0.025, 0.975])
        spread = (
            f"Across resamples of the subjects, the optimum lies between {low:.1%} and "
            f"{high:.1%} (95%)."
        )
    how_to_read = (
        f"The chance of a hit from each start, and the {best} policy's commonest courses with "
        "their share of the hits. A policy reacts to the state, so it has several courses."
    )
    return Section(
        "Control",
        [
            _policies(scores),
            spread,
            *(f"There is no {row.policy} policy. {row.method}" for row in missing.itertuples()),
            Table(
                "Scores",
                "Expected values over one episode.",
                scores,
                dict.fromkeys(["success", "low", "high"], ".2%"),
                folded=True,
            ),
            Table(
                "Protocol for each start", how_to_read, protocols, dict.fromkeys(by_start, ".1%")
            ),
            Table(
                "Action frequencies",
                "Expected uses in one episode.",
                uses.reset_index(),
                folded=True,
            ),
            _learning(results, scores),
        ],
    )
