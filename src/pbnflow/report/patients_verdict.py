"""A personalised model's verdict in words: what the data confirm, then what the model predicts."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from pbnflow.patients.agreement import GREATEST_P, Agreement, PredictorScore
from pbnflow.patients.verdict import CohortHold, Personalised
from pbnflow.report.screen_words import Wording, treatment_words
from pbnflow.report.words import counted, hold_words, joined

_ASSUMPTION = (
    "The rules are the model's own: no data have changed them. A mutation locks its node on or "
    "off, expression sets how likely a node is to start on and how fast it switches, and a drug "
    "works completely and overrules a mutation. Agreement with the data speaks for the quantity "
    "that was compared, and does not test any other hold."
)
_REMEDY = (
    "More samples, more nodes mapped to genes (node_genes), or a model and read-out made for this "
    "disease."
)
_UNTESTED = "Give cohorts, or a measured response, to check the model against the data."


def predictor_words(predictor: str, name: str) -> str:
    forms = {"model": "the model", "expression": f"{name}'s expression"}
    return forms.get(predictor, name)


@dataclass(frozen=True)
class _Compared:
    """The words for one comparison."""

    agreement: Agreement
    labels: Mapping[str, str]

    @property
    def subject(self) -> str:
        if self.agreement.about == "cohorts":
            return (
                f"the difference between “{self.labels['source']}” and “{self.labels['reference']}”"
            )
        return f"the measured “{self.agreement.assay}”"

    def _value(self, score: PredictorScore) -> str:
        return f"{self.agreement.statistic.name} = {score.value:.2f}"

    def _named(self, score: PredictorScore) -> str:
        return f"{predictor_words(score.predictor, score.name)} gets {self._value(score)}"

    def check(self) -> dict[str, Any]:
        return {
            "name": f"Does the model track {self.subject}?",
            "passed": self.agreement.confirmed,
            "finding": " ".join(self._findings()),
            "remedy": "" if self.agreement.confirmed else _REMEDY,
        }

    def _findings(self) -> Iterator[str]:
        agreement, model = self.agreement, self.agreement.model
        yield (
            f"In {counted(model.subjects, 'subject')}, its prediction for "
            f"{hold_words(agreement.hold)} gets {self._value(model)} (95% interval "
            f"{model.low:.2f} to {model.high:.2f})."
        )
        yield (
            f"With shuffled labels, {1 - GREATEST_P:.0%} of tries get no further than "
            f"{model.shuffled:.2f} (p = {model.p_value:.2g})."
        )
        if agreement.reversed:
            yield "The model has it the wrong way round."
        if agreement.confirmed and not agreement.direction:
            meaning = "bad" if model.value > 0 else "good"
            yield f"That is agreement only if a high value is {meaning}: set response.high_is."
        if agreement.markers:
            markers = joined([self._named(marker) for marker in agreement.markers])
            yield f"As the best of all single markers, {markers}."
        if agreement.beside:
            yield f"For comparison, {joined([self._named(other) for other in agreement.beside])}."


def _prediction(results: Personalised, labels: Mapping[str, str]) -> str:
    best, words = results.verdict.predicted, Wording(results.protocol)
    has_cohorts = results.profiles.samples.cohort.nunique() > 1
    whom = f"the “{labels['source']}” subjects" if has_cohorts else "the subjects"
    if best is None:
        return f"In the model, no treatment helps {whom} on average."
    effect = words.effect(best.effect, best.effect_low, best.effect_high)
    return (
        f"In the model, {treatment_words(best.hold, best.drugs)} takes the mean {words.noun} of "
        f"{whom} from {words.share(best.untreated)} to {words.share(best.share)}, an effect of "
        f"{effect}. It helps {best.helped:.0%} of them ({best.helped_low:.0%} to "
        f"{best.helped_high:.0%}).{words.ties(results.useful)}"
    )


def _headline(best: CohortHold | None, confirmed: list[str], unconfirmed: list[str]) -> str:
    if unconfirmed:
        part = f" It does track {joined(confirmed)}." if confirmed else ""
        return f"The personalised model does not clearly track {joined(unconfirmed)}.{part}"
    found = f"{treatment_words(best.hold, best.drugs)} helps most" if best else "no treatment helps"
    if confirmed:
        return f"The personalised model tracks {joined(confirmed)}. It predicts that {found}."
    return f"The personalised model predicts that {found}. These data do not test that."


def _figures(best: CohortHold) -> dict[str, Any]:
    """One subject gives no interval, and JSON has no NaN."""
    figures = best._asdict().items()
    return {name: None if isinstance(x, float) and math.isnan(x) else x for name, x in figures}


def patients_summary(results: Personalised, labels: Mapping[str, str]) -> dict[str, Any]:
    verdict = results.verdict
    compared = [_Compared(agreement, labels) for agreement in verdict.agreements]
    confirmed = [each.subject for each in compared if each.agreement.confirmed]
    unconfirmed = [each.subject for each in compared if not each.agreement.confirmed]
    best, prediction = verdict.predicted, _prediction(results, labels)
    matched = [each.subject for each in compared if not each.agreement.beats_markers]
    marker = f" A single gene or mutation tracks {joined(matched)} as well or better."
    explanations = {
        True: f"{prediction} That follows from the model's rules: the data confirm only what "
        f"the checks say.{marker if matched else ''}",
        False: "So these data give no reason to trust its holds, which are listed below as the "
        "model's assumptions alone.",
        None: f"{prediction} {_UNTESTED}",
    }
    recommended = best and verdict.supported is not False
    return {
        "supported": verdict.supported,
        "recommendation": _figures(best) | {"duration": None} if best and recommended else None,
        "headline": _headline(best, confirmed, unconfirmed),
        "explanation": explanations[verdict.supported],
        "checks": [each.check() for each in compared],
        "confirmed": confirmed,
        "unconfirmed": unconfirmed,
        "predicted": prediction,
        "assumption": _ASSUMPTION,
    }
