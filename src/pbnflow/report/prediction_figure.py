"""What a laboratory should measure after a hold."""

import altair as alt
import numpy as np
import pandas as pd

from pbnflow.report import style
from pbnflow.report.figure import Figure
from pbnflow.report.words import hold_words

_KINDS = ["direction is clear", "direction is uncertain"]


def prediction_figure(
    changes: pd.DataFrame, hold: str, scale: str = "log scale", about: str = ""
) -> Figure:
    """`changes` has gene, change, low and high; `hold` is as in `A=0,B=1`."""
    largest = changes.loc[changes.change.abs().nlargest(style.MOST_ROWS).index]
    shown = largest.sort_values("change", ascending=False, kind="stable")
    shown["kind"] = np.where((shown.low > 0) | (shown.high < 0), *_KINDS)
    change = alt.X("change:Q", title=f"Change in expression ({scale})", axis=alt.Axis(tickCount=6))
    colours = style.colour("kind", _KINDS, colours=[style.BLUE, style.GREY])
    caption = (
        "Each gene's predicted change once the hold has taken effect, with its interval. "
        "Measuring the blue genes tests the network: if they move otherwise, it is wrong."
    )
    chart = style.intervals(shown, "gene", change, colours, ".3~g")
    title = "What to measure after the hold"
    about = "; ".join(filter(None, [hold_words(hold), about]))
    return Figure("prediction", title, caption, changes, chart, about)
