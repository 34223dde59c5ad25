"""What a laboratory should measure after a hold."""

import altair as alt
import pandas as pd

from pbnflow.report import style
from pbnflow.report.figure import Figure
from pbnflow.report.words import hold_words


def prediction_figure(changes: pd.DataFrame, hold: str, scale: str = "log scale") -> Figure:
    """`changes` has gene, change, low and high; `hold` is as in `A=0,B=1`."""
    largest = changes.loc[changes.change.abs().nlargest(style.MOST_ROWS).index]
    shown = largest.sort_values("change", ascending=False, kind="stable")
    clear = (shown.low > 0) | (shown.high < 0)
    kinds = ["direction is clear", "direction is uncertain"]
    base = alt.Chart(shown.assign(kind=clear.map({True: kinds[0], False: kinds[1]}))).encode(
        style.rows("gene", shown.gene),
        style.colour("kind", kinds, colours=[style.BLUE, style.GREY]),
    )
    change = alt.X("change:Q", title=f"Change in expression ({scale})", axis=alt.Axis(tickCount=6))
    chart = alt.layer(
        style.zero_line(),
        base.mark_rule(strokeWidth=2).encode(x="low:Q", x2="high:Q"),
        base.mark_circle(size=60, opacity=1).encode(change, tooltip=["low:Q", "high:Q"]),
        width=style.WIDTH,
        height=alt.Step(style.ROW),
    )
    caption = (
        "Each gene's predicted change once the hold has taken effect, with its 95% interval. "
        "Measuring the blue genes tests the network: if they move otherwise, it is wrong."
    )
    title = "What to measure after the hold"
    return Figure("prediction", title, caption, changes, chart, hold_words(hold))
