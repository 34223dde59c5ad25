"""One look for every figure, in Okabe and Ito's colour-blind-safe palette."""

from collections.abc import Iterable
from typing import Any

import altair as alt
import pandas as pd

from pbnflow.report.table import POINTS

ORANGE, BLUE, GREEN, PINK, GREY = "#D55E00", "#0072B2", "#009E73", "#CC79A7", "#777777"
PALETTE = [ORANGE, BLUE, GREEN, PINK, "#E69F00", "#56B4E9", "#000000", "#F0E442", GREY]
# Narrow enough to read on a phone; a wide page enlarges them.
WIDTH, HEIGHT, ROW = 340, 190, 16
MOST_ROWS = 24  # of genes in one figure; its table holds them all
_IN_POINTS = "datum.value ? format(100 * datum.value, '+.3~r') : '0'"

# Checking each object against the schema takes longer than drawing it; the tests draw them all.
alt.utils.schemapi.disable_debug_mode()

THEME = {
    "font": "Helvetica, Arial, Liberation Sans, sans-serif",
    "view": {"stroke": None},
    "range": {"category": PALETTE},
    # The page reads out the marks that have a label, and only these stand for no single value.
    **{mark: {"aria": False} for mark in ("area", "line", "rule", "text")},
    "axis": {
        "labelFontSize": 11,
        "titleFontSize": 12,
        "titleFontWeight": "normal",
        "gridColor": "#ececec",
        "labelLimit": 190,
    },
    "legend": {
        "orient": "top",
        "labelFontSize": 11,
        "titleFontWeight": "normal",
        "labelLimit": WIDTH,
        "titleLimit": WIDTH,
        "symbolOpacity": 1,
    },
    "header": {"labelFontSize": 12},
}


def specification(chart: Any) -> dict[str, Any]:
    """A chart as Vega-Lite, with all of its rows."""
    with alt.data_transformers.enable("default", max_rows=None):
        return chart.to_dict(validate=False) | {"config": THEME}


def colour(field: str, values: Iterable[str], **options: Any) -> Any:
    """Colours in a fixed order, so that a cohort or method keeps its own in every figure."""
    domain = list(values)
    longest = max(map(len, domain))
    legend = alt.Legend(columns=1 if longest > 24 else 2 if longest * len(domain) > 44 else 0)
    if len(domain) == 1:
        options["legend"] = None
    scale = alt.Scale(domain=domain, range=options.pop("colours", PALETTE))
    return alt.Color(f"{field}:N", **{"scale": scale, "title": None, "legend": legend, **options})


def diverging(field: str, title: str, reach: float, number_format: str) -> Any:
    """`number_format` may be POINTS."""
    reach = max(reach, 1e-3)
    scale = alt.Scale(domain=[-reach, 0, reach], range=[ORANGE, "#f3f3f3", BLUE], interpolate="lab")
    labels = {"labelExpr": _IN_POINTS} if number_format == POINTS else {"format": number_format}
    legend = alt.Legend(tickCount=2, **labels)
    return alt.Color(f"{field}:Q", scale=scale, title=title, legend=legend)


def rows(field: str, order: Iterable[str]) -> Any:
    return alt.Y(f"{field}:N", sort=list(order), title=None)


def percent(title: str, **options: Any) -> dict[str, Any]:
    return {"title": title, "axis": alt.Axis(format="~%", tickCount=5), **options}


def points(title: str, **options: Any) -> dict[str, Any]:
    """The axis of a difference between shares, which is given as a fraction."""
    axis = alt.Axis(labelExpr=_IN_POINTS, tickCount=5)
    return {"title": f"{title} (points)", "axis": axis, **options}


def share_tip(field: str, title: str) -> Any:
    return alt.Tooltip(f"{field}:Q", title=title, format=".1%")


def zero_line() -> Any:
    return alt.Chart(alt.Data(values=[{}])).mark_rule(color=GREY).encode(x=alt.datum(0))


def intervals(table: pd.DataFrame, label: str, value: Any, colours: Any, tip_format: str) -> Any:
    """A dot for each row's `value`, on a line from its `low` to its `high`, beside zero."""
    base = alt.Chart(table).encode(rows(label, table[label]), colours)
    tips = [alt.Tooltip(f"{end}:Q", format=tip_format) for end in ("low", "high")]
    return alt.layer(
        zero_line(),
        base.mark_rule(strokeWidth=2).encode(x="low:Q", x2="high:Q"),
        base.mark_circle(size=60, opacity=1).encode(value, tooltip=tips),
        width=WIDTH,
        height=alt.Step(ROW),
    )
