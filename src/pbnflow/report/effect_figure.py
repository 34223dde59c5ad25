"""Treatments, each with an effect and its interval."""

from typing import Any

import altair as alt
import pandas as pd

from pbnflow.report import style
from pbnflow.report.screen_words import Wording


def effect_chart(table: pd.DataFrame, column: str, title: str, words: Wording) -> Any:
    """`table` has `treatment`, the column, and its `_low` and `_high`."""
    low, high = f"{column}_low", f"{column}_high"
    axis = style.points(title)
    if words.protocol.weighted:
        axis = {"title": f"{title} on the read-out", "axis": alt.Axis(tickCount=5)}
    base = alt.Chart(table[["treatment", column, low, high]]).encode(
        style.rows("treatment", table.treatment)
    )
    tips = [alt.Tooltip(f"{name}:Q", format=words.tip_format) for name in (column, low, high)]
    return alt.layer(
        style.zero_line(),
        base.mark_rule(strokeWidth=2, color=style.BLUE).encode(x=f"{low}:Q", x2=f"{high}:Q"),
        base.mark_circle(size=60, opacity=1, color=style.BLUE).encode(
            alt.X(f"{column}:Q", **axis), tooltip=["treatment:N", *tips]
        ),
        width=style.WIDTH,
        height=alt.Step(style.ROW),
    )
