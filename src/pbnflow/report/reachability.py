"""The page of the Q-learning experiments."""

from pathlib import Path

import altair as alt
import pandas as pd

from pbnflow.report import style
from pbnflow.report.figure import Figure
from pbnflow.report.page import Page
from pbnflow.report.parts import Fold, Headline, Section
from pbnflow.report.table import Table
from pbnflow.report.words import counted
from pbnflow.tables import read_table

_METHODS = {"none": "no transfer", "pad": "pad", "copy": "copy", "shift": "shift"}
_SPANS = {"early_error": "the first 0.1% of training", "mean_error": "all of training"}
_MEASURES = {
    "first_hit": "chance of reaching the target",
    "lasting": "share of time in the target over the last third of a run that ends",
}
_MOST_NODES, _NEAR, _EXACT_PERCENT = 40, 0.01, ".2%"
_QUESTION = (
    "Each experiment asks how to act on a network, step by step, so that it reaches the target by "
    "a deadline. Q-learning finds a policy by trial and error, over many episodes. An exact solver "
    "gives the optimum: the highest success that any policy can have."
)
_TRANSFER = (
    "Transfer gives Q-learning a head start: it begins from the table that it learned for an "
    "earlier deadline, and not from nothing. That table has too few steps, and the methods differ "
    "in how they fill the rest. “Pad” starts the new last steps afresh. “Copy” starts them from "
    "the old last step. “Shift” moves the whole table later, so that each step starts from the old "
    "one that had as many steps left."
)


def _by_episode(curves: pd.DataFrame, scale: str) -> alt.Chart:
    methods = curves.method.map(_METHODS)
    return alt.Chart(curves.assign(method=methods)).encode(
        alt.X(
            "episode:Q",
            title="Episodes of training",
            scale=alt.Scale(type=scale, nice=False),
            axis=alt.Axis(format="~s", tickCount=6),
        ),
        style.colour("method", methods.unique()),
    )


def _error(name: str, curves: pd.DataFrame, about: str) -> Figure:
    # A head start shows only on a log scale.
    scale = "log" if curves.method.nunique() > 1 else "linear"
    base = _by_episode(curves[curves.episode > 0], scale)
    layers = [base.mark_line().encode(alt.Y("error:Q", title="Distance from the exact table"))]
    caption = (
        "The Euclidean distance between the learned Q-table and the exact one, over the states "
        "that are often visited. Lower is better."
    )
    if curves.margin.notna().any():
        bounds = base.transform_calculate(
            low="datum.error - datum.margin", high="datum.error + datum.margin"
        )
        layers.append(bounds.mark_area(opacity=0.25).encode(y="low:Q", y2="high:Q"))
        caption += " A line is the mean of the repetitions, and its band the 95% interval."
    chart = alt.layer(*layers, width=style.WIDTH, height=style.HEIGHT)
    return Figure(f"{name}_error", "Error during training", caption, curves, chart, about)


def _reward(name: str, curves: pd.DataFrame, about: str) -> Figure:
    settled = curves[curves.episode >= min(1000, curves.episode.max() / 50)]
    chart = (
        _by_episode(settled, "linear")
        .mark_line()
        .encode(alt.Y("reward:Q", title="Mean of the last 1,000 episodes"))
        .properties(width=style.WIDTH, height=style.HEIGHT)
    )
    caption = (
        "By default an episode earns 1 for reaching the target and -1 for missing it. Rewards "
        "rise as the learner tries fewer actions at random."
    )
    return Figure(f"{name}_reward", "Reward during training", caption, curves, chart, about)


def _path(name: str, table: pd.DataFrame, about: str) -> Figure:
    changing = table.groupby("gene", sort=False).value.nunique().nlargest(_MOST_NODES).index
    unused_input = table.is_input & (table.step == table.step.max())
    shown = table[table.gene.isin(changing) & ~unused_input]
    states = ["off", "on", "input on"]
    shown = shown.assign(state=(shown.value * (1 + shown.is_input)).map(dict(enumerate(states))))
    width = min(style.WIDTH, 100 + 30 * table.step.nunique())
    chart = (
        alt.Chart(shown, width=width, height=alt.Step(13))
        .mark_rect(stroke="white")
        .encode(
            alt.X("step:O", title="Step", axis=alt.Axis(labelAngle=0, labelOverlap=True)),
            style.rows("gene", shown.gene.unique()),
            style.colour("state", states, colours=["#e6e6e6", style.BLUE, style.ORANGE]),
        )
    )
    caption = (
        f"The commonest successful episode under the learned policy: {table.share.iloc[0]:.0%} of "
        "episodes. Each column is a state, with the inputs that the policy switched on in orange."
    )
    return Figure(f"{name}_path", "The learned policy at work", caption, table, chart, about)


def _memory(summary: pd.DataFrame) -> Figure:
    kinds = {"table_bytes": "the table used", "dense_bytes": "a table of every state"}
    table = summary.drop_duplicates("experiment").rename(columns=kinds)
    table = table.melt("experiment", list(kinds.values()), "table", "bytes")
    axis = alt.Axis(format="~s", tickCount=6)
    chart = (
        alt.Chart(table, width=style.WIDTH, height=alt.Step(24))
        .mark_point(size=90, strokeWidth=2)
        .encode(
            alt.X("bytes:Q", title="Bytes", scale=alt.Scale(type="log"), axis=axis),
            style.rows("experiment", table.experiment.unique()),
            style.colour("table", kinds.values()),
            alt.Shape("table:N", scale=alt.Scale(domain=list(kinds.values())), title=None),
        )
    )
    caption = (
        "A growing table holds only the states that the learner has met. The size of a table of "
        "every state is computed where none was built. The scale is logarithmic."
    )
    return Figure("memory", "Memory of the Q-table", caption, table, chart)


def _contrasts(table: pd.DataFrame) -> Table:
    names = {"measure": _SPANS, "method": _METHODS, "against": _METHODS}
    return Table(
        "Transfer methods compared",
        "By how much a method lowers the mean error, with a 95% interval over paired repetitions. "
        "A negative value means that it does worse.",
        table.replace(names),
        headings={"measure": "over", "lower_by": "error lower by"},
    )


def _deadline(horizon: object) -> str:
    if str(horizon).isdigit():
        return f"within {counted(int(str(horizon)), 'step')}"
    return f"by a deadline drawn at random, from {horizon}"


def _experiment(folder: Path, first: pd.Series) -> Section:
    """`first` is the summary of its first method."""
    name, about = folder.name, f"{folder.name}: {first.network}, {_deadline(first.horizon)}"
    curves, path = read_table(folder / "curves.tsv"), read_table(folder / "path.tsv")
    outcome = (
        f"In the network {first.network}, the learned policy's {_MEASURES[first.outcome]} "
        f"{_deadline(first.horizon)} is {first.success:.2%}."
    )
    if pd.notna(first.optimum):
        outcome += f" The optimum is {first.optimum:.2%}."
    outcome += f" Updates are {first.updates}, and the actions are: {first.actions}."
    training = [
        _error(name, curves, about) if curves.error.notna().any() else None,
        _reward(name, curves, about),
        _contrasts(read_table(folder / "contrasts.tsv")),
    ]
    return Section(
        name,
        [
            outcome,
            *(folder / "notes.txt").read_text("utf-8").splitlines(),
            _path(name, path, about) if len(path) else None,
            Fold("How the training went", training),
            Table(
                "The optimum for each deadline",
                f"The highest {_MEASURES[first.outcome]} within that many steps.",
                read_table(folder / "horizons.tsv"),
                {"optimum": ".5%"},
                folded=True,
                headings={"horizon": "steps"},
            ),
        ],
    )


def _headline(summary: pd.DataFrame) -> str:
    shortfalls = (
        (summary.optimum - summary.worst_success).groupby(summary.experiment).max().dropna()
    )
    if shortfalls.empty:
        return "Q-learning ran, but no exact optimum could be found to judge it by."
    return (
        f"Q-learning came within 1 point of the optimum in {(shortfalls <= _NEAR).sum()} of "
        f"{counted(len(shortfalls), 'experiment')}."
    )


def reachability_page(folder: Path, summary: pd.DataFrame) -> Page:
    """`summary` has a row for each experiment under `folder`, and each of its methods."""
    shares = ["success", "worst_success", "optimum"]
    scores = summary[["experiment", "method", *shares, "horizon", "network", "repetitions"]]
    overview = Table(
        "Learned beside optimal",
        "Each policy's success by the deadline, as the mean and the worst of the repetitions.",
        scores.replace({"method": _METHODS}),
        dict.fromkeys(shares, _EXACT_PERCENT),
        headings={"worst_success": "worst", "horizon": "deadline (steps)", "method": "transfer"},
    )
    firsts = summary.drop_duplicates("experiment").set_index("experiment")
    transfers = (summary.method != "none").any()
    return Page(
        "reachability",
        [
            Section("Overview", [overview, _memory(summary)]),
            *(_experiment(folder / name, first) for name, first in firsts.iterrows()),
        ],
        [Headline(_headline(summary), [_QUESTION, _TRANSFER if transfers else None])],
        subject="Reaching a target by a deadline, by Q-learning and exactly",
    )
