"""How far the data bear the network out: shown directions, held-out subjects, a planted truth."""

import altair as alt
import numpy as np

from pbnflow.evidence.verdict import LEAST_SKILL
from pbnflow.report import style
from pbnflow.report.figure import Figure
from pbnflow.report.parts import Part, Section
from pbnflow.report.results import AnalysisResults
from pbnflow.report.table import Table
from pbnflow.report.words import counted, joined

_EVIDENCE = {"time": "the regulator changes first", "experiment": "holding the regulator moved it"}
_FORECASTS = {"brier": "its rule", "baseline_brier": "its base rate"}


def _basis(results: AnalysisResults) -> str:
    basis = results.summary["rests_on"]
    kinds = {"transition": basis["transitions"], "snapshot": basis["steady_states"]}
    rows = joined([counted(count, kind) for kind, count in kinds.items() if count])
    subjects = counted(basis["subjects"], "subject")
    return f"The rules{results.of_source} rest on {rows}, from {subjects}."


def _links(results: AnalysisResults) -> Part:
    links = results.table("links").sort_values("p_value", kind="stable")
    if links.empty:
        return (
            "The data show no link: for no two genes is it clear which drives which. The network's "
            "edges then say only which genes go together."
        )
    links["sign"] = links["sign"].map({1: "activates", -1: "inhibits"})
    links["evidence"] = links.evidence.map(_EVIDENCE)
    return Table(
        "Links whose direction is shown",
        "A hold can be recommended only if these links lead from it to the target. The p-value "
        "allows for all the pairs of genes that were looked at.",
        links[["regulator", "sign", "gene", "evidence", "p_value"]],
        {"p_value": ".1g"},
        headings={"sign": "effect", "evidence": "shown because", "p_value": "p-value"},
    )


def _held_out(results: AnalysisResults) -> Figure | str:
    table, cohort = results.table("rule_fit"), results.cohorts[0]
    own = table[table.cohort == cohort].dropna(subset="brier")
    if own.empty:
        return "There are too few subjects to hold any out, so the rules' forecasts are untested."
    margins = own.baseline_brier - own.brier
    best_first = own.loc[margins.sort_values(ascending=False).index].rename(columns=_FORECASTS)
    ranks = np.linspace(0, len(own) - 1, min(len(own), style.MOST_ROWS)).round().astype(int)
    shown = best_first.iloc[ranks]
    long = shown.melt("gene", list(_FORECASTS.values()), "forecast", "score")
    base = alt.Chart(long).encode(
        alt.X("score:Q", title="Brier score (lower is better)", axis=alt.Axis(tickCount=6)),
        style.rows("gene", shown.gene),
    )
    colours = style.colour("forecast", _FORECASTS.values(), colours=[style.BLUE, style.GREY])
    chart = alt.layer(
        base.mark_line(color="#bbbbbb").encode(detail="gene:N"),
        base.mark_circle(size=70, opacity=0.9).encode(colours),
        width=style.WIDTH,
        height=alt.Step(style.ROW),
    )
    predicting = (margins > LEAST_SKILL * own.baseline_brier).sum()
    caption = (
        "Each gene is forecast in held-out subjects. A rule is of use where its Brier score is at "
        f"least {LEAST_SKILL:.0%} below the base rate's, as for {predicting} of {len(own)} genes."
    )
    if results.summary["rests_on"]["transitions"]:
        caption += " A gene's own past can be enough for that, so it shows no regulation."
    else:
        caption += " Here the forecast is from other genes of the same sample, not of the future."
    if len(shown) < len(own):
        caption += f" {len(shown)} are drawn, evenly from the best to the worst."
    return Figure("held_out", "Do the rules predict other subjects?", caption, table, chart, cohort)


def _truth(results: AnalysisResults) -> list[Part]:
    table, gains = results.table("recovery"), results.json("recovery")
    found, missed, false = table[["edges_found", "edges_missed", "edges_false"]].sum()
    summary = (
        f"These data were simulated, so the truth is known. The fit found {found} of "
        f"{found + missed} planted edges, and {counted(false, 'false one')} into planted genes."
    )
    if results.recommendation:
        summary += (
            f" On the planted network, the recommended hold gains {100 * gains['candidate']:.1f} "
            f"points, and the best of all holds {100 * gains['best']:.1f}."
        )
    caption = "Each gene's likeliest function, and the mean squared error of its chance to be on."
    rules = Table("Planted and fitted rules", caption, table, {"squared_error": ".4f"}, folded=True)
    return [summary, rules]


def evidence_section(results: AnalysisResults) -> Section:
    truth = _truth(results) if results.settings.simulate else []
    return Section("Evidence", [_basis(results), _links(results), _held_out(results), *truth])
