"""Holding a gene or two, briefly or throughout, always beside no treatment."""

from typing import Any

import altair as alt
import pandas as pd

from pbnflow.control.intervention import Intervention
from pbnflow.control.priming.tables import effects, interventions, ranked
from pbnflow.report import style
from pbnflow.report.figure import Figure
from pbnflow.report.hold_figure import hold_explorer
from pbnflow.report.parts import Fold, Note, Part, Section
from pbnflow.report.results import AnalysisResults
from pbnflow.report.table import PERCENT, POINTS, Table
from pbnflow.report.words import Clock, hold_words

_LEADERS, _CURVES, _VISIBLE = 8, 4, 1e-4
_UNTREATED = "no treatment"
_FORMATS = {
    **dict.fromkeys(["success", "sham", "in_target_at_end", "sham_at_end"], PERCENT),
    **dict.fromkeys(["gain", "low", "high", "assured"], POINTS),
    "ranks_first": ".0%",
}
_HEADINGS = {
    "length": "held",
    "follow_up": "then",
    "sham": _UNTREATED,
    "assured": "assured gain",
    "ranks_first": "best in resamples",
    "routed": "links shown",
    "in_target_at_end": "in target at end",
    "sham_at_end": "at end, no hold",
    "episodes": "simulated episodes",
}
_EFFECT = ["hold", "length", "follow_up", "gain", "success", "sham", "window", "judged_on"]


def _steps(duration: float) -> int | None:
    return None if pd.isna(duration) else int(duration)


def _worded(holds: pd.DataFrame, clock: Clock) -> pd.DataFrame:
    lengths = [clock.duration(_steps(duration)).removeprefix("for ") for duration in holds.duration]
    ends = zip(holds.first_step, holds.last_step, strict=True)
    windows = [clock.window(first, last).removesuffix(" after the start") for first, last in ends]
    worded = holds.assign(hold=holds.hold.map(hold_words), length=lengths, window=windows)
    if holds.on_rest.any():
        worded["judged_on"] = holds.on_rest.map({True: "the rest", False: "whole target"})
    return worded


def _meaning(results: AnalysisResults, holds: pd.DataFrame) -> str:
    words = f"Success is the {results.measure} in the row's window."
    if holds.on_rest.any():
        words += (
            " A held gene gets no credit for its own place in the target: such a hold is judged "
            "on the rest of the target, and so is its no treatment."
        )
    return words


def effects_table(
    title: str, results: AnalysisResults, holds: pd.DataFrame, control: str = _UNTREATED
) -> Table:
    columns = [*_EFFECT, "in_target_at_end", "sham_at_end", "episodes"]
    rows = _worded(holds, results.clock).filter(columns)
    return Table(
        title, _meaning(results, holds), rows, _FORMATS, True, _HEADINGS | {"sham": control}
    )


def _leaders(results: AnalysisResults, chosen: Intervention) -> Table:
    holds = ranked(results.table("interventions" if results.from_data else "holds"))
    is_chosen = (holds.hold == chosen.text) & (holds.duration.fillna(0) == (chosen.duration or 0))
    best = pd.concat([holds[is_chosen], holds]).drop_duplicates("hold").head(_LEADERS)
    caption = (
        "The recommended hold, and then the others that gain most, each at its best length. "
        f"{_meaning(results, best)}"
    )
    if results.from_data:
        caption += (
            f" “Low” and “high” bound the gain in {results.settings.evidence.confidence:.0%} of "
            "resamples. Only a hold whose links to the target are shown can be recommended."
        )
    if margin := max(effect.margin for effect in effects(best)):
        caption += f" The gains are simulated, to within {100 * margin:.1f} points (95%)."
    evidence = ["low", "high", "assured", "routed"]
    columns = ["hold", "length", "gain", *evidence, "success", "sham", "window", "judged_on"]
    rows = _worded(best, results.clock).filter(columns)
    return Table("The leading holds", caption, rows, _FORMATS, headings=_HEADINGS)


def _lengths(singles: pd.DataFrame) -> Any:
    order = singles.sort_values("duration").length.unique()
    axis = alt.Axis(labelAngle=-30 if len(order) > 5 else 0)
    return alt.X("length:O", title="Held for", sort=list(order), axis=axis)


def _map(results: AnalysisResults, singles: pd.DataFrame) -> Figure:
    reach = singles.gain.abs().groupby(singles.hold).max().nlargest(style.MOST_ROWS)
    shown = singles[singles.hold.isin(reach.index)]
    tips = [style.share_tip("success", "success"), style.share_tip("sham", _UNTREATED), "window:N"]
    chart = (
        alt.Chart(shown[["hold", "length", "gain", "success", "sham", "window"]])
        .mark_rect(stroke="white")
        .encode(
            _lengths(shown),
            style.rows("hold", shown.hold.unique()),
            style.diverging("gain", "Gain (points)", reach.max(), POINTS),
            tooltip=[alt.Tooltip("gain:Q", format="+.1%"), *tips],
        )
        .properties(width=style.WIDTH, height=alt.Step(style.ROW))
    )
    caption = (
        f"Blue raises the {results.measure}, and orange lowers it. Read the scale: the colours "
        "stretch to the largest gain or loss, however small."
    )
    about = f"{results.cohorts[0]}; {_span(results, singles)}"
    return Figure("priming_map", "Single holds, by gene and length", caption, singles, chart, about)


def _span(results: AnalysisResults, holds: pd.DataFrame) -> str:
    if holds.window.nunique() == 1:
        return holds.window.iloc[0]
    steps = results.settings.priming.follow_up_steps
    return f"the {results.clock.span(steps)} after release" if steps else "release to the deadline"


def _by_length(results: AnalysisResults, singles: pd.DataFrame) -> Figure | None:
    """The holds that the settings highlight, and the best ones if any is recommended."""
    singles = singles[~singles.on_rest & singles.duration.notna()]
    wanted = [f"{gene} off" for gene in results.settings.highlight]
    wanted += list(singles.hold[singles.gain >= _VISIBLE]) if results.recommendation else []
    holds = [hold for hold in dict.fromkeys(wanted) if hold in set(singles.hold)][:_CURVES]
    if not holds or singles.duration.nunique() < 2:
        return None
    shams = singles.drop_duplicates("length")
    shams = shams.assign(hold=_UNTREATED, success=shams.sham)
    shown = pd.concat([singles[singles.hold.isin(holds)], shams]).sort_values("duration")
    shown = shown[["hold", "length", "duration", "success", "window"]]
    colours = [*style.PALETTE[: len(holds)], style.GREY]
    title = results.measure.capitalize()
    chart = (
        alt.Chart(shown, width=style.WIDTH, height=style.HEIGHT)
        .mark_line(point=True)
        .encode(
            _lengths(shown),
            alt.Y("success:Q", **style.percent(title, scale=alt.Scale(zero=False))),
            style.colour("hold", [*holds, _UNTREATED], colours=colours),
            tooltip=["window:N"],
        )
    )
    caption = "Only the distance from the grey line, no treatment, is the hold's doing."
    about = f"{results.cohorts[0]}; {_span(results, shown)}"
    return Figure("priming_curves", "How long to hold", caption, shown, chart, about)


def _over_time(results: AnalysisResults, holds: pd.DataFrame, chosen: Intervention) -> Figure:
    groups = results.table("hold_curves").groupby(["hold", "duration"], sort=False, dropna=False)
    curves = {Intervention.parse(hold, _steps(duration)): rows for (hold, duration), rows in groups}
    chosen_first = dict(sorted(curves.items(), key=lambda item: item[0] != chosen))
    on_rest = interventions(holds[holds.on_rest])
    return hold_explorer(chosen_first, results.clock, results.cohorts[0], on_rest)


def _every_hold(results: AnalysisResults, holds: pd.DataFrame) -> list[Part]:
    singles = _worded(holds[holds.partner.isna()], results.clock)
    table = effects_table("Every hold and length", results, holds)
    if singles.gain.abs().max() < _VISIBLE:
        return ["No hold of one gene changes success by as much as 0.01 points.", table]
    return [_map(results, singles), _by_length(results, singles), table]


def holds_section(results: AnalysisResults) -> Section:
    holds, notes = results.table("holds"), results.notes("holds")
    if holds.empty:
        return Section("Holds", notes or ["The actions allow no hold, so none was tried."])
    if chosen := results.recommendation:
        rest = Fold("Every hold", _every_hold(results, ranked(holds)))
        over_time = _over_time(results, holds, chosen)
        return Section("The hold", [*notes, over_time, _leaders(results, chosen), rest])
    caveat = Note(
        "The data do not support these figures: they only describe the fitted network. So the "
        "holds are not ranked, and none should be tried on their strength."
    )
    parts: list[Part] = [caveat if results.refused else None, *notes, *_every_hold(results, holds)]
    return Section("Holds", parts, folded=True)
