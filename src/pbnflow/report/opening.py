"""The top of an analysis's page: what to do and why, the checks, and what was asked."""

from dataclasses import replace
from typing import Literal

from pbnflow.report.parts import Checks, Facts, Finding, Fold, Headline, Part
from pbnflow.report.results import AnalysisResults
from pbnflow.report.validation_section import validation_warning
from pbnflow.report.words import counted, hold_words, pattern_words, target_words

_TONES: dict[bool | None, Literal["supported", "refused", "neutral"]] = {
    True: "supported",
    False: "refused",
    None: "neutral",
}


def _reasons_first(explanation: str, findings: list[Finding]) -> tuple[str, list[Finding]]:
    """Of a finding that both give, the explanation keeps the first sentence, its check the rest."""
    checks = []
    for check in findings:
        if check.finding and check.finding in explanation:
            reason, stop, detail = check.finding.partition(". ")
            explanation = explanation.replace(check.finding, reason + stop.strip())
            checks.append(replace(check, finding=detail))
        else:
            checks.append(check)
    return explanation, checks


def _checks(findings: list[Finding]) -> list[Part]:
    """The checks that failed come first. Where some did, those that passed are folded away."""
    passed = [finding for finding in findings if finding.passed]
    others = [finding for finding in findings if not finding.passed]
    if not others:
        return [Checks(passed) if passed else None]
    title = f"{len(passed)} of {len(findings)} checks passed"
    return [Checks(others), Fold(title, [Checks(passed)]) if passed else None]


def verdict_box(results: AnalysisResults) -> Headline:
    summary = results.summary
    findings = [
        Finding(check["name"], check["passed"], check["finding"], check.get("remedy") or "")
        for check in summary["checks"]
    ]
    explanation, findings = _reasons_first(summary["explanation"], findings)
    assumptions = [summary.get("assumption"), summary.get("held_fixed")]
    checked_elsewhere = results.settings.validate_on and not results.from_data
    return Headline(
        summary["headline"],
        [
            validation_warning(results) if checked_elsewhere else None,
            explanation,
            *_checks(findings),
            Fold("What this assumes", assumptions) if any(assumptions) else None,
        ],
        _TONES[summary["supported"]],
    )


def _groups(results: AnalysisResults, contrast: str) -> tuple[str, str]:
    """The healthy group, and the other."""
    if contrast == "time":
        return "the first samples", "the last ones"
    source, reference = results.cohorts
    return f"“{reference}”", f"“{source}”"


def _target(results: AnalysisResults) -> str:
    words = f"{target_words(results.question.target)}."
    if not results.from_data or (target := results.json("target"))["contrast"] is None:
        return words
    reference, source = _groups(results, target["contrast"])
    shares = (
        f"{target['reference_share']:.0%} of {reference} and "
        f"{target['source_share']:.0%} of {source}"
    )
    if target["derived"]:
        return f"{words} It was derived from the data. Of held-out subjects, {shares} meet it."
    return f"{words} It is met by {shares}."


def _starts(results: AnalysisResults) -> str:
    names, start = results.json("problem")["starts"], results.settings.start
    if results.from_data and start in (None, "samples"):
        time = results.settings.time  # a subject may have a course under each treatment
        unit = "time course" if time and not time.order else "subject"
        return f"The measured states of {counted(len(names), unit)}{results.of_source}."
    if start == "attractors":
        return f"{counted(len(names), 'state')}, from attractors that leave or miss the target."
    if start is None:
        return f"{names[0].capitalize()}."
    items = start.items() if isinstance(start, dict) else ()
    if pattern := {gene: value for gene, value in items if isinstance(value, int)}:
        rest = ("off", "on")[pattern.pop("*")] if "*" in pattern else "at random"
        return f"{pattern_words(pattern)}; other genes {rest}." if pattern else f"All genes {rest}."
    return f"{counted(len(names), 'state')} that the settings give, equally often."


def _success(results: AnalysisResults) -> str:
    words = f"The {results.measure}, {results.window}."
    if not isinstance(results.settings.horizon, int):
        words += " The deadline is random, so the window may close earlier."
    if steps := results.settings.priming.follow_up_steps:
        words += f" A brief hold is judged on the {results.clock.span(steps)} after its release."
    return words


def _updates(results: AnalysisResults) -> str:
    question, clock = results.question, results.clock
    words = f"{question.updates.capitalize()}."
    if question.noise:
        words += f" Genes also flip at random, {question.noise:g} times per step."
    if clock.unit != "step":
        words += f" One step is {clock.span(1)}."
    return words


def question_facts(results: AnalysisResults) -> Facts:
    question = results.question
    return Facts(
        {
            "Target": _target(results),
            "To avoid": question.avoid and f"{target_words(question.avoid)}.",
            "Mutations": question.hold and f"{hold_words(question.hold)}.",
            "Starts": _starts(results),
            "Success": _success(results),
            "Updates": _updates(results),
            "Actions": f"A policy may {question.actions}." if question.actions != "none" else "",
        }
    )
