"""The top of an analysis's page: what to do and why, then the checks, each with its remedy."""

from typing import Any, Literal

from pbnflow.report.parts import Checks, Finding, Fold, Headline, Note, Part
from pbnflow.report.results import AnalysisResults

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
    title = f"{len(passed)} of {len(findings)} checks passed"
    return [Checks(others), Fold(title, [Checks(passed)]) if passed else None]


def verdict_box(results: AnalysisResults) -> Headline:
    summary = results.json("summary")
    assumptions = [summary.get("assumption"), summary.get("held_fixed")]
    return Headline(
        summary["headline"],
        [
            summary["explanation"],
            *_checks(summary),
            *map(Note, results.notes("problem")),
            Fold("What this assumes", assumptions) if any(assumptions) else None,
        ],
        _TONES[summary["supported"]],
    )
