"""What the network predicts for the laboratory, and which experiment would teach most."""

import pandas as pd

from pbnflow.report.figure import Figure
from pbnflow.report.parts import Section
from pbnflow.report.prediction_figure import prediction_figure
from pbnflow.report.results import AnalysisResults
from pbnflow.report.table import Table
from pbnflow.report.words import hold_words

_SCALES = {"log": "the table's log scale", "levels": "level, 0 to 1"}
_EXPERIMENTS_SHOWN = 4
_LEAST_DISAGREEMENT = 0.01


def _scale(results: AnalysisResults) -> str:
    return _SCALES.get(results.settings.values, "log2")


def _figure(results: AnalysisResults, predictions: pd.DataFrame, hold: str) -> Figure | None:
    changes = predictions[predictions.hold == hold].drop(columns="hold")
    if changes.empty:
        return None
    cells = " with ".join([results.cohorts[0], *changes.treatment.dropna().unique()])
    return prediction_figure(changes, hold, _scale(results), cells)


def _changes(results: AnalysisResults, predictions: pd.DataFrame) -> Table:
    caption = (
        f"Each gene's change ({_scale(results)}) against no treatment, while the hold goes on. "
        f"“Low” and “high” bound its {results.settings.evidence.confidence:.0%} interval."
    )
    rows = predictions.assign(hold=predictions.hold.map(hold_words))
    if rows.treatment.isna().all():
        rows = rows.drop(columns="treatment")
    formats = dict.fromkeys(["change", "low", "high"], "+z.2f")
    return Table("Predicted changes after each hold", caption, rows, formats, folded=True)


def _next_experiments(results: AnalysisResults, experiments: pd.DataFrame) -> Table | str:
    if results.settings.rules.method == "best_functions":
        return (
            "The paper's method gives one network and no doubt about it, so it cannot say which "
            "experiment would teach most. The default rules can."
        )
    if experiments.empty:
        return (
            "The networks that fit these data agree on what each hold would do, so none stands "
            "out as a test between them."
        )
    caption = (
        "These are not treatments. They are the holds on whose outcome the plausible networks "
        "disagree most, so their results would teach most. The setting “perturbed” takes them in."
    )
    rows = experiments.assign(hold=experiments.hold.map(hold_words))
    return Table(
        "Experiments that would teach most",
        caption,
        rows[["hold", "readout", "disagreement"]],
        {"disagreement": ".2f"},
        headings={"readout": "measure first"},
    )


def prediction_section(results: AnalysisResults) -> Section:
    predictions, experiments = results.table("predictions"), results.table("next_experiments")
    informative = experiments[experiments.disagreement >= _LEAST_DISAGREEMENT]
    informative = informative.head(_EXPERIMENTS_SHOWN)
    tests = _next_experiments(results, informative)
    if hold := results.recommendation:
        figure = _figure(results, predictions, hold.text)
        parts = [figure, _changes(results, predictions), tests]
        return Section("In the laboratory", parts)
    of_tests = predictions[predictions.hold.isin(informative.hold)]
    return Section("What to do next", [tests, _changes(results, of_tests)])
