"""The top of an analysis's page: what to do and why, the checks, and what was asked."""

from dataclasses import replace
from typing import Any, Literal

from pbnflow.report.parts import Checks, Facts, Finding, Fold, Headline, Part
from pbnflow.report.results import AnalysisResults
from pbnflow.report.words import counted, hold_words, pattern_words, target_words

_TONES: dict[bool | None, Literal["supported", "refused", "neutral"]] = {
    True: "supported",
    False: "refused",
    None: "neutral",
}


def _checks(summary: dict[str, Any]) -> list[Part]:
    """The checks that failed come first. Where some did, those that passed are folded away."""
    findings = [
        Finding(check["name"], check["passed"], check["finding"], check.get("remedy") or "")
        for check in summary["checks"]
    ]
    passed = [finding for finding in findings if finding.passed]
    others = [finding for finding in findings if not finding.passed]
    if not others:
        return [Checks(passed) if passed else None]
    if len(others) == 1 and others[0].finding in summary["explanation"]:
        others = [replace(others[0], finding="")]  # it has just been given
    title = f"{len(passed)} of {len(findings)} checks passed"
    return [Checks(others), Fold(title, [Checks(passed)]) if passed else None]


def verdict_box(results: AnalysisResults) -> Headline:
    summary = results.summary
    assumptions = [summary.get("assumption"), summary.get("held_fixed")]
    return Headline(
        summary["headline"],
        [
            summary["explanation"],
            *_checks(summary),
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
        return f"The measured states of {counted(len(names), 'subject')} of “{results.cohorts[0]}”."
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
