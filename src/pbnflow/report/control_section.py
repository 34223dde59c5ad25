"""Step-by-step control: the policies beside no treatment and the optimum."""

import altair as alt
import pandas as pd

from pbnflow.report import style
from pbnflow.report.figure import Figure
from pbnflow.report.holds_section import effects_table
from pbnflow.report.parts import Note, Part, Section
from pbnflow.report.results import AnalysisResults
from pbnflow.report.table import PERCENT, Table
from pbnflow.report.words import policy_words

_OPENING = (
    "A policy looks at every gene at every step, and may then act. Unlike a hold, an action is not "
    "kept up: a gene that was switched follows its rule again at once. So a sustained hold can "
    "beat even the optimal policy. Policies are always judged on the whole target."
)


def _about(results: AnalysisResults) -> str:
    return f"{results.cohorts[0]}; {results.window}"


def _scores(results: AnalysisResults) -> pd.DataFrame:
    """The intervals of `low` and `high` are a simulation's. Those over resamples are wider."""
    scores = results.table("policies").dropna(subset="success")
    if results.from_data:
        tail = (1 - results.settings.evidence.confidence) / 2
        resamples = results.table("control_resamples")[["uncontrolled", "optimal"]]
        scores["resampled_low"] = scores.policy.map(resamples.quantile(tail))
        scores["resampled_high"] = scores.policy.map(resamples.quantile(1 - tail))
    return scores


def _policies(results: AnalysisResults, scores: pd.DataFrame) -> Figure:
    ends = ["resampled_low", "resampled_high"] if results.from_data else ["low", "high"]
    shown = scores[["policy", "success", *ends]].set_axis(
        ["policy", "success", "low", "high"], axis=1
    )
    shown["policy"] = shown.policy.map(policy_words)
    base = alt.Chart(shown).encode(style.rows("policy", shown.policy))
    success = style.percent(results.measure.capitalize(), scale=alt.Scale(domain=[0, 1]))
    shade = alt.condition("datum.policy == 'no treatment'", alt.value("#ccc"), alt.value("#8fc7e8"))
    chart = alt.layer(
        base.mark_bar().encode(alt.X("success:Q", **success), color=shade),
        base.transform_filter("isValid(datum.low)").mark_rule().encode(x="low:Q", x2="high:Q"),
        base.mark_text(align="left", x=style.WIDTH + 6).encode(
            text=alt.Text("success:Q").format(".1%")
        ),
        width=style.WIDTH,
        height=alt.Step(24),
    )
    caption = "A policy is of use as far as it beats no treatment."
    if results.from_data:
        confidence = results.settings.evidence.confidence
        caption += f" Bars are for the fitted network; a line spans {confidence:.0%} of resamples."
    elif shown.low.notna().any():
        caption += " A line is the 95% interval of a simulated score."
    return Figure("policies", "Policies", caption, scores, chart, _about(results))


def _score_table(results: AnalysisResults, scores: pd.DataFrame) -> Table:
    shares = ["success", "resampled_low", "resampled_high", "low", "high"]
    rows = scores.assign(policy=scores.policy.map(policy_words))
    return Table(
        "Scores",
        f"Success is the {results.measure}, {results.window}. The rest are means per episode.",
        rows.filter(["policy", *shares, "steps", "interventions", "reward", "method"]),
        dict.fromkeys(shares, PERCENT),
        folded=True,
        headings={"low": "simulation error, low", "high": "simulation error, high"},
    )


def _learning(results: AnalysisResults, scores: pd.DataFrame) -> Figure:
    table = results.table("learning_curves")
    marks = scores.loc[scores.policy.isin(["uncontrolled", "optimal"]), ["policy", "success"]]
    marks = marks.assign(policy=marks.policy.map(policy_words))
    title = results.measure.capitalize()
    height = alt.Y("success:Q", **style.percent(title, scale=alt.Scale(zero=False)))
    shades = [style.BLUE, style.GREY, style.GREEN]
    colour = style.colour("policy", ["PPO", *marks.policy], colours=shades)
    steps = alt.X("steps:Q", title="Training steps", axis=alt.Axis(format="~s", tickCount=6))
    agents = alt.Chart(table.assign(agent=table.policy, policy="PPO"))
    chart = alt.layer(
        alt.Chart(marks).mark_rule(strokeDash=[5, 4], strokeWidth=2).encode(height, colour),
        agents.mark_line(point=True).encode(steps, height, colour, detail="agent:N"),
        width=style.WIDTH,
        height=style.HEIGHT,
    )
    caption = "A curve that is still rising at the end calls for more ppo.steps."
    return Figure("learning", "PPO's learning curve", caption, table, chart, _about(results))


def _protocols(results: AnalysisResults, scores: pd.DataFrame) -> Table:
    acting = scores[scores.policy != "uncontrolled"].set_index("policy").success
    best = "optimal" if "optimal" in acting else acting.round(9).idxmax()
    courses = results.table("protocols").set_index("start")
    untreated = courses.success[courses.policy == "uncontrolled"]
    rows = courses.loc[courses.policy == best, ["success", "course"]]
    rows.insert(1, "no_treatment", untreated)
    caption = (
        f"The {results.measure} ({results.window}) from each start, under the "
        f"{policy_words(best)} policy. It reacts to the state, so it has several courses: the two "
        "commonest are given, with their shares of the episodes that reach the target."
    )
    if results.clock.unit != "step":
        caption += f" One step is {results.clock.span(1)}."
    formats = dict.fromkeys(["success", "no_treatment"], PERCENT)
    return Table("Protocol for each start", caption, rows.reset_index(), formats)


def _actions(results: AnalysisResults) -> list[Part]:
    uses = results.table("actions").pivot(index="action", columns="policy", values="uses")
    uses = uses.drop(columns="uncontrolled").rename(columns=policy_words).reset_index()
    holds = results.table("priming")
    followed = holds[(holds.follow_up != "uncontrolled") & holds.duration.notna()]
    followed = followed.assign(follow_up=followed.follow_up.map(policy_words))
    caption = "Mean uses per episode. To flip a gene is to turn it off if it is on, and on if off."
    return [
        Table("Actions", caption, uses, dict.fromkeys(uses, ".3f"), folded=True),
        effects_table("A brief hold, and then a policy", results, followed, "policy alone"),
    ]


def control_section(results: AnalysisResults) -> Section:
    scores, everything = _scores(results), results.table("policies")
    missing = everything[everything.success.isna()]
    unsupported = Note("The data do not support this network, so no protocol is given.")
    return Section(
        "Step-by-step control",
        [
            _OPENING,
            *(
                f"There is no {policy_words(r.policy)} policy. {r.method}"
                for r in missing.itertuples()
            ),
            *results.notes("policies"),
            _policies(results, scores),
            _score_table(results, scores),
            *(
                [unsupported]
                if results.refused
                else [_protocols(results, scores), *_actions(results)]
            ),
            _learning(results, scores),
        ],
        folded=True,
    )
