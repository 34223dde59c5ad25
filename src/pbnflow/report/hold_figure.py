"""One hold over time, beside no treatment."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from pbnflow.control.intervention import Intervention
from pbnflow.report import style
from pbnflow.report.figure import Drawing, Figure
from pbnflow.report.words import Clock, pattern_words

_NAME, _TITLE = "priming_over_time", "The hold over time"
_CAPTION = (
    "The hold is applied in the shaded time. Its effect is the distance between the lines, and it "
    "lasts only if they are still apart at the right."
)
_MOST_STEPS = 100


def _thinned(curve: pd.DataFrame) -> pd.DataFrame:
    last = curve.step.max()
    return curve[(curve.step % (1 + last // _MOST_STEPS) == 0) | (curve.step == last)]


def _end(intervention: Intervention, curve: pd.DataFrame, clock: Clock) -> float:
    last = int(curve.step.max())
    return clock.time(min(intervention.duration or last, last))


def _about(intervention: Intervention, clock: Clock, about: str, on_rest: bool = False) -> str:
    hold = f"{pattern_words(intervention.pattern)} {clock.duration(intervention.duration)}"
    return "; ".join(
        filter(None, [hold, about, "judged on the rest of the target" if on_rest else ""])
    )


def _top(curves: pd.DataFrame) -> float:
    """The end of the axis of shares: the next tenth."""
    return min(1.0, float(np.floor(10 * curves[["share", "sham"]].max(axis=None)) + 1) / 10)


def _chart(curve: pd.DataFrame, end: float, top: float, clock: Clock) -> Any:
    """The layers have names, by which the page redraws them."""
    times = curve.step.map(clock.time)
    arms = {"untreated": ("no treatment", curve.sham), "held": ("with the hold", curve.share)}
    colour = style.colour(
        "arm", ["with the hold", "no treatment"], colours=[style.BLUE, style.GREY]
    )
    x = alt.X(
        "time:Q",
        title=clock.axis_title,
        scale=alt.Scale(domain=[0, times.max()], nice=False),
        axis=alt.Axis(tickMinStep=clock.length, tickCount=8, format="~r"),
    )
    y = alt.Y("share:Q", **style.percent("In the target", scale=alt.Scale(domain=[0, top])))
    holding = alt.Chart(pd.DataFrame({"time": [0], "end": [end]}), name="holding")
    layers = [holding.mark_rect(color=style.BLUE, opacity=0.1, aria=False).encode(x, x2="end:Q")]
    for name, (arm, shares) in arms.items():
        points = pd.DataFrame({"arm": arm, "time": times, "share": shares.round(4)})
        base = alt.Chart(points).encode(x, y, colour)
        dots = base.mark_circle(size=24 if len(times) <= 30 else 6, opacity=1)
        layers += [
            base.mark_line().properties(name=f"{name}_line"),
            dots.properties(name=f"{name}_points"),
        ]
    return alt.layer(*layers, width=style.WIDTH, height=style.HEIGHT)


def hold_figure(
    curve: pd.DataFrame, intervention: Intervention, clock: Clock = Clock(), about: str = ""
) -> Figure:
    """`curve` has, for each step, the share in the target and the sham's."""
    chart = _chart(_thinned(curve), _end(intervention, curve, clock), _top(curve), clock)
    return Figure(_NAME, _TITLE, _CAPTION, curve, chart, _about(intervention, clock, about))


def hold_explorer(
    curves: Mapping[Intervention, pd.DataFrame],
    clock: Clock,
    about: str,
    on_rest: Collection[Intervention] = (),
) -> Figure:
    """The figure of the first hold, in which a page's reader can choose any of the others.

    The holds `on_rest` are judged without their own genes' places in the target.
    """
    abouts = {hold: _about(hold, clock, about, hold in on_rest) for hold in curves}
    table = pd.concat(curves.values(), ignore_index=True)
    first, opening = next(iter(curves.items()))
    shown, top = _thinned(opening), _top(table)
    rows = opening.index.get_indexer(shown.index)
    choices = [
        {
            "hold": pattern_words(intervention.pattern),
            "duration": clock.duration(intervention.duration),
            "end": clock.time(intervention.duration or shown.step.max()),
            "about": abouts[intervention],
            "share": curve.share.to_numpy()[rows].round(4).tolist(),
            "sham": curve.sham.to_numpy()[rows].round(4).tolist(),
        }
        for intervention, curve in curves.items()
    ]
    data = {
        "curves": choices,
        "times": shown.step.map(clock.time).tolist(),
        "unit": clock.axis_title,
        "width": style.WIDTH,
        "height": style.HEIGHT,
        "top": top,
    }
    drawing = Drawing.of(_chart(shown, _end(first, opening, clock), top, clock), _NAME)
    drawing = replace(drawing, controls="holds", data=data)
    return Figure(_NAME, _TITLE, _CAPTION, table, drawing, abouts[first])
