"""What the data say of a personalised model, beside simpler predictors."""

import altair as alt
import pandas as pd

from pbnflow.patients.agreement import GREATEST_P
from pbnflow.report import style
from pbnflow.report.figure import Figure
from pbnflow.report.parts import Section
from pbnflow.report.patients_verdict import predictor_words
from pbnflow.report.results import AnalysisResults
from pbnflow.report.screen_section import wording_of
from pbnflow.report.table import Table
from pbnflow.report.words import hold_words

_MOST_ASSAYS = 4


def _cohorts_figure(results: AnalysisResults) -> Figure:
    words, patients = wording_of(results), results.table("patients")
    shares = patients.loc[patients.hold == "none", ["sample", "share"]]
    table, title = shares.merge(results.table("samples")), f"Untreated {words.noun}"
    axis = {"title": title} if words.protocol.weighted else style.percent(title)
    spread = table.groupby("cohort").cumcount() * 0.618 % 1  # so that the dots lie apart
    chart = (
        alt.Chart(table.assign(spread=spread), width=style.WIDTH, height=100)
        .mark_circle(size=36, opacity=0.75)
        .encode(
            alt.X("share:Q", **axis),
            style.rows("cohort", results.cohorts),
            style.colour("cohort", results.cohorts, legend=None),
            yOffset=alt.YOffset("spread:Q", scale=alt.Scale(domain=[-0.3, 1.3])),
            tooltip=["sample:N", alt.Tooltip("share:Q", format=words.share_format)],
        )
    )
    side = "right" if words.protocol.sign > 0 else "left"
    caption = (
        f"Each dot is a sample. If the model is right, “{results.cohorts[1]}” lies to the {side}. "
        "The model was not told which sample is in which cohort."
    )
    return Figure("cohort_shares", "The cohorts in the model", caption, table, chart, words.when)


def _response_figure(number: int, table: pd.DataFrame, score: pd.Series) -> Figure:
    whole = "each sample's untreated distance" if table.relative.all() else "the greatest distance"
    title = f"Predicted distance from the aim, with {hold_words(score.hold)}"
    dots = table[["sample", "predicted", "measured"]]
    chart = (
        alt.Chart(dots, width=style.WIDTH, height=style.HEIGHT)
        .mark_circle(size=36, opacity=0.75, color=style.BLUE)
        .encode(
            alt.X("predicted:Q", **style.percent(title)),
            alt.Y("measured:Q", title="Measured", scale=alt.Scale(zero=False)),
            tooltip=["sample:N", style.share_tip("predicted", "predicted"), "measured:Q"],
        )
    )
    caption = (
        f"Each dot is a sample. 0% is the aim fully met, and 100% is {whole} from it. The model "
        "was not fitted to these measurements."
    )
    about = f"{score.assay}: r = {score.value:.2f}"
    return Figure(f"response_{number}", "Predicted and measured", caption, table, chart, about)


def _scores(scores: pd.DataFrame) -> Table:
    names = list(map(predictor_words, scores.predictor, scores.name))
    numbers = ["value", "low", "high", "shuffled"]
    caption = (
        "Each score with its 95% interval over the subjects. With shuffled labels, "
        f"{1 - GREATEST_P:.0%} of tries get no further than “shuffled”. For the best single gene "
        "and mutation, that and the p-value allow for their choice among all that the model "
        "reads. Their scores do not, which flatters them."
    )
    columns = ["assay", "predictor", "statistic", *numbers, "p_value", "subjects"]
    return Table(
        "The model beside simpler predictors",
        caption,
        scores.assign(predictor=names)[columns],
        dict.fromkeys(numbers, ".2f"),
        headings={"assay": "compared with", "p_value": "p"},
    )


def agreement_section(results: AnalysisResults) -> Section:
    scores, title = results.table("agreement"), "What the data confirm"
    if scores.empty:
        return Section(title, ["Nothing: there are no cohorts and no measured response."])
    responses, figures = results.table("responses"), list[Figure]()
    for _, score in scores[scores.predictor == "model"].head(_MOST_ASSAYS).iterrows():
        if score.about == "cohorts":
            figures.append(_cohorts_figure(results))
        else:
            measured = responses[responses.assay.astype(str) == str(score.assay)]
            figures.append(_response_figure(len(figures) + 1, measured, score))
    return Section(title, [_scores(scores), *figures])
